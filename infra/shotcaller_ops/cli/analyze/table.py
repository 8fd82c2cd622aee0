"""A video's analysis, as a table for a terminal."""

import sys

from rich import box
from rich.console import Console
from rich.table import Table

from shotcaller.domain.analysis.model import Analysis, as_script
from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.canonical import render_line
from shotcaller_ops.cli.printing import printable


def show_analysis(analysis: Analysis, language: Language) -> None:
    rows = [
        (
            str(number),
            f"{shot.start:.2f}",
            f"{shot.duration:.2f}",
            "\n".join(filter(None, (shot.title, shot.description))),
            "\n".join(render_line(line, language) for line in shot.lines),
        )
        for number, shot in enumerate(analysis.shots, 1)
    ]
    columns = [
        column
        for column in zip(say("video.columns", language).split("|"), *rows, strict=True)
        if any(column[1:])
    ]
    table = Table(*(column[0] for column in columns), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in zip(*(column[1:] for column in columns), strict=True):
        table.add_row(*map(printable, row))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(
        say(
            "video.summary",
            language,
            seconds=f"{analysis.duration:g}",
            shots=len(rows),
            cuts=len(analysis.cuts),
        )
    )
    if notes := as_script(analysis, language).notes:
        console.print(printable(notes))
    console.print(table)
    for warning in analysis.warnings:
        print(printable(warning.worded(language)), file=sys.stderr)
