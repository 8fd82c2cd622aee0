"""`ops users`."""

from typing import Annotated

import typer

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, UserId, listed, operator, user_path
from shotcaller_ops.cli.ops.credits import POOLS, Gift, Paid
from shotcaller_ops.cli.ops.keys import Name, issued, print_keys, print_new_key
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import moment, print_table
from shotcaller_ops.errors import BadInput

app = typer.Typer(help="List, add, show and change users.", no_args_is_help=True)


@app.command("list")
def list_users(
    limit: Annotated[int | None, typer.Option(min=1, help="The most to print.", show_default="all")] = None,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Every user with their credits, newest first."""
    with operator(state) as client:
        users = listed(client, "admin/users", "users", limit)
    print_json({"users": users}) if as_json else _print_users(users)


@app.command()
def add(
    name: Name = "",
    gift: Gift = 0,
    paid: Paid = 0,
    is_operator: Annotated[bool, typer.Option("--operator", help="Let them use the admin routes.")] = False,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Add a user, and print their API key."""
    body = {"name": name, "gift": gift, "paid": paid, "role": "operator" if is_operator else "user"}
    with operator(state) as client:
        print_new_key(issued(client, "admin/users", body), as_json)


@app.command()
def show(user_id: UserId, as_json: AsJson = False, state: State = None) -> None:
    """A user's credits and keys."""
    with operator(state) as client:
        user = client.call("GET", user_path(user_id))
        keys = listed(client, user_path(user_id, "keys"), "keys")
    if as_json:
        print_json(user | {"keys": keys})
        return
    _print_users([user])
    print()
    print_keys(keys)


@app.command("set")
def change(
    user_id: UserId,
    name: Annotated[str | None, typer.Option(help="A new name.")] = None,
    daily_cap: Annotated[
        str | None, typer.Option(help="Credits a day, or `default` for the stack's cap.")
    ] = None,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Rename a user, or give them a daily cap of their own."""
    changes: Json = {} if name is None else {"name": name}
    if daily_cap is not None:
        if daily_cap != "default" and not daily_cap.isdecimal():
            raise BadInput("--daily-cap takes a number of credits, or `default`.")
        changes["dailyCap"] = None if daily_cap == "default" else int(daily_cap)
    if not changes:
        raise BadInput("Give --name or --daily-cap.")
    with operator(state) as client:
        user = client.call("PATCH", user_path(user_id), changes)
    print_json(user) if as_json else _print_users([user])


def _print_users(users: list[Json]) -> None:
    print_table(
        ("User", "Name", "Role", *map(str.title, POOLS), "Left today", "Since (UTC)"), map(_row, users)
    )


def _row(user: Json) -> list[object]:
    cap = user.get("dailyCap")
    left = f"{cap['remaining']} of {cap['credits']}" if cap else "no cap"
    credits = (user["credits"][pool] for pool in POOLS)
    return [user["userId"], user["name"], user["role"], *credits, left, moment(user["createdAt"])]
