"""The arguments of `make`, its server and its exit status."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from shotcaller.domain.encoding import digest
from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.make.lock import only_maker_of
from shotcaller_ops.cli.make.receipts import Receipts
from shotcaller_ops.cli.make.screen import Screen
from shotcaller_ops.cli.make.session import Session
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json, printable
from shotcaller_ops.cli.script.files import names_a_file
from shotcaller_ops.cli.servers import own_stack, remote_client, usual_state
from shotcaller_ops.errors import BadInput
from shotcaller_ops.local.stack import RECEIPTS, refuse_other_files


def _output_at(typed: str) -> Path:
    """A last slash asks for a folder, which `Path` would forget."""
    if typed.endswith(os.sep):
        try:
            Path(typed).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise typer.BadParameter(f"the folder {typed} cannot be made: {error.strerror}") from error
    return Path(typed)


def make(
    message: Annotated[
        str, typer.Argument(help="What to make, in Chinese or English, or a script file.")
    ] = "",
    image: Annotated[list[Path] | None, typer.Option(help="A reference image. May be repeated.")] = None,
    video: Annotated[Path | None, typer.Option(help="A source video, to remake or to analyse.")] = None,
    script: Annotated[
        Path | None, typer.Option(help="Your own script, or up to ten, as text or a spreadsheet.")
    ] = None,
    skill: Annotated[list[str] | None, typer.Option(help="A skill's id. May be repeated.")] = None,
    category: Annotated[
        str | None, typer.Option(help="A category's id, or none.", show_default="detected")
    ] = None,
    seconds: Annotated[int | None, typer.Option(min=1, help="The length, instead of the message's.")] = None,
    ratio: Annotated[
        str | None, typer.Option(help="The shape, such as 9:16, instead of the message's.")
    ] = None,
    chain: Annotated[
        bool, typer.Option("--chain", help="Start each segment from the last one's end.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Confirm the plan without asking.")] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            parser=_output_at,
            metavar="PATH",
            help="The file to write, or a folder. Further ones are numbered.",
        ),
    ] = None,
    top_up: Annotated[
        int, typer.Option(min=0, help="Add this many credits to the local stack's user first.")
    ] = 0,
    state: Annotated[
        Path | None,
        typer.Option(
            help="Where the local stack and the receipts are kept.", show_default="your data folder"
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Plan a video or images, show the price, and make them once you agree."""
    if not script and names_a_file(message):
        script, message = Path(message), ""
    wish = Wish(
        message, tuple(image or ()), seconds, ratio, output, video, tuple(skill or ()), category, chain
    )
    wish = wish.with_script(script) if script else wish
    wish.check()
    screen = Screen(wish.language)
    for warning in wish.warnings:
        screen.warn(warning)
    folder = state or usual_state("make")
    if not (remote := remote_client(screen.language)):
        refuse_other_files(folder)
    with (
        only_maker_of(wish, folder / RECEIPTS),
        _server(remote, folder, screen, top_up) as (client, receipts),
    ):
        report = Session(client, screen, receipts, wish, yes).run()

    if as_json:
        print_json({"output": next(iter(report.get("files", ())), None), **report})
    elif not sys.stdout.isatty():
        _print_result(report)
    raise typer.Exit(_exit_status(report, wish, screen))


@contextmanager
def _server(
    remote: Client | None, state: Path, screen: Screen, top_up: int
) -> Iterator[tuple[Client, Receipts]]:
    if remote:
        if top_up:
            raise BadInput(screen.phrase("make.top_up_remote"))
        # A key belongs to one user of one server, wherever that server listens today.
        yield remote, Receipts(state / RECEIPTS / digest(remote.api_key)[:16])
        return
    with own_stack(state, screen) as stack:
        client = Client(stack.url, stack.api_key, screen.language)
        if top_up:
            path = f"admin/users/{client.call('GET', 'account')['userId']}/credits"
            grant = {"grantId": f"top-up-{secrets.token_hex(8)}", "gift": top_up}
            Client(stack.url, stack.operator_key, screen.language).call("POST", path, grant)
        try:
            yield client, Receipts(state / RECEIPTS)
        except ApiError as error:
            if error.status == 402:
                advice = screen.phrase("make.top_up")
                raise ApiError(402, error.code, f"{error} {advice}") from error
            stack.check()
            raise


def _print_result(report: Json) -> None:
    """For a pipe or a file. A terminal has shown it already."""
    texts = [script["text"] for script in report.get("scripts", ())] or [report.get("reply", "")]
    for line in texts if report["status"] == "no_plan" else report.get("files", ()):
        print(printable(line))


def _exit_status(report: Json, wish: Wish, screen: Screen) -> int:
    """Without a plan, a script or an answer is a success only where no file was asked for."""
    if report["status"] != "no_plan":
        return 0 if report["status"] == "succeeded" else 1
    if report.get("error", {}).get("class") == "user_fixable":
        return 2
    if wish.output or report["understanding"]["taskType"] in ("execution_video", "execution_image"):
        screen.tell("make.nothing_made")
        return 1
    return 1 if report["degraded"] or "clarification" in report or "error" in report else 0
