"""The maintenance function: it reconciles every minute, prunes every day, and does either on request."""

import os
from dataclasses import asdict
from datetime import timedelta
from functools import cache
from typing import Any

from shotcaller.adapters.sqs import SqsQueue
from shotcaller.adapters.sqs_dead_letters import SqsDeadLetters
from shotcaller.adapters.step_functions import StepFunctionsWorkflow
from shotcaller.domain.problems import Problem
from shotcaller.ports.maintenance import Ruling
from shotcaller.services.generation.worker import Worker
from shotcaller.services.reconcile import Maintainer
from shotcaller_functions.logs import logged, logger
from shotcaller_functions.settings import Settings
from shotcaller_functions.wiring import shared

# A pass ends before the next begins, and before the function's own time-out.
_RECONCILE_SECONDS = 45
_PRUNE_SECONDS = 240
_PROVIDER_SECONDS = 10


def wire(settings: Settings) -> Maintainer:
    @cache
    def worker() -> Worker:
        from shotcaller_functions import generation

        return generation.wire(settings.model_copy(update={"video_timeout_seconds": _PROVIDER_SECONDS}))

    return Maintainer(
        **shared(settings),
        workflow=StepFunctionsWorkflow(settings.state_machine),
        worker=worker,
        reviews=SqsQueue(settings.review_queue),
        batches=SqsQueue(settings.batch_queue),
        dead_batches=SqsDeadLetters(settings.batch_queue),
        uncertain_for=timedelta(hours=settings.uncertain_hours),
        events_kept_for=timedelta(days=settings.event_days),
    )


@cache
def _maintainer() -> Maintainer:
    return wire(Settings.from_env(os.environ))


@logged
def handler(event: dict[str, Any] | None, context: object) -> dict[str, Any]:
    """A caller that gives `seconds` reads the counts. Without one, failures are the function's errors."""
    event = event or {}
    if event.get("do") == "resolve":
        return _resolve(Ruling(**event["ruling"]))
    counts = (_prune if event.get("do") == "prune" else _reconcile)(event)
    if counts["failures"] and "seconds" not in event:
        raise RuntimeError(f"{counts['failures']} records could not be seen to")
    return counts


def _reconcile(event: dict[str, Any]) -> dict[str, Any]:
    seconds, eager = event.get("seconds", _RECONCILE_SECONDS), event.get("eager", False)
    counts = asdict(_maintainer().reconcile(seconds, eager=eager))
    logger.info("Reconciled", **counts)
    return counts


def _prune(event: dict[str, Any]) -> dict[str, Any]:
    counts = asdict(_maintainer().prune(event.get("seconds", _PRUNE_SECONDS)))
    logger.info("Pruned", **counts)
    return counts


def _resolve(ruling: Ruling) -> dict[str, Any]:
    try:
        _maintainer().resolve(ruling)
    except Problem as problem:
        return {"problem": problem.key, "values": problem.values}
    logger.info("Resolved", task_id=ruling.task_id, index=ruling.index, operator=ruling.operator)
    return {}
