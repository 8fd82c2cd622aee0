"""`ops uncertain`: orders whose answer was lost."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, listed, operator, path_part
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import one_line, print_json
from shotcaller_ops.cli.tables import moment
from shotcaller_ops.errors import BadInput

app = typer.Typer(help="Orders whose answer was lost.", no_args_is_help=True)

_FINDINGS = {
    "not_looked": "not looked for yet",
    "found": "found",
    "nothing": "the provider lists no such task, which proves nothing",
    "unproven": "one task fits, but does not show who sent it",
    "several": "several tasks fit",
    "contested": "one task fits, and fits another lost order too",
    "no_answer": "the provider's list could not be read whole",
    "no_list": "the provider has no list that could hold it",
}


@app.command("list")
def list_uncertain(
    resolved: Annotated[bool, typer.Option("--resolved", help="Those already settled, and by whom.")] = False,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """List the segments that hold credits for an order whose fate is unknown, oldest first."""
    with operator(state) as client:
        path = "admin/uncertain/resolved" if resolved else "admin/uncertain"
        segments = listed(client, path, "segments")
    if as_json:
        print_json({"segments": segments})
    elif segments:
        print("\n\n".join(map(_described, segments)))
    else:
        print(f"No segment {'was resolved' if resolved else 'is uncertain'}.", file=sys.stderr)


@app.command()
def resolve(
    task_id: Annotated[str, typer.Argument(metavar="TASK")],
    segment: Annotated[int | None, typer.Option(min=0, help="Its index, if the task has several.")] = None,
    provider_id: Annotated[str | None, typer.Option(help="Attach this task of the provider's.")] = None,
    release: Annotated[bool, typer.Option("--release", help="Return the credits instead.")] = False,
    note: Annotated[str, typer.Option(help="Why, for the record.")] = "",
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """Attach the provider's task to an uncertain segment, or return its credits."""
    if release == bool(provider_id):
        raise BadInput("Give either --provider-id ID or --release.")
    with operator(state) as client:
        if segment is None:
            paths = ("admin/uncertain", "admin/uncertain/resolved")
            segment = _only_segment(task_id, (listed(client, path, "segments") for path in paths))
        path = f"admin/uncertain/{path_part(task_id)}/segments/{segment}/resolve"
        after = client.call("POST", path, {"providerId": provider_id, "release": release, "note": note})
    print_json(after) if as_json else print(_described(after))


def _only_segment(task_id: str, lists: Iterable[Iterable[Json]]) -> int:
    for segments in lists:
        indexes = sorted(one["index"] for one in segments if one["taskId"] == task_id)
        if indexes[1:]:
            raise BadInput(f"Choose one of its segments with --segment: {', '.join(map(str, indexes))}.")
        if indexes:
            return int(indexes[0])
    raise BadInput(f"{task_id!r} is no task with an uncertain segment. See `shotcaller ops uncertain list`.")


def _described(lost: Json) -> str:
    lines = ["{taskId} segment {index}: {status}, {credits} credits, user {userId}".format(**lost)]
    if order := lost.get("order"):
        shape = "{model}, {seconds} s, {ratio}, {resolution}, end user {endUser}".format(**order)
        lines.append(f"sent {moment(lost.get('sentAt', lost['since']))} UTC to {lost['provider']}: {shape}")
    if lost["status"] == "uncertain":
        lines.append(_FINDINGS[lost["finding"]])
        for one in lost["candidates"]:
            made = lost["madeAt"].get(one)
            lines.append(f"candidate {one}" + (f", made {moment(made)} UTC" if made else ""))
    for one in lost["resolutions"]:
        what = f"attached {one['providerId']}" if "providerId" in one else "released"
        note = f": {one['note']}" if one["note"] else ""
        lines.append(
            f"{moment(one['at'])} UTC {what} by {one['by']} {one.get('operator', '')}".rstrip() + note
        )
    return "\n  ".join(map(one_line, lines))
