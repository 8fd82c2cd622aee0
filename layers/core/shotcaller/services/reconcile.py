"""Picking up what crashes, restarts and lost answers left behind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from shotcaller.domain.ledger import endings
from shotcaller.domain.ledger.books import Books
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.searches import LONGEST_PAUSE, Search
from shotcaller.domain.ledger.tasks import Resolution, Task
from shotcaller.domain.ledger.upkeep import Pruned, Reconciled
from shotcaller.ports.dead_letters import DeadLetters
from shotcaller.ports.maintenance import Ruling
from shotcaller.ports.queue import Queue
from shotcaller.ports.workflow import Workflow
from shotcaller.services.batches.fan_out import tend_overdue
from shotcaller.services.deps import Deps
from shotcaller.services.generation.worker import Worker
from shotcaller.services.prune import prune
from shotcaller.services.records import change_run, existing, unless_erased
from shotcaller.services.recovery.listing import Lists
from shotcaller.services.recovery.looking import look
from shotcaller.services.recovery.rulings import apply_ruling, give_up
from shotcaller.services.recovery.searches import track
from shotcaller.services.review.upkeep import tend_reviews
from shotcaller.services.rounds import Round, in_turn
from shotcaller.services.tasks import change_task
from shotcaller.services.telemetry import Metric, measure
from shotcaller.services.webhooks.sending import dispatch_due

_SEARCHES_IN_A_PASS = 200
_DOWNLOAD_TIME = timedelta(minutes=10)


@dataclass(frozen=True, kw_only=True)
class Maintainer(Deps):
    """The `worker` is asked for only when an order is lost: it brings the media libraries with it."""

    workflow: Workflow
    worker: Callable[[], Worker]
    reviews: Queue
    batches: Queue
    dead_batches: DeadLetters
    uncertain_for: timedelta
    events_kept_for: timedelta

    def reconcile(self, seconds: float, *, eager: bool = False) -> Reconciled:
        """Searches come first, so that the same pass carries on with what they find."""
        round_ = Round.of(seconds)
        _search(self, round_.share(0.5), self.now() + LONGEST_PAUSE * eager)
        live = in_turn(self, round_.share(0.8), Task, partial(_tend_task, self, round_))
        in_turn(self, round_, Run, partial(_tend_run, self, round_))
        tend_reviews(self, self.reviews, round_)
        with round_.surviving("batches"):
            tend_overdue(self, self.batches, self.dead_batches, round_, eager=eager)
        with round_.surviving("webhooks"):
            dispatch_due(self)
        uncertain = list(self.ledger.unfinished(Search))
        oldest = self.ledger.get(Search, uncertain[0]) if uncertain else None
        age = self.now() - oldest.created_at if oldest else timedelta()
        done = Reconciled(
            live_tasks=live,
            uncertain=len(uncertain),
            oldest_uncertain_seconds=max(0, int(age.total_seconds())),
            **round_.counts,
        )
        measure(
            "Unfinished work counted",
            {
                Metric.RECONCILIATIONS: 1,
                Metric.LIVE_TASKS: done.live_tasks,
                Metric.UNCERTAIN_SEGMENTS: done.uncertain,
                Metric.OLDEST_UNCERTAIN_SECONDS: done.oldest_uncertain_seconds,
                Metric.UNDOWNLOADED_RESULTS: done.undownloaded,
            },
        )
        return done

    def prune(self, seconds: float) -> Pruned:
        return prune(self, self.events_kept_for, seconds)

    def resolve(self, ruling: Ruling) -> None:
        apply_ruling(self, self.worker, ruling)
        round_ = Round.of(0)
        with round_.tending(self, Task, ruling.task_id):
            _tend_task(self, round_, ruling.task_id)


def _search(deps: Maintainer, round_: Round, due_by: datetime) -> None:
    """Those longest overdue come first, and each look puts its search at the back."""
    lists, due = Lists(deps, round_), deps.ledger.due(Search, due_by, _SEARCHES_IN_A_PASS)
    for done, search_id in enumerate(due, 1):
        with round_.tending(deps, Search, search_id):
            search = existing(deps, Search, search_id)
            # One that was opened during an erasure outlives its task.
            with unless_erased(deps, Task, search.task_id):
                look(deps.worker(), round_, lists, search)
        if round_.over:
            round_.counts["postponed"] += len(due) - done
            return


def _tend_task(deps: Maintainer, round_: Round, task_id: str) -> None:
    task = existing(deps, Task, task_id)
    for segment in task.segments:
        if segment.open and segment.result_url:
            round_.counts["undownloaded"] += deps.now() - (segment.made_at or segment.since) > _DOWNLOAD_TIME
        if segment.status == "uncertain":
            track(deps, task_id, segment.index)
            if deps.now() - segment.since >= deps.uncertain_for:
                round_.counts["given_up"] += give_up(
                    deps, task_id, segment.index, Resolution("time", deps.now())
                )
                task = existing(deps, Task, task_id)
    if task.needs_execution:
        _keep_running(deps, round_, task)


def _keep_running(deps: Maintainer, round_: Round, seen: Task) -> None:
    def numbered_anew(books: Books) -> Books:
        """A closed execution's name stays taken."""
        if books.task.execution != seen.execution or not books.task.needs_execution:
            return books
        return replace(books, task=replace(books.task, execution=seen.execution + 1))

    state = deps.workflow.state(seen)
    if state == "missing":
        deps.workflow.start(seen)
        round_.counts["started"] += 1
    elif state == "closed" and (task := change_task(deps, seen.id, numbered_anew)).needs_execution:
        deps.workflow.start(task)
        round_.counts["restarted"] += 1


def _tend_run(deps: Maintainer, round_: Round, run_id: str) -> None:
    run = change_run(deps, run_id, lambda run: endings.abandoned(run, deps.now()))
    round_.counts["runs_closed"] += bool(run.unsaved)
