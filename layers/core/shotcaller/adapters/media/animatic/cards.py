"""What each card says, and for how many frames."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from shotcaller.adapters.media.animatic.lettering import printable
from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.scripts.timing import retimed

FPS = 24


@dataclass(frozen=True, slots=True)
class Card:
    """Its text is printable. `number` is 0 on the card that stands for a whole prompt.

    `frames` count from the start of the clip, which is `offset` frames into its video.
    """

    number: int
    shot: Shot
    frames: range
    notes: str = ""
    offset: int = 0


def script_cards(prompt: str, seconds: int, language: Language, first: int = 1) -> list[Card]:
    script, frames = parse_script(prompt), range(seconds * FPS)
    if not 0 < len(script.shots) <= len(frames):
        return [prompt_card(prompt, frames, language)]
    spans = divide(frames, _lengths(script, seconds))
    cards = [
        Card(number, _printable(shot, say("animatic.shot", language, number=number)), span)
        for number, (shot, span) in enumerate(zip(script.shots, spans, strict=True), first)
    ]
    return [replace(cards[0], notes=printable(script.notes)), *cards[1:]]


def prompt_card(prompt: str, frames: range, language: Language) -> Card:
    return Card(0, Shot(say("animatic.prompt", language), visual=printable(prompt)), frames)


def divide(frames: range, weights: Sequence[float]) -> list[range]:
    """Consecutive spans in proportion to the weights, of a frame at least, that leave no frame out."""
    whole, cuts = sum(weights), [frames.start]
    for done, reached in enumerate(accumulate(weights), 1):
        ideal = frames.start + round(len(frames) * reached / whole)
        cuts.append(min(max(ideal, cuts[-1] + 1), frames.stop - (len(weights) - done)))
    return [range(start, stop) for start, stop in pairwise(cuts)]


def _lengths(script: Script, seconds: int) -> list[float]:
    if script.seconds != seconds:
        with suppress(Problem):  # More shots than seconds: a preview can still show them, briefly.
            script = retimed(script, seconds)
    return [shot.seconds or 1 for shot in script.shots]


def _printable(shot: Shot, untitled: str) -> Shot:
    lines = (Line(printable(line.speaker), printable(line.text)) for line in shot.lines)
    return Shot(
        title=printable(shot.title) or untitled,
        visual=printable(shot.visual),
        lines=tuple(line for line in lines if line.text),
        fields=tuple(Field(printable(field.label), printable(field.text)) for field in shot.fields),
    )
