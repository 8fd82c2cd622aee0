"""Joining a task's delivered segments into its video. It spends nothing, and the first result stands."""

import logging
import secrets
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from shotcaller.domain.analysis.model import Sentence, Transcript
from shotcaller.domain.encoding import decode
from shotcaller.domain.language import say
from shotcaller.domain.ledger.tasks import Film, StoredFile, Task
from shotcaller.domain.plans import Plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.segments.film import (
    BRIEF_HOLD,
    SUBTITLES,
    TIMELINE,
    Placed,
    placed,
    shortfalls,
)
from shotcaller.domain.segments.subtitles import subtitles_of
from shotcaller.ports.editing import BadFile, Clip
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.files import FileMissing
from shotcaller.ports.media import Unreadable
from shotcaller.ports.timelines import Stretch
from shotcaller.services.generation.worker import Worker
from shotcaller.services.payloads import load_plan
from shotcaller.services.records import existing
from shotcaller.services.tasks import change_task

logger = logging.getLogger(__name__)

# Both must be used up: time passes while a local stack is stopped, and racing workers each count a try.
_TRIES = 4
_TRYING_FOR = timedelta(minutes=15)


def stitch(worker: Worker, task_id: str) -> float | None:
    """Gives the seconds to wait before another try, or None if none is due."""
    task = existing(worker, Task, task_id)
    if not task.awaits_stitching:
        return None
    so_far = task.stitching
    if so_far and so_far.tries >= _TRIES and worker.now() - so_far.since > _TRYING_FOR:
        _ended(worker, task, Problem("task.stitching_given_up", tries=so_far.tries))
        return None
    task = change_task(worker, task_id, lambda books: books.trying_to_stitch(worker.now()))
    if not (task.awaits_stitching and task.stitching):
        return None
    try:
        result: Film | Problem = _film(
            worker, task, load_plan(worker, task.owner, task.run_id, task.plan_hash)
        )
    except Problem:
        result = Problem("task.unstitchable", detail="the stored plan is not the one that was confirmed")
    except FileMissing:
        result = Problem("task.unstitchable", detail="one of its files is no longer stored")
    except Unreadable as error:
        which = f"{error.path.stem}: " if isinstance(error, BadFile) else ""
        result = Problem("task.unstitchable", detail=f"{which}{error}")
    except (Unavailable, OSError):
        logger.exception("The video could not be stitched this time", extra={"task_id": task_id})
        return worker.pause(task.stitching.since)
    _ended(worker, task, result)
    return None


def _ended(worker: Worker, task: Task, result: Film | Problem) -> None:
    if isinstance(result, Problem):
        logger.error("A paid video was not stitched", extra={"task_id": task.id, "detail": str(result)})
    change_task(worker, task.id, lambda books: books.stitched(result, worker.now()))


def _film(worker: Worker, task: Task, plan: Plan) -> Film:
    clips = [placed(plan, segment.index, segment.file) for segment in task.segments if segment.file]
    # Keys of its own, so that a second worker's files never replace those that were published.
    stem = f"results/{task.owner}/{task.id}/film-{secrets.token_hex(4)}"
    video = _joined(worker, plan, clips, f"{stem}.mp4")
    stretches = [
        Stretch(say("segment.name", plan.language, number=number), clip.seconds, clip.planned.prompt)
        for number, clip in enumerate(clips, 1)
    ]
    subtitles, timeline = StoredFile(f"{stem}.srt", SUBTITLES), StoredFile(f"{stem}.otio", TIMELINE)
    worker.files.write(subtitles.key, subtitles_of(plan, clips, _heard(worker, plan)).encode(), SUBTITLES)
    worker.files.write(timeline.key, worker.timelines.write(f"shotcaller-{task.id}.mp4", stretches), TIMELINE)
    return Film(video, subtitles, timeline, shortfalls(plan, clips))


def _heard(worker: Worker, plan: Plan) -> tuple[Sentence, ...]:
    speech = plan.remake.source.speech if plan.remake else None
    return decode(Transcript, worker.files.read(speech.key)).sentences if speech else ()


def _joined(worker: Worker, plan: Plan, clips: list[Placed], key: str) -> StoredFile:
    with TemporaryDirectory() as name:
        folder, sound = Path(name), None
        if plan.remake and plan.remake.source.has_sound:
            worker.files.save(plan.remake.source.file.key, sound := folder / "source")
        film = folder / "film.mp4"
        info = worker.editor.stitch([_fetched(worker, clip, folder) for clip in clips], film, sound=sound)
        worker.files.write(key, film, info.content_type)
    return StoredFile(key, info.content_type, info.seconds)


def _fetched(worker: Worker, clip: Placed, folder: Path) -> Clip:
    path = folder / f"segment-{clip.planned.index + 1}"
    worker.files.save(clip.file.key, path)
    if clip.held and clip.missing > BRIEF_HOLD:
        # Stitching holds a last frame only briefly, and cutting for as long as it is asked.
        worker.editor.cut(path, 0, clip.planned.seconds, longer := path.with_suffix(".mp4"))
        return Clip(longer, clip.seconds)
    return Clip(path, clip.seconds)
