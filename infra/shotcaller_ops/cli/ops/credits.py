"""`ops credits`."""

from typing import Annotated

import typer

from shotcaller_ops.cli.client import Json, available
from shotcaller_ops.cli.ops.access import State, UserId, listed, operator, user_path
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import moment, print_table
from shotcaller_ops.errors import BadInput

app = typer.Typer(help="Grant credits, and read a user's statement.", no_args_is_help=True)

POOLS = ("gift", "paid", "held", "spent")
Gift = Annotated[int, typer.Option(min=0, help="Gift credits, which are used first.")]
Paid = Annotated[int, typer.Option(min=0, help="Paid credits.")]


@app.command()
def grant(
    user_id: UserId,
    grant_id: Annotated[
        str, typer.Option("--grant-id", "--id", help="Such as an order's number. Each counts once.")
    ],
    gift: Gift = 0,
    paid: Paid = 0,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Add credits. Repeating a grant changes nothing."""
    if not gift + paid:
        raise BadInput("Give --gift or --paid.")
    with operator(state) as client:
        answer = client.call(
            "POST", user_path(user_id, "credits"), {"grantId": grant_id, "gift": gift, "paid": paid}
        )
    if as_json:
        print_json(answer)
        return
    done = "This grant was counted before." if answer["idempotent"] else f"Granted {gift + paid} credits."
    print(f"{done} The balance is {spelled(answer['credits'])}.")


@app.command("list")
def list_entries(
    user_id: UserId,
    limit: Annotated[int, typer.Option(min=1, help="The most entries to print.")] = 50,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """A user's statement, newest first."""
    with operator(state) as client:
        entries = listed(client, user_path(user_id, "entries"), "entries", limit)
    if as_json:
        print_json({"entries": entries})
    else:
        print_table(("#", "At (UTC)", "Kind", *map(str.title, POOLS), "Available", "For"), map(_row, entries))


def spelled(credits: Json) -> str:
    return ", ".join(f"{credits[pool]} {pool}" for pool in POOLS)


def _row(entry: Json) -> list[object]:
    changes = (entry["change"][pool] or "" for pool in POOLS)
    left = available(entry["balance"])
    return [entry["seq"], moment(entry["at"]), entry["kind"], *changes, left, entry["reference"]]
