"""`ops reconcile` and `ops prune`: the maintenance function's two passes, run now."""

import sys
from collections import Counter

import typer
from pydantic.alias_generators import to_snake

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, operator
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json


def reconcile(as_json: AsJson = False, state: State = None) -> None:
    """Run the reconciler now: start what has stopped, and look for lost orders."""
    with operator(state) as client:
        _report(client.call("POST", "admin/reconcile"), as_json=as_json)


def prune(as_json: AsJson = False, state: State = None) -> None:
    """Delete the events of runs that finished more than SHOTCALLER_EVENT_DAYS ago."""
    total: Counter[str] = Counter()
    with operator(state) as client:
        while True:
            done = client.call("POST", "admin/prune")
            total.update(runs=done["runs"], events=done["events"])
            if not (done["more"] and done["events"]):
                break
    _report({**total, "failures": done["failures"]}, as_json=as_json)


def _report(counts: Json, *, as_json: bool) -> None:
    lines = (f"{to_snake(name).replace('_', ' ')}: {count}" for name, count in counts.items())
    print_json(counts) if as_json else print("\n".join(lines))
    if counts["failures"]:
        print(
            "Some records could not be seen to. The maintenance function's log names them.", file=sys.stderr
        )
        raise typer.Exit(1)
