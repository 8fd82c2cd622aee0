"""Breaking lines at their punctuation, and sharing them among stretches of time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Line
from shotcaller.domain.scripts.pace import speaking_seconds

Shares = list[list[Line]]

_SENTENCE_END = lazy(r"(?<=[.!?…])\s+|(?<=[。！？])(?![。！？”」』）])")
_CLAUSE_END = lazy(r"(?<=[.!?…,;:])\s+|(?<=[。！？，；])(?![。！？”」』）])")


def share_lines(lines: Sequence[Line], seconds: Sequence[Fraction]) -> Shares:
    """Each piece's lines, in order. They are broken, at punctuation, only where whole ones do not fit."""
    sentences = in_sentences(lines)
    if sum(speaking_seconds(line.text) for line in lines) > sum(seconds):
        return _spread(sentences, seconds)
    ways = (
        deal(units, seconds)
        for units in (lines, sentences, _broken(lines, _CLAUSE_END))
        for deal in (_spread, _packed)
    )
    return min(ways, key=lambda shares: _overflow(shares, seconds))


def in_sentences(lines: Sequence[Line]) -> list[Line]:
    return _broken(lines, _SENTENCE_END)


def in_phrases(lines: Sequence[Line], most_seconds: int) -> list[Line]:
    """A line that takes longer to say is broken between sentences, and such a sentence between clauses."""
    for at in (_SENTENCE_END, _CLAUSE_END):
        lines = [
            part
            for line in lines
            for part in (_broken([line], at) if speaking_seconds(line.text) > most_seconds else [line])
        ]
    return [line for line in lines if line.text.strip()]


def _broken(lines: Sequence[Line], at: re.Pattern[str]) -> list[Line]:
    return [replace(line, text=text) for line in lines for text in at.split(line.text) if text]


def _spread(lines: Sequence[Line], seconds: Sequence[Fraction]) -> Shares:
    """With the speech stretched over the whole shot, a line goes where its middle falls."""
    needs = [speaking_seconds(line.text) for line in lines]
    stretch, cuts = sum(seconds) / (sum(needs) or Fraction(1)), list(accumulate(seconds[:-1]))
    shares: Shares = [[] for _ in seconds]
    for line, need, reached in zip(lines, needs, accumulate(needs), strict=True):
        shares[bisect_right(cuts, (reached - need / 2) * stretch)].append(line)
    return shares


def _packed(lines: Sequence[Line], seconds: Sequence[Fraction]) -> Shares:
    """Each line as early as there is room, which fits them all if anything does."""
    shares: Shares = [[] for _ in seconds]
    piece, room = 0, seconds[0]
    for line in lines:
        need = speaking_seconds(line.text)
        while need > room and piece + 1 < len(seconds):
            piece += 1
            room = seconds[piece]
        shares[piece].append(line)
        room -= need
    return shares


def _overflow(shares: Shares, seconds: Sequence[Fraction]) -> Fraction:
    needs = (sum(speaking_seconds(line.text) for line in share) for share in shares)
    return Fraction(sum(need - room for need, room in zip(needs, seconds, strict=True) if need > room))
