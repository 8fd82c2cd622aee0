"""A batch: several tasks that one confirmation bought. Each item is a step of the batch's run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from shotcaller.domain.catalogue import Catalogue
from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.books import worst
from shotcaller.domain.ledger.confirmation import (
    Confirmation,
    check_open,
    checked_lines,
    confirmed,
    still_to_pay,
)
from shotcaller.domain.ledger.records import Owned
from shotcaller.domain.ledger.runs import Run, Step
from shotcaller.domain.ledger.tasks import Membership, Task
from shotcaller.domain.plans import BatchPlan, PlannedItem
from shotcaller.domain.problems import Problem

STAGGER = timedelta(seconds=2.5)
_TURN_LASTS = timedelta(seconds=0.5)
_FILE_NAME_CHARS = 40

# Each item's attempts so far, by its id.
Attempts = Mapping[str, list[Task]]


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    name: str
    variant_id: str | None
    step_id: str


@dataclass(frozen=True, kw_only=True)
class Batch(Owned):
    """`confirmations[n - 1]` are the tasks that attempt n at the whole batch made.

    `turns` says when each item may send its first order.
    """

    stored_as = "batch"
    concerns_money = True

    run_id: str
    step_id: str
    plan_hash: str
    items: tuple[Item, ...]
    confirmations: tuple[tuple[str, ...], ...] = ()
    turns: dict[str, datetime] = field(default_factory=dict)

    def with_turn(self, item_id: str, now: datetime) -> "Batch":
        """An item's segments share its turn. One that missed it goes to the back."""
        if item_id in self.turns and now < self.turns[item_id] + _TURN_LASTS:
            return self
        after_others = (at + STAGGER for other, at in self.turns.items() if other != item_id)
        return replace(self, turns=self.turns | {item_id: max([now, *after_others])})

    def item(self, item_id: str) -> Item:
        for item in self.items:
            if item.id == item_id:
                return item
        raise Problem("request.not_found", what="item")


@dataclass(frozen=True, slots=True)
class BatchBooks:
    """Committed together, or not at all."""

    batch: Batch
    tasks: tuple[Task, ...]
    run: Run
    account: Account


def file_name(number: int, label: str) -> str:
    """For an item's video, among the others."""
    words = "-".join(re.findall(r"\w+", label))[:_FILE_NAME_CHARS]
    return f"{number:02d}-{words or 'video'}.mp4"


def status_of(tasks: Sequence[Task]) -> str:
    """A batch's status is a task's: it has succeeded only when every item has."""
    statuses = {task.status for task in tasks}
    if not any(task.unfinished for task in tasks):
        return worst(statuses)
    if statuses == {"queued"}:
        return "queued"
    return "running" if statuses & {"queued", "running"} else "uncertain"


def check_repeat(batch: Batch, tasks: Sequence[Task], asked: Confirmation) -> None:
    """Raise unless repeating the confirmation that made `tasks` is simply a success."""
    if asked.plan_hash != batch.plan_hash:
        raise Problem("confirm.other_plan")
    if uncertain := next((task for task in tasks if task.status == "uncertain"), None):
        ids = {"taskId": uncertain.id, "batchId": batch.id, "taskIds": [task.id for task in tasks]}
        raise Problem("confirm.uncertain", {**ids})


def check_first(step: Step, asked: Confirmation, now: datetime) -> None:
    if asked.attempt != 1:
        raise Problem("confirm.attempt", attempt=asked.attempt, before=asked.attempt - 1)
    check_open(step, asked.plan_hash, now)


def check_further(batch: Batch, run: Run, plan: BatchPlan, asked: Confirmation) -> None:
    """Raise unless the items that were not made may be bought again, as they were first planned."""
    if asked.attempt != len(batch.confirmations) + 1 or run.status not in ("failed", "cancelled"):
        raise Problem("confirm.attempt", attempt=asked.attempt, before=asked.attempt - 1)
    steps = ((run.step(batch.item(item.id).step_id), item.plan) for item in _missing(batch, run, plan))
    if asked.plan_hash != batch.plan_hash or any(step.plan_hash != first.hash for step, first in steps):
        raise Problem("confirm.other_plan")


def opened(run: Run, step: Step, plan: BatchPlan, now: datetime) -> tuple[Batch, Run]:
    """The batch before anything is bought, and its run with a step for each item."""
    batch_id = run.id_for("batch", step.id)
    step = replace(step, status="succeeded", submission="submitted", deadline=None, batch_id=batch_id)
    run, items = run.with_step(step, now), []
    for item in plan.items:
        run = run.with_new_step("generate", "pending", now, plan_hash=item.plan.hash, batch_id=batch_id)
        items.append(Item(item.id, item.name, item.variant_id, run.steps[-1].id))
    batch = Batch(
        id=batch_id,
        owner=run.owner,
        created_at=now,
        run_id=run.id,
        step_id=step.id,
        plan_hash=plan.hash,
        items=tuple(items),
    )
    return batch, run


def check_items(
    batch: Batch, run: Run, plan: BatchPlan, earlier: Attempts, catalogue: Catalogue, *, force: bool
) -> None:
    """Raise if a price has changed, or if lines do not fit and that was not accepted."""
    lines = [(one, checked_lines(one.plan, earlier[one.id], catalogue)) for one in _missing(batch, run, plan)]
    late = [(item, overruns) for item, overruns in lines if overruns]
    if late and not force:
        items = [{"itemId": item.id, "shots": [one.shot for one in overruns]} for item, overruns in late]
        shots = sorted({one.shot for _, overruns in late for one in overruns})
        details = " ".join(
            f"{item.name}: {one.worded(item.plan.language)}" for item, overruns in late for one in overruns
        )
        raise Problem("confirm.dialogue", {"shots": shots, "items": items}, details=details)


def batch_confirmed(
    batch: Batch, run: Run, plan: BatchPlan, account: Account, earlier: Attempts, now: datetime
) -> BatchBooks:
    """Confirm each item that has no video, as a plan of its own would be, and give it a time to leave."""
    missing, tasks = _missing(batch, run, plan), []
    # Only for its refusal, which must name the whole price.
    account.hold(sum(still_to_pay(item.plan, earlier[item.id]) for item in missing), batch.id, now)
    for place, item in enumerate(missing):
        books = confirmed(run, batch.item(item.id).step_id, item.plan, account, earlier[item.id], now)
        run, account, leaves = books.run, books.account, now + place * STAGGER
        member = Membership(batch.id, item.id, len(batch.items))
        tasks.append(replace(books.task, member=member, not_before=leaves, queued_at=leaves))
    batch = replace(batch, confirmations=(*batch.confirmations, tuple(task.id for task in tasks)))
    run = run.with_step(replace(run.step(batch.step_id), attempt=len(batch.confirmations)), now)
    return BatchBooks(batch, tuple(tasks), run, account)


def _missing(batch: Batch, run: Run, plan: BatchPlan) -> list[PlannedItem]:
    return [item for item in plan.items if run.step(batch.item(item.id).step_id).status != "succeeded"]
