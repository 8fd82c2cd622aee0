"""Reading and changing the ledger's records."""

import logging
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from shotcaller.domain.ledger.runs import Run, Step
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.ledger import Conflict, ItemT, OwnedT, R
from shotcaller.services.deps import Deps

logger = logging.getLogger(__name__)

T = TypeVar("T")

_ID = re.compile(r"\w{1,64}", re.ASCII)
_RACE_SECONDS = 15


def is_id(text: str) -> bool:
    """Whether a client's text can be part of a key."""
    return _ID.fullmatch(text) is not None


def existing(deps: Deps, kind: type[R], record_id: str) -> R:
    record = deps.ledger.get(kind, record_id) if is_id(record_id) else None
    if record is None:
        raise Problem("request.not_found", what=kind.__name__.lower())
    return record


def owned(deps: Deps, kind: type[OwnedT], record_id: str, user_id: str) -> OwnedT:
    """Another user's record is answered exactly as a missing one is."""
    record = existing(deps, kind, record_id)
    if record.owner != user_id:
        raise Problem("request.not_found", what=kind.__name__.lower())
    return record


@contextmanager
def unless_erased(deps: Deps, kind: type[R], record_id: str) -> Iterator[None]:
    """Around work on a record that an index or a message named. Its owner may have erased it since.

    What it belongs to is erased after it, so while it remains, a missing record is a fault.
    """
    try:
        yield
    except Problem as problem:
        if problem.key != "request.not_found" or deps.ledger.get(kind, record_id):
            raise
        logger.warning("A record is gone", extra={"detail": str(problem)})


def attempts_of(deps: Deps, step: Step) -> list[Task]:
    return [existing(deps, Task, task_id) for task_id in step.task_ids]


def log_after(deps: Deps, kind: type[ItemT], record_id: str, seq: int, at_a_time: int) -> Iterator[ItemT]:
    """All of a record's log past `seq`, oldest first."""
    while True:
        items = deps.ledger.after(kind, record_id, seq, at_a_time)
        yield from items
        if len(items) < at_a_time:
            return
        seq = max(items[-1].seq, seq + len(items))


def update(deps: Deps, read: Callable[[], R], change: Callable[[R], R]) -> R:
    """Change one record in a transaction, and give it as it then stands. No change is no write."""

    def attempt() -> R:
        if (after := change(before := read())) != before:
            deps.ledger.commit(after)
        return after

    return transact(attempt)


def change_run(deps: Deps, run_id: str, change: Callable[[Run], Run]) -> Run:
    return update(deps, lambda: existing(deps, Run, run_id), change)


def transact(attempt: Callable[[], T], *, through_outages_for: float = 0) -> T:
    """Run read-decide-commit until it wins its race.

    Given seconds `through_outages_for`, it also outlasts a ledger that does not answer. The
    attempt must then recognise its own earlier commit, whose answer may have been lost.
    """
    began, pause = time.monotonic(), 0.02
    while True:
        try:
            return attempt()
        except Conflict as conflict:
            if time.monotonic() - began > max(_RACE_SECONDS, through_outages_for):
                raise Unavailable("too many writers at once") from conflict
        except Unavailable:
            if time.monotonic() - began >= through_outages_for:
                raise
        time.sleep(random.uniform(0, pause))
        pause = min(pause * 2, 0.5)
