"""The gateway's process. The emulator's own cannot stream, so this serves the HTTP functions' apps."""

import os
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

import boto3
from botocore.exceptions import BotoCoreError
from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.domain.ledger.tasks import Task
from shotcaller.ports.errors import Unavailable
from shotcaller.services.accounts import create_user
from shotcaller.services.batches.spacing import seconds_to_last_turn
from shotcaller.services.deps import Deps
from shotcaller_functions import api, stream
from shotcaller_functions.http.areas import include
from shotcaller_functions.settings import Settings
from shotcaller_ops.local.child import serving, take_orders, wait_for_stop
from shotcaller_ops.local.chores import keep_house, live_tasks, orphan_claims
from shotcaller_ops.template import ApiRoute, api_routes, read_definition

_GIFT_CREDITS = 1000


def main() -> None:
    routes = api_routes(read_definition())
    _warm_up()
    orders, report = take_orders()
    functions = orders["functions"]
    deps = api.wire(Settings.from_env(functions["ApiFunction"]["environment"]))
    turn_deps = stream.wire(Settings.from_env(functions["StreamFunction"]["environment"]))
    create_user(deps, orders["apiKey"], Pools(gift=_GIFT_CREDITS))
    create_user(deps, orders["operatorKey"], Pools(), "operator")
    started = deps.now()
    if any(deps.ledger.unfinished(Task)):
        orphan_claims(deps)
        boto3.client("lambda").invoke(
            FunctionName=functions["MaintenanceFunction"]["name"],
            InvocationType="Event",
            Payload='{"eager": true}',
        )

    kept_for = timedelta(days=Settings.from_env(functions["MaintenanceFunction"]["environment"]).event_days)
    threading.Thread(target=keep_house, args=(deps, kept_for), daemon=True).start()

    apps = {"ApiFunction": api.create_app(deps), "StreamFunction": stream.create_app(turn_deps)}
    with serving(routed(routes, apps), orders["fd"], lifespan=False):
        report("ready")
        wait_for_stop()
    with suppress(Unavailable, BotoCoreError):
        _let_creates_finish(deps, functions["GenerationFunction"]["name"], started)
    os._exit(0)


def _warm_up() -> None:
    """What needs no deployed stack, done while the emulator is still deploying."""
    stream.warm_up()
    unserved = FastAPI()
    for area in (*api.AREAS, *stream.AREAS):
        include(unserved, area)


def routed(routes: list[ApiRoute], apps: Mapping[str, ASGIApp]) -> ASGIApp:
    """Each request goes to the function that the template names. The api function refuses the rest."""

    async def gateway(scope: Scope, receive: Receive, send: Send) -> None:
        named = (route.function for route in routes if route.matches(scope["method"], scope["path"]))
        await apps[next(named, "ApiFunction")](scope, receive, send)

    return gateway


def _let_creates_finish(deps: Deps, generation: str, started: datetime) -> None:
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
