"""Whether a confirmation may buy, and the one change by which it does."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from shotcaller.domain.catalogue import Catalogue
from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.books import Books
from shotcaller.domain.ledger.runs import Run, Step
from shotcaller.domain.ledger.tasks import Segment, StoredFile, Task
from shotcaller.domain.plans import Plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.fit import ShotFit

PLAN_LIFETIME = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Confirmation:
    run_id: str
    step_id: str
    plan_hash: str
    attempt: int = 1
    force: bool = False


def plan_step(run: Run, step_id: str) -> tuple[Step, str]:
    """The step, and the hash of its plan."""
    step = run.step(step_id)
    if step.plan_hash is None:
        raise Problem("request.not_found", what="plan")
    return step, step.plan_hash


def check_open(step: Step, plan_hash: str, now: datetime) -> None:
    """Raise unless this is the step's plan, and it can still be edited or confirmed."""
    if plan_hash != step.plan_hash:
        raise Problem("confirm.other_plan")
    if step.can_be_retried:
        return
    if step.task_id:
        raise Problem("confirm.already_confirmed", {"taskId": step.task_id})
    if step.status != "waiting_input":
        raise Problem("confirm.withdrawn")
    if step.lapsed(now):
        raise Problem("confirm.expired")


def check_repeat(task: Task, asked: Confirmation) -> None:
    """Raise unless repeating the confirmation that made `task` is simply a success."""
    if asked.plan_hash != task.plan_hash:
        raise Problem("confirm.other_plan")
    if task.status == "uncertain":
        raise Problem("confirm.uncertain", {"taskId": task.id})


def check_new(
    step: Step, plan: Plan, earlier: list[Task], catalogue: Catalogue, asked: Confirmation, now: datetime
) -> None:
    """Raise unless the confirmation may make a new task."""
    if asked.attempt != step.attempt_to_confirm:
        raise Problem("confirm.attempt", attempt=asked.attempt, before=asked.attempt - 1)
    check_open(step, asked.plan_hash, now)
    if (late := checked_lines(plan, earlier, catalogue)) and not asked.force:
        details = " ".join(overrun.worded(plan.language) for overrun in late)
        raise Problem("confirm.dialogue", {"shots": [overrun.shot for overrun in late]}, details=details)


def checked_lines(plan: Plan, earlier: list[Task], catalogue: Catalogue) -> tuple[ShotFit, ...]:
    """The lines that do not fit. Raises if the price has changed. Only to stitch, no provider is needed."""
    # Imported here: it brings the script readers, which only the function that confirms needs.
    from shotcaller.domain.planning import late_lines, still_on_offer

    if all(_kept(plan, earlier)):
        return ()
    if not still_on_offer(plan, catalogue):
        raise Problem("confirm.repriced")
    return late_lines(plan)


def already_made(plan: Plan, earlier: list[Task]) -> tuple[int, ...]:
    """The segments that the next attempt would not buy."""
    return tuple(index for index, file in enumerate(_kept(plan, earlier)) if file)


def still_to_pay(plan: Plan, earlier: list[Task]) -> int:
    return plan.credits - sum(plan.segments[index].credits for index in already_made(plan, earlier))


def confirmed(
    run: Run, step_id: str, plan: Plan, account: Account, earlier: list[Task], now: datetime
) -> Books:
    """Claim the step, hold the credits and write the task. What `earlier` attempts delivered is kept."""
    if run.step(step_id).can_be_retried:
        run = run.revived(step_id, now)
    step = run.step(step_id)
    task_id = run.id_for("task", step.id, step.attempt)
    segments = []
    for planned, kept in zip(plan.segments, _kept(plan, earlier), strict=True):
        new = Segment(
            index=planned.index, fingerprint=plan.fingerprint(planned), credits=planned.credits, since=now
        )
        segments.append(replace(new, status="delivered", credits=0, file=kept) if kept else new)
    account, hold = account.hold(sum(segment.credits for segment in segments), task_id, now)
    task = Task(
        id=task_id,
        owner=run.owner,
        created_at=now,
        run_id=run.id,
        step_id=step.id,
        attempt=step.attempt,
        plan_hash=plan.hash,
        kind=plan.kind,
        provider=plan.provider,
        language=plan.language,
        hold=hold,
        segments=tuple(segments),
        chained=plan.continuity == "chain",
        member=earlier[-1].member if earlier else None,
    )
    step = replace(step, status="running", submission="claimed", deadline=None)
    run = run.with_step(step, now).with_status("running", now)
    run = run.with_step(replace(step, submission="submitted", task_ids=(*step.task_ids, task_id)), now)
    return Books(task, run.noted("task.created", now, taskId=task_id, credits=hold.total), account)


def _kept(plan: Plan, earlier: list[Task]) -> list[StoredFile | None]:
    """The file that each segment already has. An edit may have moved it, and no file fills two places."""
    prints = [plan.fingerprint(planned) for planned in plan.segments]
    made = [segment for task in earlier for segment in task.segments if segment.file]
    in_place = {(one.index, one.fingerprint): one.file for one in made}
    kept: list[StoredFile | None] = []
    for planned in plan.segments:
        file = planned.reused or in_place.get((planned.index, prints[planned.index]))
        kept.append(None if file in kept else file)
    for index in (index for index, file in enumerate(kept) if file is None):
        spare = (one.file for one in made if one.fingerprint == prints[index] and one.file not in kept)
        kept[index] = next(spare, None)
    return kept
