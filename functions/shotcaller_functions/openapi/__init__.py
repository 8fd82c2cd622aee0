"""One OpenAPI document for both HTTP functions: what FastAPI knows of their routes, put right."""

import json
import re
import tomllib
import warnings
from functools import cache
from importlib.resources import files
from typing import Any, cast

from fastapi.openapi.utils import get_openapi
from fastapi.routing import RouteContext, iter_route_contexts
from pydantic.alias_generators import to_camel, to_pascal

from shotcaller_functions import api, stream
from shotcaller_functions.http.areas import PREFIX
from shotcaller_functions.openapi import answers
from shotcaller_functions.openapi.streams import Json, event_schemas

# FastAPI names two models of one name by their modules.
_QUALIFIED = re.compile(r"shotcaller_functions__(?:http__(?:routes__|views__)?)?([a-z_]+)__([A-Z]\w+)")


@cache
def document() -> Json:
    # Listing routes calls none of them, so they need no services.
    routes = [*api.create_app(cast(Any, None)).routes, *stream.create_app(cast(Any, None)).routes]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate Operation ID")
        drafted = _renamed(get_openapi(title="", version="", routes=routes))
    notes = tomllib.loads((files(__name__) / "operations.toml").read_text(encoding="utf-8"))
    schemas = drafted["components"]["schemas"] | answers.error_schema() | event_schemas()
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    return {
        "openapi": drafted["openapi"],
        "info": notes["info"],
        "tags": [{"name": tag} for tag in notes["operations"]],
        "paths": _paths(drafted["paths"], list(iter_route_contexts(routes)), notes["operations"]),
        "components": {
            "securitySchemes": {"HTTPBearer": notes["bearer"]},
            "responses": answers.error_responses(),
            "schemas": dict(sorted(schemas.items())),
        },
    }


def _renamed(drafted: Json) -> Json:
    text = _QUALIFIED.sub(lambda name: to_pascal(name[1].replace("__", "_")) + name[2], json.dumps(drafted))
    renamed: Json = json.loads(text)
    return renamed


def _paths(drafted: Json, routes: list[RouteContext], tags: Json) -> Json:
    notes = {key: {"tag": tag, **note} for tag, listed in tags.items() for key, note in listed.items()}
    served = {(str(route.path), method.lower()): route for route in routes for method in route.methods or ()}
    paths: Json = {}
    for path, methods in sorted(drafted.items()):
        shown = re.sub(r"(?<={)\w+(?=})", lambda name: to_camel(name[0]), path)
        for method, operation in sorted(methods.items()):
            note = notes.get(f"{method.upper()} {shown.removeprefix(f'{PREFIX}/')}", {})
            paths.setdefault(shown, {})[method] = _operation(operation, note, served[path, method])
    return paths


def _operation(drafted: Json, note: Json, route: RouteContext) -> Json:
    """A route with no note keeps the name and summary that FastAPI gives it, and has no tag."""
    for parameter in drafted.get("parameters", ()):
        if parameter["in"] == "path":
            parameter["name"] = to_camel(parameter["name"])
    named = {"tags": [note["tag"]], "operationId": note["id"], "summary": note["does"]} if note else {}
    responses = answers.responses(drafted, note, route)
    return {"security": []} | drafted | named | {"responses": dict(sorted(responses.items()))}
