"""Seeing a purchase through: its task, and further attempts that buy only what is missing."""

from pathlib import Path

from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.make.delivery import ENDED, deliver
from shotcaller_ops.cli.make.screen import Screen, delivered

PLAN_STALE = "PLAN_STALE"


def see_through(client: Client, screen: Screen, task_id: str, output: Path, *, yes: bool) -> Json:
    """The last attempt's report. `--yes` agreed to one attempt, so only a person asks for another."""
    while True:
        report = deliver(client, screen, task_id, output)
        task = report["task"]
        if partly_made(task):
            tell_what_is_made(screen, task)
        may_pass = (
            task["status"] == "failed" and task["error"]["class"] == "temporary" and not report["files"]
        )
        if yes or not (may_pass or partly_made(task)) or not asks_another(screen, task):
            break
        task_id = next_attempt(client, task)
    if partly_made(task):
        screen.tell("delivery.run_again")
    return report


def is_over(task: Json) -> bool:
    """Whether a later run has nothing to add, once the task's files are saved."""
    return task["status"] in ENDED and not partly_made(task)


def partly_made(task: Json) -> bool:
    """It ended with segments that are paid for, and no video."""
    no_video = task["kind"] == "video" and "videoUrl" not in task
    return task["status"] in ENDED and no_video and delivered(task) > 0


def tell_what_is_made(screen: Screen, task: Json) -> None:
    screen.tell("delivery.next_attempt", made=delivered(task), count=len(task["segments"]), **task)


def asks_another(screen: Screen, task: Json) -> bool:
    return screen.agrees("delivery.ask_retry", credits=task["creditsToRetry"])


def next_attempt(client: Client, task: Json) -> str:
    return str(client.confirm(task, task["attempt"] + 1)["taskId"])


def other_plan(screen: Screen) -> ApiError:
    """As the server refuses a stale plan. It would sell this one, which was never shown here."""
    return ApiError(409, PLAN_STALE, screen.phrase("delivery.other_plan"))
