"""A conversation's script: its revisions, edits and undo."""

from collections.abc import Callable
from dataclasses import replace

from shotcaller.domain.ledger import endings
from shotcaller.domain.ledger.conversations import Cause, Conversation, Revision, Work
from shotcaller.domain.ledger.records import Record
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.params import Params
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch, stash
from shotcaller.services.records import existing, owned, transact


def work_of(conversation: Conversation) -> Work:
    if conversation.work is None:
        raise Problem("request.not_found", what="script")
    return conversation.work


def revision_of(deps: Deps, conversation: Conversation, number: int) -> Revision:
    known = 0 < number <= conversation.script_revision
    found = deps.ledger.after(Revision, conversation.id, number - 1, 1) if known else []
    if not found or found[0].seq != number:
        raise Problem("request.not_found", what="revision")
    return found[0]


def replace_script(
    deps: Deps, user_id: str, conversation_id: str, script: Script, cause: Cause, seen: int | None
) -> Conversation:
    def replaced(conversation: Conversation) -> Conversation:
        payload = stash(deps, user_id, script)
        work = conversation.work or Work(payload, "video", Params(), (), degraded=False)
        work = replace(work, script=payload, degraded=False, own=True)
        return conversation.with_work(work, conversation.script_topic(), cause, deps.now())

    return _revise(deps, user_id, conversation_id, seen, replaced)


def adopt(deps: Deps, conversation: Conversation, variants: list[Variant]) -> int | None:
    """A lone script becomes the conversation's; of several, the one exported from it. Gives its revision."""
    own = [variant for variant in variants if len(variants) == 1 or variant.id == conversation.variant_id]
    if not own:
        return None
    revised = replace_script(deps, conversation.owner, conversation.id, own[0].script, "brought", None)
    return revised.script_revision


def edit_script(
    deps: Deps, user_id: str, conversation_id: str, edit: Callable[[Script], Script], seen: int | None
) -> Conversation:
    def edited(conversation: Conversation) -> Conversation:
        work = work_of(conversation)
        script = edit(fetch(deps, Script, work.script))
        work = replace(work, script=stash(deps, user_id, script), own=True)
        return conversation.with_work(work, conversation.script_topic(), "edited", deps.now())

    return _revise(deps, user_id, conversation_id, seen, edited)


def restore(
    deps: Deps, user_id: str, conversation_id: str, number: int | None, seen: int | None
) -> Conversation:
    """Make an earlier revision, by default the previous one, the next. So an undo can be undone."""

    def restored(conversation: Conversation) -> Conversation:
        if number is None and conversation.script_revision < 2:
            raise Problem("revision.nothing_to_undo")
        earlier = revision_of(deps, conversation, number or conversation.script_revision - 1)
        return conversation.with_work(
            earlier.work, conversation.script_topic(earlier.topic_id), "restored", deps.now()
        )

    return _revise(deps, user_id, conversation_id, seen, restored)


def without_plan(deps: Deps, revised: Conversation) -> tuple[Record, ...]:
    """What to commit for a new revision: a plan for the old script goes stale with it."""
    planned = [existing(deps, Run, revised.plan_run_id)] if revised.plan_run_id else []
    stale = [endings.superseded(run, deps.now()) for run in planned if run.status == "waiting_input"]
    return replace(revised, plan_run_id=None), *stale


def _revise(
    deps: Deps,
    user_id: str,
    conversation_id: str,
    seen: int | None,
    change: Callable[[Conversation], Conversation],
) -> Conversation:
    """`seen` is the revision that the client was looking at."""

    def attempt() -> Conversation:
        before = owned(deps, Conversation, conversation_id, user_id)
        if seen not in (None, before.script_revision):
            raise Problem("revision.conflict", {"revision": before.script_revision})
        after = change(before)
        if after.script_revision == before.script_revision:
            return before
        deps.ledger.commit(*without_plan(deps, after))
        return after

    return transact(attempt)
