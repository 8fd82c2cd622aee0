"""How a batch's items leave the queue, one after another, and what becomes of those that do not."""

import time
from dataclasses import replace
from datetime import datetime, timedelta

from shotcaller.domain.ledger.batches import STAGGER
from shotcaller.domain.ledger.books import Books
from shotcaller.domain.ledger.tasks import OVERDUE, Task
from shotcaller.ports.dead_letters import DeadLetters, Letter
from shotcaller.ports.queue import Queue
from shotcaller.ports.workflow import Workflow
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing, unless_erased
from shotcaller.services.rounds import Round
from shotcaller.services.tasks import change_task

_UNREPLAYED_FOR = timedelta(hours=72)
_OVERDUE_IN_A_PASS = 100
_HEAD_START_SECONDS = 1
_LONGEST_WAIT_SECONDS = 5


def enqueue(deps: Deps, queue: Queue, task: Task, ahead: int) -> None:
    """`ahead` items are being queued before it, so even those that are late leave one by one."""
    assert task.member is not None
    early = _seconds_early(deps, task)
    delay = max(0, early - _HEAD_START_SECONDS) if early else (ahead * STAGGER).total_seconds()
    queue.send({"batchId": task.member.batch_id, "taskId": task.id}, int(delay))


def release(deps: Deps, workflow: Workflow, task_id: str) -> None:
    """Start the item's execution. Its name is the task's, so a repeated message starts no other."""
    task = deps.ledger.get(Task, task_id)
    # One that was cancelled in the queue may have been erased since.
    if not (task and task.in_queue):
        return
    # A queue's delays are whole seconds, and not exact. A message that is earlier still is a stray copy.
    if (early := _seconds_early(deps, task)) <= _LONGEST_WAIT_SECONDS:
        time.sleep(early)
        workflow.start(task)
        with unless_erased(deps, Task, task_id):
            change_task(deps, task_id, lambda books: _queued_at(books, None))


def tend_overdue(deps: Deps, queue: Queue, dead: DeadLetters, round_: Round, *, eager: bool) -> None:
    """Queue again the items whose message was lost, and refund those that nobody replayed.

    If `eager`, none needs to be overdue: a local stack has just lost its queues, or an operator asks.
    """
    until = deps.now() + 2 * OVERDUE * eager
    if not (overdue := deps.ledger.due(Task, until, _OVERDUE_IN_A_PASS)):
        return
    with dead.held() as letters:
        for ahead, task_id in enumerate(overdue):
            with round_.tending(deps, Task, task_id):
                task = existing(deps, Task, task_id)
                if task.due_at and task.due_at <= until:
                    its_own = [one for one in letters if one.field("taskId") == task_id]
                    _tend(deps, queue, dead, task, its_own, ahead)


def _tend(deps: Deps, queue: Queue, dead: DeadLetters, task: Task, letters: list[Letter], ahead: int) -> None:
    now = deps.now()
    if letters and all(now - letter.sent_at >= _UNREPLAYED_FOR for letter in letters):
        change_task(deps, task.id, lambda books: books.never_started(now))
        for letter in letters:
            dead.discard(letter)
        return
    if not letters:
        enqueue(deps, queue, task, ahead)
    change_task(deps, task.id, lambda books: _queued_at(books, now))


def _queued_at(books: Books, moment: datetime | None) -> Books:
    return replace(books, task=replace(books.task, queued_at=moment)) if books.task.queued_at else books


def _seconds_early(deps: Deps, task: Task) -> float:
    return max(0, (task.not_before - deps.now()).total_seconds()) if task.not_before else 0
