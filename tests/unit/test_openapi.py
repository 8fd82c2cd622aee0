import json
import tomllib
from collections import Counter
from importlib.resources import files

from fastapi.routing import iter_route_contexts
from mangum import Mangum

from shotcaller.services.deps import Deps
from shotcaller_functions import api, openapi
from tests.support.routes import document


def test_the_committed_document_is_the_one_that_is_served():
    path = "/api/video/public/openapi.json"
    event = {"resource": path, "path": path, "httpMethod": "GET", "requestContext": {"path": f"/live{path}"}}
    app = api.create_app(Deps(ledger=None, files=None, catalogue=None))
    served = json.loads(Mangum(app, lifespan="off")(event, None)["body"])

    assert served.pop("servers") == [{"url": "/live"}]
    is_current = served == document()
    assert is_current, "docs/openapi.json is out of date. Run: make openapi"


def test_each_route_has_one_note_and_a_name_of_its_own():
    tags = tomllib.loads((files(openapi) / "operations.toml").read_text(encoding="utf-8"))["operations"]
    routes = [
        f"{method.upper()} {path.removeprefix('/api/video/')}"
        for path, methods in openapi.document()["paths"].items()
        for method in methods
    ]
    assert Counter(key for notes in tags.values() for key in notes) == Counter(routes), "See operations.toml"
    assert len({note["id"] for notes in tags.values() for note in notes.values()}) == len(routes)


def test_an_instance_loads_routes_as_far_as_its_requests_need():
    app = api.create_app(Deps(ledger=None, files=None, catalogue=None), on_demand=True)

    def asked(method, path):
        event = {"resource": "/", "path": f"/api/video/{path}", "httpMethod": method, "requestContext": {}}
        status = Mangum(app, lifespan="off")(event, None)["statusCode"]
        return status, sum(1 for _ in iter_route_contexts(app.routes))

    answers = [asked(*call) for call in (("GET", "long/status/x"), ("GET", "account"), ("PUT", "account"))]
    statuses, loaded = zip(*answers, strict=True)
    assert statuses == (401, 401, 405)
    assert loaded[0] < loaded[1] < loaded[2] == len(list(iter_route_contexts(api.create_app(None).routes)))
