"""A sheet as rows of text, numbered as its author sees them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from shotcaller import packs
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.tables.sheet import Cell, Merge, Sheet
from shotcaller.domain.scripts.words import fold

_LINE_END = lazy(r"\r\n?|[\v\u2028]")
_BLANK = " \t\n\u3000\xa0\u200b\ufeff"
# A picture in a cell, as WPS saves it, and the fence around a chat model's table.
_NO_TEXT = lazy(r'=(?:_xlfn\.)?DISPIMG\("\w{1,64}",\d\)|```\w{0,12}')
# The apostrophe that keeps a spreadsheet from running a cell.
_DEFUSED = lazy(r"'+[=+\-@\t\r]")


@dataclass(frozen=True)
class Row:
    """`merged` are the columns whose cell belongs to the row above, and repeats its text.

    A `wide` row begins with a cell that runs across the columns.
    """

    number: int
    cells: tuple[str, ...]
    merged: frozenset[int] = frozenset()
    after_gap: bool = False
    wide: bool = False
    hidden: bool = False

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def own(self, column: int | None) -> str:
        return "" if column in self.merged else self.at(column)

    @cached_property
    def filled(self) -> list[int]:
        return [column for column, text in enumerate(self.cells) if text and column not in self.merged]

    @property
    def text(self) -> str:
        return " | ".join(self.cells[column] for column in self.filled)


def rows_of(sheet: Sheet) -> list[Row]:
    """The rows that say something."""
    texts = [[_text(cell) for cell in row] for row in sheet.rows]
    merged = _fill_merged(texts, sheet.merges)
    wide = {top for top, left, _, right in sheet.merges if right - left > 1}
    rows: list[Row] = []
    for at, cells in enumerate(texts):
        after_gap = not rows or rows[-1].number < at
        row = Row(
            at + 1,
            tuple(cells),
            frozenset(merged.get(at, ())),
            after_gap,
            at in wide,
            at + 1 in sheet.hidden_rows,
        )
        if row.filled:
            rows.append(row)
    return rows


def as_notes(rows: Iterable[Row]) -> str:
    return "\n".join(row.text for row in rows)


def words(name: str) -> list[str]:
    found: list[str] = packs.table("tables")["words"][name]
    return found


def mentions(text: str, name: str) -> bool:
    """Whether the text has a word of the list `name`. A Latin word counts only whole."""
    lowered = fold(text)
    latin = set(re.findall(r"[a-z]+(?:-[a-z]+)?", lowered))
    return any(word in latin if word.isascii() else word in lowered for word in words(name))


def plain(text: str) -> str:
    return "" if _NO_TEXT.fullmatch(text) else _LINE_END.sub("\n", text).strip(_BLANK)


def defused(text: str) -> str:
    return f"'{text}" if _DEFUSED.match(f"'{text}") else text


def undefused(text: str) -> str:
    return text[1:] if _DEFUSED.match(text) else text


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell and plain(cell)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(cell, date):
        return str(cell).removesuffix(" 00:00:00")
    return f"{cell:.12g}"


def _fill_merged(texts: list[list[str]], merges: Sequence[Merge]) -> dict[int, set[int]]:
    merged: dict[int, set[int]] = {}
    for top, column, bottom, _ in sorted(merges):
        if top >= len(texts) or column >= len(texts[top]):
            continue
        for at in range(top + 1, min(bottom + 1, len(texts))):
            cells = texts[at]
            cells += [""] * (column + 1 - len(cells))
            if cells[column] or not texts[top][column]:
                break
            cells[column] = texts[top][column]
            merged.setdefault(at, set()).add(column)
    return merged
