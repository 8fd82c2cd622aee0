"""A shot's number and time, which are facts about it and none of its text."""

import re
from dataclasses import dataclass, field

from shotcaller.domain.language import detect_language, say
from shotcaller.domain.scripts.assembly.names import name_of
from shotcaller.domain.scripts.assembly.pieces import Piece
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Doubt, RawShot
from shotcaller.domain.scripts.stamps import COUNT, Stamp, read_count, read_stamp
from shotcaller.domain.scripts.words import excerpt, fold, is_placeholder, source

_NUMBER = lazy(
    rf"(?:{source('shot')}|{source('scene')}|第|no\.?|sc?)? ?#?({COUNT})(?:\.0)?"
    r"([-._]\d{1,3}|[a-z])?[镜.、)]?"
)


@dataclass(slots=True)
class Facts:
    """`text` is what is left: a number or a time that cannot be read stays there, as a field."""

    stamp: Stamp = field(default_factory=Stamp)
    number: int | None = None
    text: list[Piece] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def facts_of(shot: RawShot, pieces: list[Piece]) -> Facts:
    facts = Facts(text=list(pieces))
    if time := " ".join(shot.time.split()):
        facts.text.insert(0, Piece("time", say("script.duration", detect_language(time)), time, shot.row))
    # A length goes before what may be the time of day.
    for at, piece in sorted(enumerate(facts.text), key=lambda each: _may_be_time_of_day(each[1])):
        if piece.role == "number" and (number := _NUMBER.fullmatch(fold(piece.text))):
            facts.number = None if number[2] else read_count(number[1])
        elif piece.role not in ("time", "start", "end") or not _take_time(facts, piece):
            continue
        facts.text[at] = Piece("blank", "", "", piece.row)
    return facts


def _may_be_time_of_day(piece: Piece) -> bool:
    return piece.role == "time" and name_of(piece.label) in ("时间", "time")


def _take_time(facts: Facts, piece: Piece) -> bool:
    if is_placeholder(piece.text):
        return True
    stamp = read_stamp(piece.text, piece.label)
    if stamp and piece.role != "time" and stamp.end is None:
        at = stamp.length if stamp.start is None else stamp.start
        stamp = Stamp(start=at, placed=True) if piece.role == "start" else Stamp(end=at, placed=True)
    if stamp and (merged := _merged(facts.stamp, stamp)):
        facts.stamp = merged
        return True
    is_length = piece.role == "time" and not _may_be_time_of_day(piece)
    if is_length or re.search(r"\d", piece.text):
        facts.doubts.append(Doubt("unreadable_time", piece.row, {"time": excerpt(piece.text)}))
    return False


def _merged(known: Stamp, new: Stamp) -> Stamp | None:
    """A shot may give its span in one place and its length in another. None if the two contradict."""
    pairs = [(known.start, new.start), (known.end, new.end), (known.length, new.length)]
    if any(None not in pair and pair[0] != pair[1] for pair in pairs):
        return None
    start, end, length = (value if old is None else old for old, value in pairs)
    return Stamp(start, end, length, known.placed or new.placed)
