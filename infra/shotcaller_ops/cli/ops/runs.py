"""`ops runs`."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated

import typer

from shotcaller_ops.cli.client import Json
from shotcaller_ops.cli.ops.access import State, UserId, listed, operator, path_part, user_path
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import moment, print_table

app = typer.Typer(help="Read any user's runs.", no_args_is_help=True)

_CREDITS = ("held", "spent", "returned")
_HEADINGS = ("At", "Step", "Status", "Took", "Tokens in", "Out", "Held", "Spent", "Returned", "Notes")


@app.command("list")
def list_runs(
    user_id: UserId,
    limit: Annotated[int, typer.Option(min=1, help="The most runs to print.")] = 20,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """A user's runs, newest first."""
    with operator(state) as client:
        runs = listed(client, user_path(user_id, "runs"), "runs", limit)
    rows = [(run["agentRunId"], run["status"], moment(run["createdAt"])) for run in runs]
    print_json({"runs": runs}) if as_json else print_table(("Run", "Status", "Began (UTC)"), rows)


@app.command()
def show(
    run_id: Annotated[str, typer.Argument(help="An agentRunId.")],
    events: Annotated[bool, typer.Option("--events", help="Also list every event that is kept.")] = False,
    as_json: AsJson = False,
    state: State = None,
) -> None:
    """A run as a timeline, with each step's credits and model tokens."""
    with operator(state) as client:
        run = client.call("GET", f"admin/runs/{path_part(run_id)}")
    if as_json:
        print_json(run)
        return
    print(f"{run['agentRunId']} of {run['userId']}: {run['status']}, begun {moment(run['createdAt'])} UTC\n")
    total = [
        "",
        "Total",
        "",
        "",
        run["inputTokens"],
        run["outputTokens"],
        *map(run["credits"].get, _CREDITS),
        "",
    ]
    print_table(_HEADINGS, [*(row for step in run["steps"] for row in _rows(run, step)), total])
    if events:
        print()
        print_table(("#", "At", "Event", "Changes"), [_event_row(run, event) for event in run["events"]])


def _rows(run: Json, step: Json) -> Iterator[list[object]]:
    usage, blank = step.get("usage", {}), [""] * 6
    yield [
        _at(run, step["startedAt"]),
        f"{step['id']} {step['kind']}",
        step["status"],
        _span(step["startedAt"], step["finishedAt"]) if step["finishedAt"] else "",
        usage.get("inputTokens", ""),
        usage.get("outputTokens", ""),
        *(step["credits"][name] or "" for name in _CREDITS),
        _notes(usage.get("model"), step),
    ]
    for task in step["tasks"]:
        about = f"{task['taskId']} at {task['provider']}"
        yield [_at(run, task["createdAt"]), f"· attempt {task['attempt']}", task["status"], *blank, about]
        for one in task["segments"]:
            about = _notes(f"{one['credits']} credits {one.get('providerId', '')}", one)
            yield [_at(run, one["since"]), f"·· segment {one['index'] + 1}", one["status"], *blank, about]


def _event_row(run: Json, event: Json) -> list[object]:
    changes = " ".join(f"{name}={value}" for name, value in event["data"].items())
    return [event["seq"], _at(run, event["at"]), event["type"], changes]


def _notes(about: str | None, part: Json) -> str:
    return f"{about or ''} {part.get('error', {}).get('code', '')}"


def _at(run: Json, time: str) -> str:
    return f"+{_span(run['createdAt'], time)}"


def _span(start: str, end: str) -> str:
    return f"{(datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds():.1f} s"
