"""`ops dlq`: messages that their function could not deal with."""

import re
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, operator
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import one_line, print_json
from shotcaller_ops.errors import BadInput

app = typer.Typer(help="List, show, replay and discard dead letters.", no_args_is_help=True)

_PATH = "admin/dead-letters"

Queue = Annotated[str | None, typer.Option(help="A queue's name, such as batch or analysis.")]
Batch = Annotated[str | None, typer.Option(help="A batch's id.")]
MessageId = Annotated[str, typer.Argument(help="A message's id, as list prints it.")]


@app.command("list")
def list_letters(
    queue: Queue = None, batch: Batch = None, state: State = None, as_json: AsJson = False
) -> None:
    """Print each dead letter with its cause. Listing changes nothing."""
    query = urlencode({name: value for name, value in (("queue", queue), ("batchId", batch)) if value})
    found = _call(state, "GET", f"{_PATH}?{query}")
    held = ", ".join(f"{name} {count}" for name, count in found["queues"].items())
    _report(found, f"{len(found['letters'])} listed. Dead letters by queue: {held}.", as_json=as_json)


@app.command()
def show(message: MessageId, state: State = None, as_json: AsJson = False) -> None:
    """Print one dead letter, with its body."""
    letter = _call(state, "GET", _path_of(message))
    lines = (f"{name}: {one_line(value)}" for name, value in letter.items() if value is not None)
    print_json(letter) if as_json else print("\n".join(lines))


@app.command()
def replay(
    queue: Queue = None,
    batch: Batch = None,
    message: Annotated[str | None, typer.Option(help="One message's id.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be replayed.")] = False,
    rate: Annotated[float, typer.Option(min=0.01, max=1000, help="Messages a second.")] = 0.4,
    state: State = None,
    as_json: AsJson = False,
) -> None:
    """Send dead letters back to their queues. Replaying twice buys nothing twice."""
    if not (queue or batch or message):
        raise BadInput("Say which to replay, with --queue, --batch or --message.")
    body = {"queue": queue, "batchId": batch, "messageId": message, "dryRun": dry_run, "rate": rate}
    done = _call(state, "POST", f"{_PATH}/replay", body)
    _report(
        done, f"{len(done['letters'])} {'would be replayed' if dry_run else 'replayed'}.", as_json=as_json
    )


@app.command()
def discard(message: MessageId, state: State = None) -> None:
    """Delete a dead letter that no replay can mend."""
    print(_line(_call(state, "DELETE", _path_of(message))))
    print("1 discarded.", file=sys.stderr)


def _path_of(message: str) -> str:
    if not re.fullmatch(r"[\w-]+", message):
        raise BadInput(f"{message[:80]!r} is not a message's id.")
    return f"{_PATH}/{message}"


def _call(state: Path | None, method: str, path: str, body: Json | None = None) -> Json:
    with operator(state) as client:
        return client.call(method, path, body)


def _report(found: Json, summary: str, *, as_json: bool) -> None:
    if as_json:
        print_json(found)
    else:
        sys.stdout.writelines(f"{_line(letter)}\n" for letter in found["letters"])
    more = f" {found['unread']} more were past what one request takes on." if found["unread"] else ""
    print(summary + more, file=sys.stderr)


def _line(letter: Json) -> str:
    names = ("messageId", "queue", "sentAt", "batchId", "taskId", "cause")
    return "\t".join(one_line(letter.get(name, "-")) for name in names)
