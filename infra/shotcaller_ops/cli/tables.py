"""Tables for an operator."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.console import Console
from rich.table import Table

from shotcaller_ops.cli.printing import one_line


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A row is never wrapped or cut, so that its ids can be copied."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(
            heading, justify="right" if any(isinstance(row[column], int) for row in rows) else "left"
        )
    for row in rows:
        table.add_row(*(one_line(cell) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False, width=10_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def moment(time: str | None) -> str:
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M:%S}" if time else ""
