"""Keeping the record of a search. None of this needs the provider's key."""

import hmac
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from shotcaller.domain.ledger.searches import Search, callback_token, is_lost, late_id, search_id
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.ports.ledger import Page
from shotcaller.services.deps import Deps
from shotcaller.services.records import transact

_TOKEN = re.compile(r"(\w{1,64})\.([0-9]{1,4})\.[0-9a-f]{64}", re.ASCII)
_LEADS_KEPT = 5


def track(
    deps: Deps, task_id: str, index: int, change: Callable[[Search], Search] = lambda same: same
) -> None:
    """Open the segment's search or change it, and leave it in step with the segment."""

    def attempt() -> None:
        # Read before the task, so that whoever has seen a later task wins.
        before = deps.ledger.get(Search, search_id(task_id, index))
        if not (task := deps.ledger.get(Task, task_id)):
            # A search that was written while its task was erased would otherwise be due for ever.
            if before:
                deps.ledger.commit(replace(before, next_look=None, holding=False, resolved=False))
            return
        segment = task.segments[index]
        search = before or Search(
            id=search_id(task_id, index),
            owner=task.owner,
            created_at=segment.since,
            task_id=task_id,
            index=index,
        )
        if (after := change(search).following(segment, deps.now())) != before:
            deps.ledger.commit(after)

    transact(attempt)


def holding(deps: Deps, limit: int, cursor: str | None) -> Page[Search]:
    """The searches of uncertain segments, oldest first."""
    if cursor and not re.fullmatch(r"[0-9]{1,9}", cursor):
        raise Problem("request.bad_cursor")
    start = int(cursor or 0)
    ids = list(islice(deps.ledger.unfinished(Search), start, start + limit + 1))
    searches = (deps.ledger.get(Search, one) for one in ids[:limit])
    return Page([one for one in searches if one and one.holding], str(start + limit) if ids[limit:] else None)


def caller(deps: Deps, token: str) -> tuple[Task, int]:
    """The task and the segment whose claim gave this token to the provider."""
    parts = _TOKEN.fullmatch(token)
    if parts and (task := deps.ledger.get(Task, parts[1])):
        for segment in task.segments:
            claim = segment.claim
            if claim and hmac.compare_digest(token, callback_token(task.id, segment.index, claim.token)):
                return task, segment.index
    raise Problem("recovery.bad_token")


def note_lead(deps: Deps, task: Task, index: int, provider_id: str) -> None:
    """Only a hint: it counts once maintenance has read that task at the provider."""

    def with_lead(search: Search) -> Search:
        if provider_id in search.leads:
            return search
        return replace(search, leads=(*search.leads, provider_id)[-_LEADS_KEPT:], next_look=deps.now())

    if is_lost(task.segments[index]) and not late_id(task.segments[index]):
        track(deps, task.id, index, with_lead)
