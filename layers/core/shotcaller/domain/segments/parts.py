"""A timed script, divided among segments."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise

from shotcaller.domain.catalogue import Model
from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.phrasing import share_lines
from shotcaller.domain.segments.cuts import SECOND, best_cuts

_OPENING_QUOTES = "\"“「『'‘"


@dataclass(frozen=True, slots=True)
class Part:
    """What the result shows for `seconds`, from `start` on."""

    start: float
    seconds: float
    script: Script


def parts_of(script: Script, seconds: float, model: Model, language: Language) -> list[Part]:
    """The script's shots, if it has any, must fill `seconds` to the millisecond."""
    lengths = [round((shot.seconds or 0) * SECOND) for shot in script.shots] or [round(seconds * SECOND)]
    cuts = best_cuts(lengths, model.min_seconds * SECOND, model.max_seconds * SECOND)
    shots: list[list[Shot]] = [[] for _ in cuts[1:]]
    for shot, (start, end) in zip(script.shots, pairwise([0, *accumulate(lengths)]), strict=False):
        edges = [start, *(cut for cut in cuts if start < cut < end), end]
        for at, piece in zip(edges, _pieces(shot, edges, language), strict=False):
            shots[bisect_right(cuts, at) - 1].append(piece)
    return [
        Part(start / SECOND, (end - start) / SECOND, Script(tuple(own), script.notes))
        for (start, end), own in zip(pairwise(cuts), shots, strict=True)
    ]


def direction(text: str, language: Language) -> Field:
    return Field(say("script.direction", language), text)


def _pieces(shot: Shot, edges: list[int], language: Language) -> Iterator[Shot]:
    seconds = [Fraction(end - start, SECOND) for start, end in pairwise(edges)]
    if len(seconds) == 1:
        yield shot
        return
    visual = _without_lines(shot.visual, shot.lines)
    for number, (length, lines) in enumerate(zip(seconds, share_lines(shot.lines, seconds), strict=True), 1):
        which = direction(say("segment.piece", language, number=number, count=len(seconds)), language)
        yield replace(
            shot, seconds=float(length), visual=visual, lines=tuple(lines), fields=(*shot.fields, which)
        )


def _without_lines(visual: str, lines: Sequence[Line]) -> str:
    """Every piece shows the same picture, so speech that the picture quotes would be said in each."""
    for line in sorted(lines, key=lambda line: -len(line.text)):
        for quote in _OPENING_QUOTES if line.text else "":
            visual = visual.replace(quote + line.text, f"{quote}…")
    return visual
