"""Whether a shot's lines can be spoken in its time."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.pace import (
    CHARACTERS_A_SECOND,
    WORDS_A_SECOND,
    in_characters,
    spoken_in,
)
from shotcaller.domain.scripts.timing import windows

Unit = Literal["characters", "words"]

_WELL_FILLED = Fraction(7, 10)


@dataclass(frozen=True, slots=True)
class ShotFit:
    """`filled` is the share of the `window` that the lines take. Shots count from 1."""

    shot: int
    window: float
    count: int
    limit: int
    unit: Unit
    seconds_needed: float
    filled: Fraction

    def worded(self, language: Language) -> str:
        key = f"script.{'overrun' if self.filled > 1 else 'underfilled'}_{self.unit}"
        return say(
            key, language, shot=self.shot, count=self.count, limit=self.limit, needed=self.seconds_needed
        )


@dataclass(frozen=True, slots=True)
class Fit:
    shots: tuple[ShotFit, ...]

    @property
    def issues(self) -> tuple[ShotFit, ...]:
        return tuple(shot for shot in self.shots if shot.filled > 1)

    @property
    def hints(self) -> tuple[ShotFit, ...]:
        """Shots with room for more. A silent one is silent on purpose."""
        return tuple(shot for shot in self.shots if 0 < shot.filled < _WELL_FILLED)


def assess(script: Script, seconds: float | None) -> Fit:
    """Against each shot's share of `seconds`, or without them against its own."""
    shots = enumerate(zip(script.shots, windows(script, seconds), strict=True), 1)
    return Fit(tuple(_fit(number, shot, window) for number, (shot, window) in shots))


def overruns(script: Script) -> tuple[ShotFit, ...]:
    """The shots whose lines take longer than their stated seconds."""
    return tuple(issue for issue in assess(script, None).issues if script.shots[issue.shot - 1].seconds)


def _fit(number: int, shot: Shot, window: float) -> ShotFit:
    needed, room = spoken_in(shot), Fraction(str(window))
    texts = [line.text for line in shot.lines] or [shot.visual]
    unit: Unit = "characters" if any(map(in_characters, texts)) else "words"
    rate = CHARACTERS_A_SECOND if unit == "characters" else WORDS_A_SECOND
    # In mixed speech the count is rounded, but never across the limit.
    limit = int(room * rate)
    count = math.ceil(needed * rate) if needed > room else min(limit, math.ceil(needed * rate))
    return ShotFit(number, window, count, limit, unit, math.ceil(needed * 10) / 10, needed / room)
