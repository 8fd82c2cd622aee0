"""What both HTTP functions share."""

from collections.abc import Sequence

from fastapi import FastAPI
from starlette.types import ASGIApp

from shotcaller.services.deps import Deps
from shotcaller_functions.http.areas import PREFIX, OnDemand, include
from shotcaller_functions.http.cors import open_to
from shotcaller_functions.http.errors import answer_errors
from shotcaller_functions.http.limits import BodyLimit
from shotcaller_functions.http.request_log import with_request_log


class _App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """CORS is outermost, so that a page can read a 500 too."""
        return open_to(self.state.deps.access.origins, with_request_log(super().build_middleware_stack()))


def build_app(deps: Deps, areas: Sequence[str], *, on_demand: bool) -> FastAPI:
    """With `on_demand`, each area but the first waits for a request that needs it."""
    app = _App(title="Shotcaller", openapi_url=None, redirect_slashes=False)
    app.state.deps = deps
    app.add_middleware(BodyLimit)
    answer_errors(app)

    @app.get(f"{PREFIX}/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    at_once = 1 if on_demand else len(areas)
    for area in areas[:at_once]:
        include(app, area)
    app.add_middleware(OnDemand, areas=areas[at_once:])
    return app
