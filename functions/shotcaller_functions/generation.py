"""The generation function: the state machine's tasks, and the only sender of paid orders."""

import math
import os
from datetime import timedelta
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from shotcaller.adapters.endpoints import is_loopback
from shotcaller.adapters.exchange import new_transport
from shotcaller.adapters.media.editing.editor import AvEditor
from shotcaller.adapters.media.images import PillowImages
from shotcaller.adapters.media.videos import AvVideos
from shotcaller.adapters.parameters import StoredParameter
from shotcaller.adapters.providers.ark import IMAGE_PATIENCE
from shotcaller.adapters.providers.registry import provider_for
from shotcaller.adapters.secrets import StoredKey
from shotcaller.adapters.timeline import OtioTimelines
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.problems import Problem
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.provider import Provider
from shotcaller.services.generation.advance import advance
from shotcaller.services.generation.stitch import stitch
from shotcaller.services.generation.worker import Worker
from shotcaller.services.tasks import settle_task
from shotcaller_functions.logs import logged, logger
from shotcaller_functions.settings import Settings
from shotcaller_functions.wiring import shared

# An execution's history holds 25,000 events, and a round of one segment writes about ten.
_ROUNDS_IN_AN_EXECUTION = 2000
# A claim outlasts the slowest create, an image's.
_CLAIM_IN_TIMEOUTS = IMAGE_PATIENCE + 1


def wire(settings: Settings) -> Worker:
    common = shared(settings)
    if settings.video_endpoint:
        # The first one is slow to make, and would otherwise come between a claim and its order.
        new_transport().close()
    key = StoredKey(settings.video_secret)
    address = StoredParameter(settings.url_parameter)

    def callbacks() -> str:
        """A stack on this machine can be reached only by a provider on it too."""
        url = settings.video_endpoint and (settings.public_url or address.get())
        ours, theirs = (is_loopback(urlsplit(one).hostname or "") for one in (url, settings.video_endpoint))
        return f"{url}/api/video/callbacks" if url and (theirs or not ours) else ""

    def provider(name: str, endpoint: str) -> Provider:
        api_key = "" if name == "animatic" else key_for(name, endpoint)
        return provider_for(name, endpoint, api_key, common["files"], settings.video_timeout_seconds)

    def key_for(name: str, endpoint: str) -> str:
        """Once another paid provider is configured, the stored key and the endpoint are that one's."""
        try:
            api_key = key.get() if endpoint and settings.video_provider in (name, "animatic") else ""
        except Unavailable:
            logger.exception("The provider's key could not be read")
            raise Problem("provider.busy", detail="its key could not be read") from None
        if not api_key:
            raise Problem("task.provider_gone", provider=name)
        return api_key

    return Worker(
        **common,
        provider=provider,
        endpoint=settings.video_endpoint,
        callbacks=callbacks,
        images=PillowImages(),
        videos=AvVideos(),
        editor=AvEditor(),
        timelines=OtioTimelines(),
        poll_seconds=settings.poll_seconds,
        claim_time=timedelta(seconds=_CLAIM_IN_TIMEOUTS * settings.video_timeout_seconds),
    )


@cache
def _worker() -> Worker:
    return wire(Settings.from_env(os.environ))


@logged
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    do = {"advance": _advance, "stitch": _stitch, "settle": _settle, "wake": _wake}[event["do"]]
    try:
        return do(event)
    except Problem:
        # A task that was cancelled can be erased while its execution pauses.
        if _worker().ledger.get(Task, event["taskId"]):
            raise
        logger.info("The task is gone", task_id=event["taskId"])
        return {**event, "again": False}


def _wake(event: dict[str, Any]) -> dict[str, Any]:
    """Pay for the cold start before a task needs this instance."""
    _worker()
    logger.info("Awake")
    return {}


def _advance(event: dict[str, Any]) -> dict[str, Any]:
    """`again` is false when the segment is settled, or when maintenance must start a fresh execution."""
    wait = advance(_worker(), event["taskId"], event["index"])
    logger.info("Segment advanced", task_id=event["taskId"], index=event["index"], wait=wait)
    rounds = event["rounds"] + 1
    again = wait is not None and rounds * event["siblings"] < _ROUNDS_IN_AN_EXECUTION
    return {**event, "rounds": rounds, "again": again, "wait": max(1, math.ceil(wait or 0))}


def _stitch(event: dict[str, Any]) -> dict[str, Any]:
    wait = stitch(_worker(), event["taskId"])
    logger.info("Stitching seen to", task_id=event["taskId"], wait=wait)
    return {**event, "again": wait is not None, "wait": max(1, math.ceil(wait or 0))}


def _settle(event: dict[str, Any]) -> dict[str, Any]:
    task = settle_task(_worker(), event["taskId"])
    logger.info("Task settled", task_id=task.id, status=task.status)
    return {"taskId": task.id, "status": task.status}
