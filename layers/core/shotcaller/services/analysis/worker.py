"""What the analysis function does with one message. Doing it twice does no harm."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from shotcaller.domain.analysis.assembly import VERSION
from shotcaller.domain.analysis.model import Analysis, KeyFrame, Note, Transcript
from shotcaller.domain.encoding import digest, encode
from shotcaller.domain.language import Language
from shotcaller.domain.ledger.analyses import Video
from shotcaller.domain.policy import small_system_text
from shotcaller.domain.problems import Problem
from shotcaller.domain.remakes.model import SourceVideo
from shotcaller.ports.files import FileMissing
from shotcaller.ports.media import Still, Surveyor
from shotcaller.ports.speech import Speech
from shotcaller.services.analysis.examining import Describe, Examiner, Findings
from shotcaller.services.analysis.holding import Hold
from shotcaller.services.analysis.sharing import shared
from shotcaller.services.digests import file_digest
from shotcaller.services.models.slots import ChatDeps, Seat
from shotcaller.services.payloads import stash
from shotcaller.services.uploads import frozen, upload_key

_WRITERS = 4


@dataclass(frozen=True, kw_only=True)
class Analyst(ChatDeps):
    surveyor: Surveyor
    speech: Speech | None

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.chat or {}).get("analyzer", ())


def analyse(deps: Analyst, asset_id: str, language: Language) -> None:
    hold = Hold(deps, asset_id, language)
    if (video := hold.claim()) is None:
        return
    try:
        with hold.kept(), TemporaryDirectory() as folder:
            source, analysis = _work(deps, hold, video, Path(folder) / "video")
            result = stash(deps, video.owner, analysis)
        hold.end(lambda job: job.done(result, deps.now(), passing=not analysis.complete), source)
    except Problem as problem:
        # An upload that is missing may still be on its way.
        why, passing = Note.of(problem), problem.status == 404
        hold.end(lambda job: job.refused(why, deps.now(), passing=passing))
    except Exception:
        hold.release()
        raise


def _work(deps: Analyst, hold: Hold, video: Video, path: Path) -> tuple[SourceVideo, Analysis]:
    """All is read from one copy, since an upload can be overwritten."""
    try:
        deps.files.save(video.source.file.key if video.source else upload_key(video.owner, video.id), path)
    except FileMissing as error:
        raise Problem("video.missing") from error
    examiner = Examiner(deps.surveyor, _describer(deps) if deps.seats else None, deps.speech)

    def examine(earlier: Findings | None) -> Findings:
        return asyncio.run(examiner.examine(path, hold.language, hold.tell, earlier))

    study_id = _study_id(deps, file_digest(path), hold.language)
    findings = shared(deps, hold, study_id, video.jobs[hold.language], examine)
    info = findings.survey.info
    file = video.source.file if video.source else frozen(deps, video.owner, path, info.content_type)
    with ThreadPoolExecutor(_WRITERS) as writers:
        keep = partial(_keep, deps, f"documents/{video.owner}/frames/{file.sha256}")
        frames = tuple(writers.map(keep, findings.survey.stills))
    analysis = replace(findings.analysis, frames=frames)
    said = encode(Transcript(analysis.sentences)).encode()
    speech = frozen(deps, video.owner, said, "application/json") if analysis.sentences else None
    return SourceVideo(
        file, info.seconds, info.width, info.height, findings.survey.has_sound, speech
    ), analysis


def _describer(deps: Analyst) -> Describe:
    # Imported late: it is a third of a cold start, and a stack with no model never needs it.
    from shotcaller.services.analysis.describing import describe

    return partial(describe, deps)


def _study_id(deps: Analyst, sha256: str, language: Language) -> str:
    models = [seat.source.id for seat in deps.seats]
    speech = deps.speech and (deps.speech.name, deps.speech.usable)
    return digest(sha256, VERSION, small_system_text("vision"), models, speech, language)


def _keep(deps: Analyst, folder: str, still: Still) -> KeyFrame:
    key = f"{folder}/{round(still.time * 1000)}.jpg"
    deps.files.write(key, still.jpeg, "image/jpeg")
    return KeyFrame(still.time, key)
