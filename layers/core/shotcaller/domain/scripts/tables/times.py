"""Undoing what a spreadsheet does to the times that people type."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import replace

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import SPAN, TIME, read_stamp
from shotcaller.domain.scripts.tables.grid import Row
from shotcaller.domain.scripts.words import fold

_MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
_MONTH = "|".join(_MONTHS)
_DATES = tuple(
    lazy(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:20\d\d[-/年])(\d\d?)[-/月](\d\d?)日?",
        r"(\d\d?)月(\d\d?)日",
        r"(\d\d?)[/.](\d\d?)[/.]20\d\d",
        rf"(\d\d?)[- ]({_MONTH})",
        rf"({_MONTH})[- ](\d\d?)",
    )
)
_OF_A_DAY = lazy(r"0[.,]0\d{4,20}|\d(?:[.,]\d{1,20})?e-0?[3-6]", re.IGNORECASE)
_CLOCK = lazy(r"(?:(?:1899-12-3[01]|1900-01-0[01]|1904-01-01)[ T])?(\d\d?):(\d\d):(\d\d(?:\.\d{1,6})?)( AM)?")
_ANYWHERE = lazy(rf"[(\[【] ?({TIME}) ?[)\]】]|(?<![a-z\d.:])({TIME})")
_IN_PROSE = lazy(rf"[(\[【] ?({TIME}) ?[)\]】]|\A({SPAN}|{TIME}(?=[:\n]))")
_LONGEST_TIME_CELL = 60


def is_time(text: str) -> bool:
    return read_stamp(text) is not None


def has_time(text: str) -> bool:
    return is_time(text) or bool(time_within(text)[0])


def time_within(text: str, *, prose: bool = False) -> tuple[str, str]:
    """The one time in "0-3s (hook)", and the other words. In prose it stands in brackets, or first."""
    pattern = _IN_PROSE if prose else _ANYWHERE
    found = list(pattern.finditer(fold(text))) if prose or len(text) <= _LONGEST_TIME_CELL else []
    if len(found) != 1:
        return "", text
    before, after = text[: found[0].start()].rstrip(" "), text[found[0].end() :].lstrip(" :：")
    gap = " " if before and after[:1].isalnum() and after[0].isascii() else ""
    return found[0][1] or found[0][2], f"{before}{gap}{after}".strip()


def is_date(text: str) -> bool:
    return any(pattern.match(text) for pattern in _DATES)


def mend_times(rows: Sequence[Row], columns: Sequence[int]) -> tuple[list[Row], list[Doubt]]:
    times = {(at, column): _as_clock(row.at(column)) for at, row in enumerate(rows) for column in columns}
    clocks = [clock for text in times.values() if (clock := _CLOCK.fullmatch(text))]
    # "0:04" typed into a cell is four minutes to a spreadsheet.
    shifted = all(not float(clock[3]) for clock in clocks) and any(
        (int(clock[1]), int(clock[2])) > (0, 1) for clock in clocks
    )
    mended, doubts = [], []
    for at, row in enumerate(rows):
        cells = list(row.cells)
        for column in (column for column in columns if row.at(column)):
            cells[column] = text = times[at, column]
            if shifted and (clock := _CLOCK.fullmatch(text)):
                cells[column] = f"{clock[1]}:{clock[2]}"
            elif span := _span_in_date(text):
                cells[column] = span
                doubts.append(Doubt("sheet.date_as_span", row.number, {"date": text, "span": span}))
        mended.append(replace(row, cells=tuple(cells)))
    return mended, doubts


def _as_clock(text: str) -> str:
    if _OF_A_DAY.fullmatch(text):
        minutes, seconds = divmod(round(float(text.replace(",", ".")) * 86_400, 1), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:04.1f}"
    if re.fullmatch(r"\d(?:[.,]\d{1,20})?[eE]\+0?[01]", text):
        return f"{float(text.replace(',', '.')):g}"
    if clock := _CLOCK.fullmatch(text):
        return f"{int(clock[1]) % 12 if clock[4] else clock[1]}:{clock[2]}:{clock[3]}"
    return text


def _span_in_date(text: str) -> str:
    """ "3-5" became 5 March or 3 May. Either way the smaller number came first."""
    for pattern in _DATES:
        if match := pattern.fullmatch(text):
            first, second = sorted(int(_MONTHS.get(part.lower(), part)) for part in match.groups())
            return f"{first}-{second}"
    return ""
