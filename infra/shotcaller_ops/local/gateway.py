"""The gateway's process. The emulator's own cannot stream, so this serves the HTTP functions' apps."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta

import boto3
from botocore.exceptions import BotoCoreError
from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.domain.ledger.tasks import Task
from shotcaller.ports.errors import Unavailable
from shotcaller.services.accounts import create_user
from shotcaller_functions import api, stream
from shotcaller_functions.http.areas import include
from shotcaller_functions.settings import Settings
from shotcaller_ops.local.child import serving, take_orders, wait_for_stop
from shotcaller_ops.local.chores import keep_house
from shotcaller_ops.local.claims import let_creates_finish, orphan_claims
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
        let_creates_finish(deps, functions["GenerationFunction"]["name"], started)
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
