"""A script's spoken lines as SubRip: a cue for each shot in which somebody speaks."""

import math

from shotcaller.domain.language import Language
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.pace import spoken_in
from shotcaller.domain.scripts.timing import UNSTATED_SECONDS
from shotcaller.domain.scripts.words import labelled


def as_srt(script: Script, language: Language) -> str:
    cues: list[str] = []
    start = 0
    for shot in script.shots:
        end = start + round(_seconds(shot) * 1000)
        if rows := [_row(line, language) for line in shot.lines if line.text.strip()]:
            cues.append("\n".join((str(len(cues) + 1), f"{_clock(start)} --> {_clock(end)}", *rows, "")))
        start = end
    return "\n".join(cues)


def _seconds(shot: Shot) -> float:
    return shot.seconds or max(UNSTATED_SECONDS, math.ceil(spoken_in(shot)))


def _row(line: Line, language: Language) -> str:
    """A blank line would end the cue, and an arrow begin another."""
    return " ".join(labelled(line.speaker, line.text, language).split()).replace("-->", "→")


def _clock(milliseconds: int) -> str:
    seconds, minutes = milliseconds // 1000, milliseconds // 60_000
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds % 60:02},{milliseconds % 1000:03}"
