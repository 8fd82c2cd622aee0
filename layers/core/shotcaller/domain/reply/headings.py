"""Shot headings and time marks, in the many ways that models write them."""

import re
from dataclasses import dataclass

from shotcaller.domain.language import Language, say
from shotcaller.domain.reply.meta import read_seconds
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.stamps import COUNT, SPAN, may_hold_span, read_count, read_stamp
from shotcaller.domain.scripts.text.headings import is_canonical
from shotcaller.domain.scripts.words import fold, source

_HEADING = lazy(rf"(?:\d{{1,3}}[.、] ?)?([【\[] ?)?{source('shot')} ?#?({COUNT})(.*)", re.I)
_SEPARATED = lazy(r"$| ?[:：(（|｜]| ?[.、—–-](?!\d)| [—–-] ")
_UNIT = rf"{source('unit')}(?![a-z])"
_NUMBER = r"\d{1,4}(?:\.\d{1,3})?"
_LENGTH = rf"(?:{_NUMBER} ?(?:{_UNIT})? ?[-–~] ?)?{_NUMBER} ?{_UNIT}"
_STATED = lazy(rf"[(（] ?({_LENGTH}) ?[)）]|^[ :：|]{{0,3}}({_LENGTH})(?=$| ?[:：|\]】])", re.I)
_BRACKETED_SPAN = rf"[(\[【] ?({SPAN}) ?[)\]】]"
_TIME_MARK = lazy(rf"{_BRACKETED_SPAN}|({SPAN})(?=[\s:,|])")
_INLINE_MARK = lazy(rf"(?<=[.。;!])(?= ?(?:{_BRACKETED_SPAN}|{SPAN}:))")
_SENTENCE = lazy(r"[，。；：:;]|\.$|.{41}")


@dataclass(frozen=True, slots=True)
class Mark:
    """A place in a script: shot n spans n to n + 1, and a time mark spans its seconds."""

    start: float
    end: float
    is_shot: bool

    @property
    def is_first(self) -> bool:
        return self.start <= (1 if self.is_shot else 0)


def undecorated(line: str) -> str:
    return line.replace("**", "").strip().lstrip("#>*-•` \t").rstrip("*` \t")


def shot_mark(line: str) -> Mark | None:
    match = _HEADING.fullmatch(undecorated(line))
    if not match:
        return None
    rest = match[3]
    titled = rest.startswith(" ") and (line.lstrip().startswith(("#", "**")) or _STATED.search(rest))
    closed = match[1] and rest.lstrip().startswith(("]", "】"))
    if not (closed or titled or _SEPARATED.match(rest)):
        return None
    number = read_count(match[2])
    return Mark(number, number + 1, is_shot=True)


def time_mark(line: str) -> Mark | None:
    match = _TIME_MARK.match(fold(undecorated(line))) if may_hold_span(line) else None
    stamp = read_stamp(match[1] or match[2]) if match else None
    return Mark(stamp.start or 0, stamp.end, is_shot=False) if stamp and stamp.end else None


def split_at_time_marks(line: str) -> list[str]:
    """A prompt may run all its time marks into one paragraph. The pieces add up to `line`."""
    cuts = [match.start() for match in _INLINE_MARK.finditer(fold(line))] if may_hold_span(line) else []
    return [line[start:end] for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True)]


def canonical_rows(heading: str, rows: list[str], seconds: float | None, language: Language) -> list[str]:
    """A shot under a canonical heading. `seconds` serve if the heading states none."""
    heading = undecorated(heading)
    match = _HEADING.fullmatch(heading)
    assert match, "only a line with a shot mark is a heading"
    title, stated = match[3], _STATED.search(match[3])
    if is_canonical(heading):
        return [f"{heading} ({seconds:g}s)" if seconds and not stated else heading, *rows]
    if stated:
        seconds = read_seconds(stated[1] or stated[2])
        title = title[: stated.start()] + title[stated.end() :]
    if match[1]:
        title = re.sub(r"[\]】]", " ", title, count=1)
    title = title.lstrip(" :：.、|｜—–-").rstrip(" :：|｜")
    if title and (not rows or _SENTENCE.search(title)):
        title, rows = "", [title, *rows]
    heading = say("script.heading", language, number=read_count(match[2]), title=title).rstrip()
    return [f"{heading} ({seconds:g}s)" if seconds else heading, *rows]
