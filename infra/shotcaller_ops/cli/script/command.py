"""The arguments of `script check` and `script export`."""

from pathlib import Path
from typing import Annotated

import typer

from shotcaller_ops.cli.options import AsJson

app = typer.Typer(help="Check a script file, or convert it. No server is needed.", no_args_is_help=True)

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="A .txt, .md, .srt, .csv, .tsv, .xlsx, .xls or .ods file, or - for standard input.",
    ),
]


@app.command()
def check(
    file: File,
    seconds: Annotated[
        int | None, typer.Option(min=1, max=86_400, help="The video's length, instead of the script's own.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how a file is read, and whether its lines can be spoken in time. Exits 1 if they cannot."""
    from shotcaller_ops.cli.script.check import check_and_report

    raise typer.Exit(check_and_report(file, seconds, as_json=as_json))


@app.command()
def export(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .xlsx, .csv, .srt or .txt to write.")],
    only: Annotated[int | None, typer.Option(min=1, help="Only this script of the file, from 1.")] = None,
) -> None:
    """Write a file's scripts as a workbook, a CSV, subtitles or text."""
    from shotcaller_ops.cli.script.files import export_file

    export_file(file, output, only)
