"""Adding the modules of `routes` to an app: at once, or when a request first needs them."""

from collections import deque
from collections.abc import Sequence
from importlib import import_module

from fastapi import FastAPI
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

PREFIX = "/api/video"


def include(app: FastAPI, area: str) -> None:
    router = import_module(f"{__package__}.routes.{area}").router
    app.include_router(router, prefix="" if area == "console" else PREFIX)


class OnDemand:
    """Includes one area after another until a route matches. Building them all would double a cold start.

    The first route that matches wins, so every answer is the one that the whole app would give.
    """

    def __init__(self, app: ASGIApp, areas: Sequence[str]) -> None:
        self._app, self._waiting = app, deque(areas)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        while self._waiting and scope["type"] == "http" and not _has_route(scope):
            include(scope["app"], self._waiting[0])
            self._waiting.popleft()
        await self._app(scope, receive, send)


def _has_route(scope: Scope) -> bool:
    return any(route.matches(dict(scope))[0] is Match.FULL for route in scope["app"].routes)
