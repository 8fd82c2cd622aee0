"""What AWS does by itself, or on a schedule that a local stack may not live to see."""

import logging
import time
from datetime import datetime, timedelta
from typing import NoReturn

import boto3

from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.searches import Search
from shotcaller.domain.ledger.tasks import Task
from shotcaller.services.deps import Deps
from shotcaller_functions.http.injected import ApiDeps
from shotcaller_ops.local.claims import live_tasks
from shotcaller_ops.local.deployment import BUCKET
from shotcaller_ops.template import read_definition, resources

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1.5
_TICKS_TO_FIRST_SWEEP = 4
_TICKS_BETWEEN_SWEEPS = 2400
_PASS_SECONDS = 20


def keep_house(deps: ApiDeps, events_kept_for: timedelta) -> NoReturn:
    """Someone is watching a local stack, so a lost order does not wait for the minute's schedule."""
    tick = 0
    while True:
        time.sleep(_TICK_SECONDS)
        tick += 1
        try:
            if deps.ledger.due(Search, deps.now(), 1) or _found_and_idle(deps):
                deps.maintenance.reconcile(_PASS_SECONDS)
            if tick % _TICKS_BETWEEN_SWEEPS == _TICKS_TO_FIRST_SWEEP:
                expire_files(deps, deps.now())
                if deps.ledger.due(Run, deps.now() - events_kept_for, 1):
                    deps.maintenance.prune(_PASS_SECONDS)
        except Exception:
            logger.exception("A chore failed")


def expire_files(deps: Deps, now: datetime, bucket: str = BUCKET) -> None:
    """The emulator keeps lifecycle rules without applying them.

    Working files stay while a task is live: the stack may have been stopped for weeks.
    """
    s3 = boto3.Session().client("s3")
    rules = resources(read_definition(), "AWS::S3::Bucket")["Bucket"]["LifecycleConfiguration"]["Rules"]
    for rule in rules:
        if "ExpirationInDays" not in rule or (
            rule["Prefix"] == "work/" and any(deps.ledger.unfinished(Task))
        ):
            continue
        until = now - timedelta(days=rule["ExpirationInDays"])
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=rule["Prefix"]):
            for file in page.get("Contents", ()):
                if file["LastModified"] <= until:
                    s3.delete_object(Bucket=bucket, Key=file["Key"])


def _found_and_idle(deps: ApiDeps) -> bool:
    """An execution that was running when an order was found ends without it."""
    found = (task for task in live_tasks(deps) if any(segment.resolutions for segment in task.segments))
    return any(task.needs_execution and deps.workflow.state(task) == "closed" for task in found)
