"""Orders in flight when a local stack stops, and when it starts again."""

import time
from datetime import datetime

import boto3

from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.services.batches.spacing import seconds_to_last_turn
from shotcaller.services.deps import Deps
from shotcaller.services.generation.worker import move
from shotcaller.services.records import existing
from shotcaller.services.recovery.searches import track


def let_creates_finish(deps: Deps, generation: str, started: datetime) -> None:
    """Stopping during a create would lose its answer. A claim from an earlier start has no sender."""

    def sending() -> bool:
        claims = (
            segment for task in live_tasks(deps) for segment in task.segments if segment.status == "claimed"
        )
        return any(one.since >= started and one.claim and one.claim.deadline > deps.now() for one in claims)

    if any(deps.ledger.unfinished(Task)):
        boto3.client("lambda").put_function_concurrency(
            FunctionName=generation, ReservedConcurrentExecutions=0
        )
        # A call that had already begun may be about to claim, or waiting for its turn to.
        time.sleep(0.5)
        if wait := max((seconds_to_last_turn(deps, task) for task in live_tasks(deps)), default=0):
            time.sleep(wait + 0.5)
        while sending():
            time.sleep(0.1)


def orphan_claims(deps: Deps) -> None:
    """At a start, no claim has a sender any more, so none need wait for its deadline."""
    why = Problem("task.uncertain", detail="its sender stopped")
    for task in live_tasks(deps):
        for segment in task.segments:
            if segment.status == "claimed":
                move(deps, task, segment, why, status="uncertain")
                track(deps, task.id, segment.index)


def live_tasks(deps: Deps) -> list[Task]:
    return [existing(deps, Task, task_id) for task_id in deps.ledger.unfinished(Task)]
