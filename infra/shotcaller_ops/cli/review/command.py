"""The arguments of `review`, its files and its server."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.language import Language, detect_language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import parse_script
from shotcaller.services.review.documents import read_document
from shotcaller_ops.cli.client import Client
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.review.session import Session
from shotcaller_ops.cli.script.files import (
    check_export,
    export_to,
    names_a_file,
    read_bytes,
    read_path,
    refusal,
)
from shotcaller_ops.cli.servers import own_stack, remote_client
from shotcaller_ops.cli.terminal import Terminal
from shotcaller_ops.errors import BadInput


def review(
    request: Annotated[str, typer.Argument(help="What to find out or improve, or a script file.")] = "",
    script: Annotated[Path | None, typer.Option(help="The script, as text or a spreadsheet.")] = None,
    conversation: Annotated[str, typer.Option(help="A conversation's id, instead of a file.")] = "",
    document: Annotated[list[Path] | None, typer.Option(help="A product document. May be repeated.")] = None,
    where: Annotated[str, typer.Option(help="Where to look, such as 'shots 1-2'.")] = "",
    goal: Annotated[str, typer.Option(help="What the review is for.")] = "",
    acceptance: Annotated[str, typer.Option(help="What counts as done.")] = "",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the proposal without asking.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the accepted script.")] = None,
    state: Annotated[Path | None, typer.Option(help="Keep the local stack's state here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Review a script or a failed run, with evidence. It spends no credits, and asks before it changes."""
    if not script and not conversation and names_a_file(request):
        script, request = Path(request), ""
    reading = read_path(str(script)) if script else None
    language = detect_language(request or goal, reading.language if reading else "en")
    terminal = Terminal(language)
    if bool(script) == bool(conversation):
        raise BadInput(terminal.phrase("review.cli_one_subject"))
    if reading and len(reading.variants) > 1:
        raise BadInput(terminal.phrase("review.cli_several", path=script, count=len(reading.variants)))
    if output:
        check_export(output, filter(None, (script, *(document or ()))), language)
    for warning in (*(reading.warnings(language) if reading else ()), *_warnings(document or [], language)):
        terminal.warn(warning)
    body = {
        "request": request.strip() or goal or say("review.cli_request", language),
        "conversationId": conversation or None,
        "script": render_script(reading.variants[0].script, reading.language) if reading else None,
        "brief": {"where": where, "goal": goal, "acceptance": acceptance},
    }

    with _server(state, terminal) as client:
        report = Session(client, terminal, yes=yes, quiet=as_json).run(body, document or [])
    if report["outcome"] == "accepted" and output:
        accepted = Variant(parse_script(report["proposal"]["script"]["text"]))
        for warning in export_to(output, [accepted], reading.language if reading else language):
            terminal.warn(warning)
        terminal.tell("cli.saved", path=output)
    elif report["outcome"] == "accepted" and script:
        terminal.tell("review.cli_not_saved")
    if as_json:
        print_json(report)
    raise typer.Exit(0 if report["outcome"] in ("accepted", "reported") else 2 if "question" in report else 1)


def _warnings(documents: list[Path], language: Language) -> Iterator[str]:
    """Each is read here first, so that a bad one is refused before a stack has started."""
    for path in documents:
        try:
            _, warnings = read_document(SheetFiles(), path.name, read_bytes(str(path), language), language)
        except Problem as problem:
            raise refusal(path, problem, language) from None
        yield from (f"{path}: {warning}" for warning in warnings)


@contextmanager
def _server(state: Path | None, terminal: Terminal) -> Iterator[Client]:
    """A stack of its own starts empty, so that another product's documents are no evidence."""
    if remote := remote_client(terminal.language):
        yield remote
        return
    with (
        TemporaryDirectory(prefix="shotcaller-review-") as empty,
        own_stack(state or Path(empty), terminal) as stack,
    ):
        yield Client(stack.url, stack.api_key, terminal.language)
