"""Keeping a batch's items apart where the provider sees them.

The queue's delays alone cannot: after a cold start or a backlog, several items arrive together.
"""

import time
from datetime import datetime

from shotcaller.domain.ledger.batches import STAGGER, Batch
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.plans import MAX_ITEMS
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing, update


def wait_for_turn(deps: Deps, task: Task) -> None:
    """Before an item's first claim, so that a process which ends here leaves nothing uncertain."""
    if not (member := task.member) or task.status != "queued":
        return

    batch = update(
        deps,
        lambda: existing(deps, Batch, member.batch_id),
        lambda old: old.with_turn(member.item_id, deps.now()),
    )
    time.sleep(_seconds_until(deps, batch.turns[member.item_id]))


def seconds_to_last_turn(deps: Deps, task: Task) -> float:
    """How long an item of this task's batch may yet wait, and then claim."""
    turns = existing(deps, Batch, task.member.batch_id).turns.values() if task.member else ()
    return _seconds_until(deps, max(turns, default=deps.now()))


def _seconds_until(deps: Deps, turn: datetime) -> float:
    """A clock that was set back must not leave a turn hours away."""
    return max(0, min(turn - deps.now(), MAX_ITEMS * STAGGER).total_seconds())
