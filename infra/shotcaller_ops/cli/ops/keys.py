"""`ops keys`."""

import re
import sys
from typing import Annotated

import typer

from shotcaller.domain.ledger.accounts import key_hash
from shotcaller.services.accounts import new_api_key
from shotcaller_ops.cli.client import Client, Json
from shotcaller_ops.cli.ops.access import State, UserId, listed, operator, user_path
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import moment, print_table

app = typer.Typer(help="List, issue and revoke API keys.", no_args_is_help=True)

Name = Annotated[str, typer.Option(help="A name to know it by.")]


@app.command("list")
def list_keys(user_id: UserId, as_json: AsJson = False, state: State = None) -> None:
    """A user's keys, newest first."""
    with operator(state) as client:
        keys = listed(client, user_path(user_id, "keys"), "keys")
    print_json({"keys": keys}) if as_json else print_keys(keys)


@app.command()
def issue(user_id: UserId, name: Name = "", as_json: AsJson = False, state: State = None) -> None:
    """Give a user another key."""
    with operator(state) as client:
        print_new_key(issued(client, user_path(user_id, "keys"), {"name": name}), as_json)


@app.command()
def revoke(
    key: Annotated[str, typer.Argument(help="The key's id, or the key itself.")],
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Refuse a key from now on. Its user's credits and running tasks are untouched."""
    key_id = key if re.fullmatch("[0-9a-f]{64}", key) else key_hash(key.strip())
    with operator(state) as client:
        revoked = client.call("DELETE", f"admin/keys/{key_id}")
    print_json(revoked) if as_json else print_keys([revoked])


def issued(client: Client, path: str, body: Json) -> Json:
    """The key is made here, so that a request that is sent twice makes no second one."""
    api_key = new_api_key()
    return client.call("POST", path, body | {"keyId": key_hash(api_key)}) | {"apiKey": api_key}


def print_new_key(key: Json, as_json: bool) -> None:
    print_json(key) if as_json else print_table(("User", "API key"), [(key["userId"], key["apiKey"])])
    print("Keep the key: it is not stored, and cannot be shown again.", file=sys.stderr)


def print_keys(keys: list[Json]) -> None:
    print_table(
        ("Key id", "Name", "Issued (UTC)", "Revoked"),
        [(key["keyId"], key["name"], moment(key["createdAt"]), moment(key.get("revokedAt"))) for key in keys],
    )
