"""One study of each content, whoever asks: a cache of findings, and a lock while they are being made."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from shotcaller.domain.encoding import decode, encode
from shotcaller.domain.ledger.analyses import CACHE_TIME, Job, Study, Video
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.files import FileMissing
from shotcaller.ports.ledger import Conflict
from shotcaller.services.analysis.examining import Findings
from shotcaller.services.analysis.holding import Hold
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing, transact

_POLL_SECONDS = 0.2


def shared(
    deps: Deps, hold: Hold, study_id: str, job: Job, examine: Callable[[Findings | None], Findings]
) -> Findings:
    """Findings in which a call failed serve only those who had asked by then. Later ones call again."""
    while deps.now() < job.deadline:
        study = deps.ledger.get(Study, study_id) or Study(id=study_id)
        if other := _in_hand(deps, hold, study):
            hold.tell(other.stage)
            time.sleep(_POLL_SECONDS)
            continue
        known = _stored(deps, study)
        if known and (known.analysis.complete or _ended_since(study, job.asked_at)):
            return known
        try:
            deps.ledger.commit(replace(study, video_id=hold.video_id, worker=hold.worker))
        except Conflict:
            continue
        findings = examine(known)
        _store(deps, study_id, findings)
        return findings
    raise Unavailable("another worker's study did not end in time")


def _in_hand(deps: Deps, hold: Hold, study: Study) -> Job | None:
    """The job of the worker that has the study, while that worker lives."""
    video = deps.ledger.get(Video, study.video_id) if study.worker else None
    job = video.jobs.get(hold.language) if video else None
    return job if job and job.worker == study.worker and job.held(deps.now()) else None


def _ended_since(study: Study, moment: datetime) -> bool:
    return study.ended_at is not None and study.ended_at >= moment


def _stored(deps: Deps, study: Study) -> Findings | None:
    try:
        fresh = _ended_since(study, deps.now() - CACHE_TIME)
        return decode(Findings, deps.files.read(_key(study.id))) if fresh else None
    except FileMissing:
        return None


def _store(deps: Deps, study_id: str, findings: Findings) -> None:
    def attempt() -> None:
        study = existing(deps, Study, study_id)
        deps.ledger.commit(Study(id=study_id, version=study.version, ended_at=deps.now()))

    deps.files.write(_key(study_id), encode(findings).encode(), "application/json")
    transact(attempt)


def _key(study_id: str) -> str:
    return f"studies/{study_id}.json"
