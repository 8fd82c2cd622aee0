"""Lengths that have no place of their own: one amid a shot's words, or one that the notes give for all."""

import re
from dataclasses import replace
from itertools import chain

from shotcaller.domain.scripts.assembly.inline import fields_in
from shotcaller.domain.scripts.labels import role_in, role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.reading import RawShot, Variant
from shotcaller.domain.scripts.stamps import COUNT, read_stamp
from shotcaller.domain.scripts.words import fold, is_escaped, masked, rows_of, source, term

_LENGTH = (
    rf"(?:\d{{1,2}}(?:\.\d)?(?: ?[-–~到] ?\d{{1,2}})?|(?!\d)(?:{COUNT})|两)[ -]?{source('unit')}(?![a-z])"
)
_MAY_HOLD_LENGTH = lazy(r"(?i)秒|\d[ -]?s")
_CLAUSE = lazy(
    rf"(?:^| ?[,。;/|—–] ?|[.!?] | - | |(?=大[约概]|[拍给留]个?\d))"
    rf"(?:{source('roughly')} ?)?({_LENGTH})(?:左右|就[行够好]| or so| max| long)?"
    r"(?= ?(?:$|[,。;/|—–(+]|[.:](?!\d)|- )| [^ -~]| (?:no|i|vo|say|just)\b)"
)
_EACH = lazy(
    rf"{source('each_shot')}[ :,]{{0,2}}(?:(?:都是?|各|均为?|是|时长|is|runs|lasts)[ :]?)?"
    rf"(?:{source('roughly')} ?)?({_LENGTH})"
    rf"|(?<![\d.:–~-])({_LENGTH}) ?{source('apiece')}(?![a-z])"
    rf"|(?:\d ?[x×] ?|(?:\d|two|three|four|five|six) )({_LENGTH}) (?:shots|clips|scenes)"
)
_CUE = lazy(rf"(?<![a-z不])(?:{source('says')}|词)(?::| (?=[^ -~])| [-–—] (?!\d))(?! ?[\"“「])")
_REACH = 12


def take_length(text: str) -> tuple[str, str]:
    """The one length that is a clause of the text, and the text without it. Speech is not looked into."""
    if not _MAY_HOLD_LENGTH.search(text):
        return "", text
    hidden = masked(text)
    cue = _CUE.search(hidden)
    found = [
        each
        for each in _CLAUSE.finditer(hidden)
        if not _is_in_sentence(hidden, each)
        and (not cue or each.end() <= cue.start() or _is_last(hidden, each))
    ]
    if len(found) != 1:
        return "", text
    before, after = text[: found[0].start()], text[found[0].end() :]
    return text[slice(*found[0].span(1))], (before + after if before else after.lstrip(",，.。 ")).strip()


def _is_in_sentence(hidden: str, length: re.Match[str]) -> bool:
    """As in "it boils in 3 seconds"."""
    before = hidden[max(0, length.start() - _REACH) : length.start()]
    return (
        length[0].lstrip()[0] not in ",。;/|—–-.!?" and term("before_other_time").search(before) is not None
    )


def _is_last(hidden: str, length: re.Match[str]) -> bool:
    return length[0][0] != "," and not hidden[length.end() : length.end() + _REACH].strip("。. ")


def with_own_lengths(shots: list[RawShot]) -> list[RawShot]:
    """A length amid a shot's picture is its own, where most of the shots then have one."""
    if len(shots) < 2:
        return shots
    found = [shot if _is_timed(shot) else _with_length(shot) for shot in shots]
    return found if 2 * sum(map(_is_timed, found)) > len(shots) else shots


def _is_timed(shot: RawShot) -> bool:
    parts = (part for cell in shot.cells for row in rows_of(cell.text) for part in fields_in(row))
    roles = chain((role_of(cell.label) for cell in shot.cells), map(role_in, parts))
    return bool(shot.time) or any(role in ("time", "start", "end") for role in roles)


def _with_length(shot: RawShot) -> RawShot:
    for at, cell in enumerate(shot.cells):
        rows = rows_of(cell.text) if not cell.label or role_of(cell.label) == "visual" else []
        for place, row in enumerate(rows):
            if is_escaped(row) or role_in(row) not in (None, "visual"):
                continue
            time, rows[place] = take_length(row)
            if time:
                cells = (*shot.cells[:at], replace(cell, text="\n".join(rows)), *shot.cells[at + 1 :])
                return replace(shot, time=time, cells=cells)
    return shot


def with_common_length(variant: Variant) -> Variant:
    """Where the notes say "5 seconds each", a shot with no length has that one."""
    script = variant.script
    if all(shot.seconds for shot in script.shots) or not _MAY_HOLD_LENGTH.search(script.notes):
        return variant
    rows = (row for row in map(fold, rows_of(script.notes)) if "?" not in row)
    stamps = (
        read_stamp(re.sub(r"-(?=s)", " ", m[m.lastindex or 0])) for r in rows for m in _EACH.finditer(r)
    )
    stated = {stamp.length or stamp.end or 0 for stamp in stamps if stamp}
    if len(stated) != 1 or not 0 < (seconds := stated.pop()) <= LONGEST_SHOT:
        return variant
    shots = tuple(replace(shot, seconds=shot.seconds or seconds) for shot in script.shots)
    return replace(variant, script=replace(script, shots=shots))
