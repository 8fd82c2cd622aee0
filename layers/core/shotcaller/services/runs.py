"""Ending a run."""

from shotcaller.domain.ledger import endings
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.services.deps import Deps
from shotcaller.services.records import change_run, existing
from shotcaller.services.review.steering import cancel_review, is_review, leave_review


def cancel_run(deps: Deps, user_id: str, run_id: str) -> Run:
    def cancelled(run: Run) -> Run:
        task_id = next((step.task_id for step in run.steps if step.status == "running"), None)
        return endings.cancelled(run, existing(deps, Task, task_id) if task_id else None, deps.now())

    if is_review(deps, user_id, run_id):
        return cancel_review(deps, user_id, run_id).run
    return change_run(deps, run_id, cancelled)


def complete_run(deps: Deps, user_id: str, run_id: str) -> Run:
    if is_review(deps, user_id, run_id):
        return leave_review(deps, user_id, run_id).run
    return change_run(deps, run_id, lambda run: endings.completed(run, deps.now()))
