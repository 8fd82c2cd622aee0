"""A batch as it stands, and what its owner can do with it."""

from dataclasses import dataclass

from shotcaller.domain.ledger.batches import Batch, Item
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.params import Params
from shotcaller.domain.planning import still_on_offer
from shotcaller.domain.problems import Problem
from shotcaller.domain.turns.result import Offer
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import load_plan
from shotcaller.services.plans import edit_plan, offer_of
from shotcaller.services.records import attempts_of, existing, owned
from shotcaller.services.tasks import cancel_task


@dataclass(frozen=True, slots=True)
class Standing:
    """`attempts` has each item's tasks, in the items' order."""

    batch: Batch
    attempts: tuple[list[Task], ...]

    @property
    def items(self) -> list[tuple[Item, Task]]:
        """Each with its latest task."""
        return [(item, tasks[-1]) for item, tasks in zip(self.batch.items, self.attempts, strict=True)]


def standing(deps: Deps, batch: Batch) -> Standing:
    run = existing(deps, Run, batch.run_id)
    return Standing(batch, tuple(attempts_of(deps, run.step(item.step_id)) for item in batch.items))


def read_batch(deps: Deps, user_id: str, batch_id: str) -> Standing:
    return standing(deps, owned(deps, Batch, batch_id, user_id))


def cancel_batch(deps: Deps, user_id: str, batch_id: str) -> Standing:
    """Each item is cancelled as a task is. Those about to leave the queue go first."""
    before = read_batch(deps, user_id, batch_id)
    live = (task for _, task in before.items if task.unfinished)
    for task in sorted(live, key=lambda task: not task.in_queue):
        cancel_task(deps, user_id, task.id)
    return standing(deps, before.batch)


def offer_retry(
    deps: Deps, user_id: str, batch_id: str, item_id: str, params: Params, script_text: str | None
) -> tuple[str, Offer, tuple[str, ...]]:
    """The run's id, the item's next attempt at today's price, and its warnings. It spends nothing."""
    batch = owned(deps, Batch, batch_id, user_id)
    run = existing(deps, Run, batch.run_id)
    step = run.step(batch.item(item_id).step_id)
    if not (step.can_be_retried and step.plan_hash):
        raise Problem("batch.not_retriable")
    plan = load_plan(deps, user_id, run.id, step.plan_hash)
    if script_text is not None or params != Params() or not still_on_offer(plan, deps.catalogue):
        return run.id, *edit_plan(deps, user_id, run.id, step.id, plan.hash, params, script_text)
    return run.id, offer_of(deps, run, step.id), ()
