"""Confirming a plan: the only way to a task, and to a hold on credits."""

import logging
from dataclasses import dataclass

from shotcaller.domain.ledger import batches
from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.batches import Batch
from shotcaller.domain.ledger.confirmation import Confirmation, check_new, check_repeat, confirmed, plan_step
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.records import Record
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.queue import Queue
from shotcaller.ports.workflow import Workflow
from shotcaller.services.batches.fan_out import enqueue
from shotcaller.services.deps import Deps, Fault
from shotcaller.services.payloads import load_batch_plan, load_plan, save_plan
from shotcaller.services.records import attempts_of, existing, owned, transact

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Purchase:
    """`also` are the records that change with the tasks. There are none if it was confirmed before."""

    tasks: tuple[Task, ...]
    also: tuple[Record, ...] = ()

    @property
    def repeated(self) -> bool:
        return not self.also


def confirm(deps: Deps, workflow: Workflow, queue: Queue, user_id: str, asked: Confirmation) -> Purchase:
    def attempt() -> Purchase:
        # The account is read first: if it shows a rival's hold, the run shows that rival's task.
        account = existing(deps, Account, user_id)
        run = owned(deps, Run, asked.run_id, user_id)
        buy = _several if run.step(asked.step_id).kind == "batch" else _one
        purchase = buy(deps, run, account, asked)
        if not purchase.repeated:
            # Read after the account, whose lock was held when an erasure marked it.
            if existing(deps, Conversation, run.conversation_id).erasing:
                raise Problem("erasure.begun")
            deps.ledger.commit(*purchase.tasks, *purchase.also)
        return purchase

    purchase = transact(attempt)
    deps.fault(Fault.CONFIRMED_BEFORE_STARTED)
    try:
        for ahead, task in enumerate(task for task in purchase.tasks if task.status == "queued"):
            if task.in_queue:
                enqueue(deps, queue, task, ahead)
            else:
                workflow.start(task)
    except Unavailable:
        logger.exception("The work did not start; maintenance will start it", extra={"run_id": asked.run_id})
    return purchase


def _one(deps: Deps, run: Run, account: Account, asked: Confirmation) -> Purchase:
    step, plan_hash = plan_step(run, asked.step_id)
    earlier = attempts_of(deps, step)
    if asked.attempt <= len(earlier):
        check_repeat(earlier[asked.attempt - 1], asked)
        return Purchase((earlier[asked.attempt - 1],))
    now, plan = deps.now(), load_plan(deps, run.owner, run.id, plan_hash)
    check_new(step, plan, earlier, deps.catalogue, asked, now)
    books = confirmed(run, step.id, plan, account, earlier, now)
    return Purchase((books.task,), (books.run, books.account.within_cap(deps.access.daily_cap, now)))


def _several(deps: Deps, run: Run, account: Account, asked: Confirmation) -> Purchase:
    step, plan_hash = plan_step(run, asked.step_id)
    batch = existing(deps, Batch, step.batch_id) if step.batch_id else None
    if batch and asked.attempt <= len(batch.confirmations):
        tasks = tuple(existing(deps, Task, task_id) for task_id in batch.confirmations[asked.attempt - 1])
        batches.check_repeat(batch, tasks, asked)
        return Purchase(tasks)
    plan = load_batch_plan(deps, run.owner, run.id, plan_hash)
    if batch:
        batches.check_further(batch, run, plan, asked)
    else:
        batches.check_first(step, asked, deps.now())
        batch, run = batches.opened(run, step, plan, deps.now())
        for item in plan.items:
            save_plan(deps, run.owner, run.id, item.plan)
    earlier = {item.id: attempts_of(deps, run.step(item.step_id)) for item in batch.items}
    batches.check_items(batch, run, plan, earlier, deps.catalogue, force=asked.force)
    books = batches.batch_confirmed(batch, run, plan, account, earlier, deps.now())
    account = books.account.within_cap(deps.access.daily_cap, deps.now())
    return Purchase(books.tasks, (books.batch, books.run, account))
