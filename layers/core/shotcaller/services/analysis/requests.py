"""Asking for a video's analysis, and seeing how far it has come. The video itself is never loaded."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from shotcaller.domain.analysis.model import Analysis, Stage
from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.analyses import Job, Video
from shotcaller.domain.problems import Problem
from shotcaller.domain.remakes.model import SourceVideo
from shotcaller.ports.queue import Queue
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import owned, transact

_FRESH = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Working:
    stage: Stage

    def worded(self, language: Language) -> str:
        return say(f"video.{self.stage}", language)


@dataclass(frozen=True, slots=True)
class Ready:
    source: SourceVideo
    analysis: Analysis


@dataclass(frozen=True, slots=True)
class Refused:
    problem: Problem


Progress = Working | Ready | Refused


def watch(
    deps: Deps,
    queue: Queue,
    user_id: str,
    asset_id: str,
    language: Language,
    *,
    since: datetime | None = None,
) -> Progress:
    """Call it until it is not `Working`. Raises a 404 `Problem` for a video that the user does not have.

    `since` is when the caller began to wait. What failed before then is tried again.
    """

    def attempt() -> Video:
        video = owned(deps, Video, asset_id, user_id)
        job = _next(video.jobs.get(language), deps.now(), since)
        if job is None:
            return video
        video = video.with_job(language, job)
        deps.ledger.commit(video)
        if not job.ended_at:
            queue.send({"assetId": asset_id, "language": language})
        return video

    video = transact(attempt)
    progress = _progress(deps, video, video.jobs[language])
    if isinstance(progress, Refused) and progress.problem.status == 404:
        raise progress.problem
    return progress


def look(deps: Deps, user_id: str, asset_id: str) -> tuple[Progress, Language] | None:
    """The latest analysis that was asked for, if one was. Nothing is started."""
    video = owned(deps, Video, asset_id, user_id)
    if not video.jobs:
        return None
    language, job = max(video.jobs.items(), key=lambda item: item[1].asked_at)
    if not job.ended_at and (why := job.hopeless(deps.now())):
        return Refused(why.problem()), language
    return _progress(deps, video, job), language


def _next(job: Job | None, now: datetime, since: datetime | None) -> Job | None:
    """What the job must become, if anything."""
    if job is None:
        return Job.asked(now)
    if job.ended_at:
        return Job.asked(now) if job.passing and job.ended_at < (since or now - _FRESH) else None
    if why := job.hopeless(now):
        abandoned = since is not None and since > job.deadline
        return Job.asked(now) if abandoned else job.refused(why, now, passing=True)
    return job.resent(now) if now >= job.due else None


def _progress(deps: Deps, video: Video, job: Job) -> Progress:
    if job.refusal:
        return Refused(job.refusal.problem())
    if job.result and video.source:
        return Ready(video.source, fetch(deps, Analysis, job.result))
    return Working(job.stage)
