"""A time as people write it: a length, a span, or a place in the film."""

import re
from dataclasses import dataclass

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import fold, source

_DIGITS = "一二三四五六七八九"
COUNT = rf"\d{{1,4}}+|[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}]"

_NUMBER = r"\d{1,5}+(?:[.,]\d{1,17}+)?"
_SECOND = rf"(?:{source('unit')}(?![a-z])|\"|″|”|'')"
_MINUTE = r"(?:分钟?|min(?:ute)?s?|m(?![a-z])|'(?!')|′)"
# Broadcast scripts leave out the minutes: ":05".
_CLOCK = r"(?:\d{1,2}+|(?<![^ (\[–—-]))(?::\d\d){1,3}+(?:[.,]\d{1,6}+)?(?!\d)"
_AMOUNT = rf"(?:{_NUMBER}|{COUNT}|两|半)"
_MEASURED = (
    rf"(?:{_CLOCK}(?: ?{_SECOND})?|{_NUMBER} ?(?:ms|毫秒)"
    rf"|\d{{1,3}} ?{_MINUTE} ?{_NUMBER} ?{_SECOND}?|{_NUMBER} ?{_MINUTE}|{_AMOUNT} ?{_SECOND})"
)
_TO = r" {0,2}(?:-{1,2}>|[-–—−~〜]{1,2}|→|至|到|to) {0,2}第?"
_OPENING = r"前|开[头场]|first "
_ABOUT = r"(?:大?约|大概|接着|然后|最后|结尾|接下来|随后|中间|next|last|final|about|approx\.?|around|[~≈])"
_THE_END = r"结束|结尾|end(?![a-z]| (?:card|frame|slate|screen|tag))"
# For finding times in folded text. These need a unit or a colon, which a bare cell does not.
SPAN = (
    rf"第?(?:{_MEASURED}{_TO}(?:{_MEASURED}|{_NUMBER}|{_THE_END})|{_NUMBER}{_TO}{_MEASURED}"
    rf"|seconds? {_NUMBER}{_TO}{_NUMBER})"
)
TIME = rf"(?:{SPAN}|(?:第|{_OPENING}|{_ABOUT} ?)?{_MEASURED}(?:左右)?)"
BARE_SPAN = r"\d{1,3}(?:\.\d{1,3})? ?[-–—~] ?\d{1,3}(?:\.\d{1,3})?"

_VALUE = rf"{_MEASURED}|{_NUMBER}"
_STAMP = lazy(
    rf"(?:(?P<place>第|@|at |from |seconds? )|(?P<opening>{_OPENING})|{_ABOUT} ?)?(?P<first>{_VALUE})"
    rf"(?:{_TO}(?:(?P<second>{_VALUE})|(?P<open>{_THE_END})))?(?:左右|以?内)?"
    rf"(?: ?[(,/] ?共?{_ABOUT}? ?(?P<length>{_MEASURED})\)?)?"
)
_MINUTES = lazy(rf"({_NUMBER}) ?{_MINUTE} ?({_NUMBER})?")
_MAY_BE_SPAN = lazy(r"[\d秒s] ?(?:[-–—−~〜→至到]|to) ?第?\d")
_LONGEST = 80
_FRAMES_A_SECOND = 25


@dataclass(frozen=True, slots=True)
class Stamp:
    """A span has a start and an end. It is `placed` when it cannot mean "3 to 5 seconds long"."""

    start: float | None = None
    end: float | None = None
    length: float | None = None
    placed: bool = False


def read_stamp(text: str, label: str = "") -> Stamp | None:
    """`label` may give the unit of a bare number, as 时长(分钟) does."""
    written = " ".join(fold(text).split()).strip("。.; ").rstrip(": ")
    written = re.sub(r"^:(?!\d\d) ?", "", written)
    if written[:1] in ("(", "[", "【"):
        written = written[1:].rstrip(")]】").strip()
    match = _STAMP.fullmatch(written) if len(written) <= _LONGEST else None
    if not match:
        return None
    unit = unit_in(match["second"] or "") or unit_in(fold(label)) or 1
    first, second, length = (
        _seconds(match[name], unit) if match[name] else None for name in ("first", "second", "length")
    )
    placed = bool(match["place"] or match["open"]) or ":" in match["first"]
    if second is not None:
        return Stamp(first, second, length, placed) if second > (first or 0) else None
    if match["opening"]:
        return Stamp(0, first)
    if match["place"] or match["open"] or length:
        return Stamp(first, None, length, placed=True)
    return Stamp(length=first, placed=placed)


def may_hold_span(text: str) -> bool:
    """A cheap test, which saves compiling a pattern with `SPAN` in it: each takes 10 to 30 ms."""
    return _MAY_BE_SPAN.search(fold(text)) is not None


def read_count(written: str) -> int:
    if written.isdecimal():
        return int(written)
    if "①" <= written <= "⑳":
        return ord(written) - ord("①") + 1
    tens, ten, units = written.rpartition("十")
    return (10 * (_DIGITS.find(tens) + 1) if ten else 0) + (_DIGITS.find(units) + 1 if units else 0)


def unit_in(text: str) -> float | None:
    if re.search(r"(?<![a-z])ms\b|毫秒", text):
        return 0.001
    return 60 if re.search(r"(?:分钟?|(?<![a-z])min(?:ute)?s?)\)?$", text) else None


def _seconds(value: str, unit: float) -> float:
    value = value.replace(",", ".")
    if ":" in value:
        parts = [float(part) for part in re.findall(r"[\d.]+", value)]
        frames = parts.pop() / _FRAMES_A_SECOND if len(parts) == 4 else 0
        return round(sum(part * 60**power for power, part in enumerate(reversed(parts))) + frames, 3)
    if minutes := _MINUTES.match(value):
        return round(60 * float(minutes[1]) + float(minutes[2] or 0), 3)
    if number := re.match(r"[\d.]+", value):
        return round(float(number[0]) * (unit if number[0] == value else unit_in(value) or 1), 3)
    count = re.match(COUNT, value)
    return read_count(count[0]) if count else {"两": 2, "半": 0.5}[value[0]]
