"""One analysis from what was measured, what was seen and what was heard."""

from dataclasses import dataclass

from shotcaller.domain.analysis.model import Analysis, Note, Sentence, Transcription
from shotcaller.domain.analysis.shots import MOST_SHOTS, fitted, measured, scaled
from shotcaller.domain.analysis.speech import named, with_speakers, with_speech
from shotcaller.domain.analysis.vision import Description

# Raise it with any change to what is measured, asked or read: it is part of the cache's key.
VERSION = 2
MOST_CHARACTERS = 8


@dataclass(frozen=True, slots=True)
class Seen:
    description: Description | None = None
    failed: bool = False
    warning: Note | None = None


@dataclass(frozen=True, slots=True)
class Heard:
    status: Transcription
    sentences: tuple[Sentence, ...] = ()
    method: str = "none"
    warning: Note | None = None

    @property
    def failed(self) -> bool:
        return self.status == "failed"


def assemble(seconds: float, cuts: tuple[float, ...], seen: Seen, heard: Heard) -> Analysis:
    told = seen.description or Description("", (), ())
    cast = told.characters[:MOST_CHARACTERS]
    timed = scaled(told.shots, cuts, seconds) if told.shots else measured(cuts, seconds)
    sentences = named(heard.sentences, timed, cast)
    shots, crowded = fitted(timed, cuts)
    warnings = [seen.warning, heard.warning]
    if crowded:
        warnings.append(Note("video.many_shots", {"limit": str(MOST_SHOTS)}))
    if cast != told.characters:
        counts = {"count": str(len(told.characters)), "limit": str(MOST_CHARACTERS)}
        warnings.append(Note("video.many_characters", counts))
    return Analysis(
        duration=seconds,
        shots=tuple(map(with_speakers, with_speech(shots, sentences) if sentences else shots)),
        cuts=cuts,
        style_summary=told.style_summary,
        characters=cast,
        sentences=sentences,
        method="vision" if told.shots else "measured",
        vision_failed=seen.failed,
        transcription=heard.status,
        transcript_method=heard.method,
        warnings=tuple(filter(None, warnings)),
    )
