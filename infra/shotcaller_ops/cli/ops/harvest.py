"""`ops harvest`: routing cases drafted from real turns."""

import json
import sys
from typing import Annotated

import typer

from shotcaller_ops.cli.ops.access import State, listed, operator


def harvest(
    limit: Annotated[int, typer.Option(min=1, help="The most cases to print, newest first.")] = 500,
    state: State = None,
) -> None:
    """Print draft cases, with personal details masked, from turns that may have been misread."""
    with operator(state) as client:
        cases = listed(client, "admin/harvest", "cases", limit)
    for case in cases:
        print(json.dumps(case, ensure_ascii=False))
    print(
        f"{len(cases)} draft cases. Read each for personal details, and fill in its expect.", file=sys.stderr
    )
