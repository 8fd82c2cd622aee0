"""Examining one file: measuring it, then describing and transcribing it at once. No ledger is needed."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from shotcaller.domain.analysis.assembly import Heard, Seen, assemble
from shotcaller.domain.analysis.model import MAX_SECONDS, Analysis, Note, Stage
from shotcaller.domain.language import Language
from shotcaller.domain.problems import Problem
from shotcaller.ports.media import Survey, Surveyor, TooLong, Unreadable
from shotcaller.ports.speech import Speech, SpeechFailure

Describe = Callable[[Survey, Language], Awaitable[Seen]]


@dataclass(frozen=True)
class Findings:
    """All that is known of some content. It names no user, so users can share it."""

    __pydantic_config__ = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}  # noqa: RUF012

    survey: Survey
    seen: Seen
    heard: Heard

    @property
    def analysis(self) -> Analysis:
        return assemble(self.survey.info.seconds, self.survey.cuts, self.seen, self.heard)


@dataclass(frozen=True, slots=True)
class Examiner:
    surveyor: Surveyor
    describe: Describe | None
    speech: Speech | None

    async def examine(
        self, path: Path, language: Language, tell: Callable[[Stage], None], earlier: Findings | None = None
    ) -> Findings:
        """Of `earlier`, only what failed is done again. Raises a `Problem` for a file that cannot be used."""
        survey = earlier.survey if earlier else await asyncio.to_thread(self._survey, path)
        hearing = asyncio.create_task(asyncio.to_thread(self._hear, path, survey, earlier))
        if earlier and not earlier.seen.failed:
            seen = earlier.seen
        elif self.describe:
            tell("describing")
            seen = await self.describe(survey, language)
        else:
            seen = Seen(warning=Note("video.no_vision"))
        if self.speech and survey.has_sound and not hearing.done():
            tell("transcribing")
        return Findings(survey, seen, await hearing)

    def _survey(self, path: Path) -> Survey:
        try:
            return self.surveyor.survey(path, MAX_SECONDS)
        except TooLong as error:
            raise Problem("video.too_long", seconds=f"{error.seconds:g}", limit=MAX_SECONDS) from error
        except Unreadable as error:
            raise Problem("video.unreadable", cause=error) from error

    def _hear(self, path: Path, survey: Survey, earlier: Findings | None) -> Heard:
        if earlier and not earlier.heard.failed:
            return earlier.heard
        if not survey.has_sound:
            return Heard("silent")
        if not (self.speech and self.speech.usable):
            why = "video.speech_needs_url" if self.speech else "video.no_speech"
            return Heard("not_configured", warning=Note(why))
        with TemporaryDirectory() as folder:
            sound, seconds = Path(folder) / "sound.wav", survey.info.seconds
            try:
                self.surveyor.extract_sound(path, seconds, sound)
                return Heard("done", self.speech.transcribe(sound, seconds), self.speech.name)
            except (SpeechFailure, Unreadable) as error:
                return Heard("failed", warning=Note("video.speech_failed", {"cause": str(error)}))
