"""Following a confirmed task, and saving what it made."""

import json
import os
import time
from pathlib import Path

from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.make.file_names import place_for, served_name, unused
from shotcaller_ops.cli.make.screen import WORKING, Screen
from shotcaller_ops.cli.outputs import VIDEO_SUFFIXES

ENDED = ("succeeded", "failed", "cancelled")

_LONGEST_POLL_SECONDS = 3
# An error that was there at the first look may be from before the settings were put right.
_RECHECK_SECONDS = 8


def deliver(client: Client, screen: Screen, task_id: str, output: Path) -> Json:
    """The part of `make`'s report that concerns the task."""
    try:
        task = _follow(client, screen, task_id)
        replaced = _stamp(output)
        files = _save(client, screen, task, output)
        companions = _save_companions(client, screen, task, files[0], replaced) if files else []
        clips = _save_clips(client, screen, task, output)
    except (KeyboardInterrupt, ApiError):
        screen.tell("delivery.will_resume")
        raise
    for path in (*files, *companions, *clips):
        screen.tell("cli.saved", path=path)
    if "videoUrl" in task and files[0].suffix.lower() not in ("", *VIDEO_SUFFIXES):
        screen.warn(screen.phrase("delivery.is_mp4", path=files[0]))
    for warning in task["warnings"]:
        screen.warn(warning)
    if "error" in task:
        screen.warn(task["error"]["message"])
    last_word = "delivery.uncertain" if task["status"] == "uncertain" else "delivery.will_resume"
    screen.tell("delivery.spent" if task["status"] in ENDED else last_word, **task)
    saved = {"files": files, "companionFiles": companions, "clipFiles": clips}
    names = {kind: list(map(str, paths)) for kind, paths in saved.items()}
    return {"status": task["status"], "taskId": task_id, "task": task, **names}


def _follow(client: Client, screen: Screen, task_id: str) -> Json:
    """The task, once waiting would not help: it has ended, has stalled, or needs its operator."""
    began = time.monotonic()
    with screen.progress() as show:
        while True:
            task, waited = client.call("GET", f"long/status/{task_id}"), time.monotonic() - began
            show(task)
            stalled = task["stalled"] and not task["searching"]
            if task["status"] in ENDED or stalled or (_blocked(task) and waited > _RECHECK_SECONDS):
                return task
            time.sleep(min(0.2 + waited / 50, _LONGEST_POLL_SECONDS))


def _blocked(task: Json) -> bool:
    """Segments that were never tried only wait for those that were."""
    working = (s for s in task["segments"] if s["status"] in WORKING)
    causes = {s.get("error", {}).get("class") for s in working if s["status"] != "pending" or "error" in s}
    return causes == {"permission"}


def _save(client: Client, screen: Screen, task: Json, output: Path) -> list[Path]:
    urls = [task["videoUrl"]] if "videoUrl" in task else task.get("imageUrls", [])
    return [
        _download(client, screen, url, place_for(url, output, number, is_image=task["kind"] == "image"))
        for number, url in enumerate(urls, 1)
    ]


def _save_clips(client: Client, screen: Screen, task: Json, output: Path) -> list[Path]:
    """Those of a video that is paid for and could not be joined. Another attempt may not join it either."""
    urls = [segment.get("videoUrl") for segment in task["segments"]]
    if task["status"] != "failed" or "videoUrl" in task or not all(urls):
        return []
    paths = []
    for number, url in enumerate(urls, 1):
        served = served_name(url)
        beside = unused(output.parent / f"{output.stem}-clip-{number}{served.suffix}")
        paths.append(_download(client, screen, url, output / served.name if output.is_dir() else beside))
    return paths


def _download(client: Client, screen: Screen, url: str, path: Path) -> Path:
    try:
        client.download(url, path)
    except OSError as error:
        message = screen.phrase("cli.not_saved", path=path, cause=error.strerror)
        raise ApiError(0, "NOT_SAVED", message) from error
    return path


def _save_companions(
    client: Client, screen: Screen, task: Json, video: Path, replaced: int | None
) -> list[Path]:
    """The subtitles and the timeline, beside the video. It is saved by now, so failing here only warns.

    They get the video's time stamp. Those that still have the stamp of the video that it `replaced` were
    never edited, and go with it.
    """
    paths = []
    for url in filter(None, map(task.get, ("subtitlesUrl", "timelineUrl"))):
        path = video.with_suffix(served_name(url).suffix)
        path = path if replaced and path != video and _stamp(path) == replaced else unused(path)
        try:
            client.download(url, path)
            if path.suffix == ".otio":
                _point_at(path, served_name(task["videoUrl"]).name, video.name)
            os.utime(path, ns=(time.time_ns(), video.stat().st_mtime_ns))
        except OSError as error:
            screen.warn(screen.phrase("cli.not_saved", path=path, cause=error.strerror))
        else:
            paths.append(path)
    return paths


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None


def _point_at(timeline: Path, served: str, saved: str) -> None:
    """A timeline names its video as the server does."""
    timeline.write_text(timeline.read_text("utf-8").replace(json.dumps(served), json.dumps(saved)), "utf-8")
