"""The arguments of `route` and `eval`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.routing import evaluate as scoring
from shotcaller_ops.cli.routing.route import route_lines


def route() -> None:
    """Route messages by the rules alone: JSON Lines in, one line out for each. No server is needed."""
    raise typer.Exit(route_lines(sys.stdin, sys.stdout))


def evaluate(
    file: Annotated[Path, typer.Argument(help="Labelled cases, as JSON Lines.")],
    model: Annotated[bool, typer.Option("--model", help="Ask the models where the rules abstain.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score routing on labelled cases. Exits 1 if one is decided wrongly."""
    if not model:
        raise typer.Exit(scoring.evaluate(file, as_json=as_json))
    from shotcaller_ops.cli.routing.model_tiers import all_tiers

    with all_tiers() as decide:
        raise typer.Exit(scoring.evaluate(file, as_json=as_json, decide=decide))
