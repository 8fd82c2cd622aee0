"""`ops audit`: every balance against its entries."""

from typing import Annotated

import typer

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, listed, operator, user_path
from shotcaller_ops.cli.ops.credits import POOLS, spelled
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import print_table

_ACCOUNTS_AT_A_TIME = 25


def audit(
    user: Annotated[str | None, typer.Option(help="Only this user.")] = None,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Recompute every balance from its entries, and match holds with live tasks. Exit 1 on a finding."""
    with operator(state) as client:
        if user is None:
            audits = listed(client, "admin/audit", "accounts", at_a_time=_ACCOUNTS_AT_A_TIME)
            report = _report(list({one["userId"]: one for one in audits}.values()))
        else:
            report = _report([client.call("GET", user_path(user, "audit"))])
    print_json(report) if as_json else _print(report)
    raise typer.Exit(0 if report["ok"] else 1)


def _report(audits: list[Json]) -> Json:
    return {
        "ok": all(one["ok"] for one in audits),
        "accounts": len(audits),
        **{name: sum(one[name] for one in audits) for name in ("entries", "holds", "moreFindings")},
        "credits": {pool: sum(one["credits"][pool] for one in audits) for pool in POOLS},
        "findings": [{"userId": one["userId"], **found} for one in audits for found in one["findings"]],
    }


def _print(report: Json) -> None:
    print("Accounts: {accounts}. Entries: {entries}. Open holds: {holds}.".format(**report))
    print(f"By the entries, {sum(report['credits'].values())} credits: {spelled(report['credits'])}.")
    if report["ok"]:
        print("Every balance and every hold is right.")
        return
    print()
    print_table(("User", "Finding"), [(one["userId"], one["message"]) for one in report["findings"]])
    if report["moreFindings"]:
        print(f"… and {report['moreFindings']} more.")
