"""What is said in each shot."""

import math
from collections.abc import Iterator
from dataclasses import replace

from shotcaller import packs
from shotcaller.domain.draft.beats import SPARE, Beat
from shotcaller.domain.draft.wording import Wording
from shotcaller.domain.scripts.model import Line
from shotcaller.domain.scripts.pace import speaking_seconds

Speech = tuple[Line, ...]
_NEXT_TURN, _SAYS = " | ", "> "


def said_by(speaker: str, line: str) -> str:
    return f"{speaker}{_SAYS}{line}"


def with_slogan(beats: list[Beat], slogan: str) -> list[Beat]:
    """The user's slogan is the last word, unless one of their points already is."""
    *first, last = beats
    if not slogan or last.point:
        return beats
    return [*first, replace(last, lines=("{point}", *last.lines), point=slogan)]


def choices(wording: Wording, beat: Beat) -> list[Speech]:
    """What the beat could say, the best first."""
    if not wording.spoken:
        return []
    usable = (line for line in beat.lines if wording.says_name or "{subject}" not in line)
    speeches = (tuple(_line(wording, turn, beat.point) for turn in line.split(_NEXT_TURN)) for line in usable)
    return [speech for speech in speeches if all(_is_heard(line.text) for line in speech)]


def needs(beats: list[Beat], options: list[list[Speech]]) -> list[tuple[int, int]]:
    """Shots and the seconds that they ask for: first for the user's own words, then for the story's lines."""
    order = [at for at in sorted(range(len(beats)), key=lambda at: beats[at].keep) if options[at]]
    own = [
        (at, min(map(_seconds, said)))
        for at in order
        if beats[at].point and (said := [one for one in options[at] if _says(one, beats[at].point)])
    ]
    return [*own, *((at, _seconds(options[at][0])) for at in order if beats[at].keep != SPARE)]


def chosen(options: list[list[Speech]], lengths: list[int]) -> Iterator[Speech]:
    """For each shot, the best that fits and has not been said."""
    said: set[Speech] = set()
    for speeches, length in zip(options, lengths, strict=True):
        speech = next((one for one in speeches if one not in said and _seconds(one) <= length), ())
        said.add(speech)
        yield speech


def _line(wording: Wording, turn: str, point: str) -> Line:
    speaker, _, words = turn.rpartition(_SAYS)
    return Line(speaker or wording.voice, wording.fill(words, point=point))


def _says(speech: Speech, words: str) -> bool:
    return any(words.lower() in line.text.lower() for line in speech)


def _seconds(speech: Speech) -> int:
    return math.ceil(speaking_seconds(" ".join(line.text for line in speech)))


def _is_heard(text: str) -> bool:
    """A point such as "none" would be read back from the script as silence."""
    silent = text.lower().strip("()（）。. ") in packs.table("scripts")["silence"]
    return not silent and speaking_seconds(text) > 0
