"""How an operator's command reaches a server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from shotcaller.services.records import is_id
from shotcaller_ops.cli.client import Client, Json
from shotcaller_ops.cli.servers import remote_client, usual_state
from shotcaller_ops.errors import BadInput
from shotcaller_ops.local.config import StackConfig
from shotcaller_ops.local.stack import holds_stack, running_stack

State = Annotated[Path | None, typer.Option(help="A local stack's state.", show_default="that of dev")]
UserId = Annotated[str, typer.Argument(help="The user's id.")]

_PAGE = 100


@contextmanager
def operator(state: Path | None) -> Iterator[Client]:
    if client := remote_client("en"):
        if state:
            raise BadInput("--state names a local stack, and SHOTCALLER_URL a server. Give only one of them.")
        yield client
        return
    folder = state or usual_state("dev")
    if not holds_stack(folder):
        raise BadInput(f"{folder} holds no stack's state. Give --state, or set SHOTCALLER_URL.")

    def busy(phrase: str) -> None:
        if phrase == "cli.waiting":
            raise BadInput(
                "That stack is running. Set SHOTCALLER_URL, and its operator key as SHOTCALLER_API_KEY."
            )

    with running_stack(folder, StackConfig.from_env(os.environ), tell=busy) as stack:
        yield Client(stack.url, stack.operator_key, "en")


def path_part(record_id: str) -> str:
    if not is_id(record_id):
        raise BadInput(f"{record_id[:80]!r} is not an id.")
    return record_id


def user_path(user_id: str, *parts: str) -> str:
    return "/".join(("admin/users", path_part(user_id), *parts))


def listed(
    client: Client, path: str, name: str, most: int | None = None, *, at_a_time: int = _PAGE
) -> list[Json]:
    """The entries under `name`, from as many pages as it takes."""
    found: list[Json] = []
    query: Json = {"limit": at_a_time}
    while True:
        page = client.call("GET", f"{path}?{urlencode(query)}")
        found += page[name]
        if not page["nextCursor"] or (most and len(found) >= most):
            return found[:most]
        query["cursor"] = page["nextCursor"]
