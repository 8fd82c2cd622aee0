"""A table inside text: Markdown, or cells copied out of a spreadsheet."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from shotcaller.domain.scripts.labels import role_in
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.delimited import records
from shotcaller.domain.scripts.tables.grid import Row, plain
from shotcaller.domain.scripts.tables.headers import header_at
from shotcaller.domain.scripts.tables.table import read_grid

_PIPE = lazy(r"(?<!\\)[|｜│┃]")
_RULE = lazy(r"[\s|｜:+=\-–—─-╿]*+|\s*(?:```|~~~)\w*\s*")
_BREAK = lazy(r"<br ?/?>", re.IGNORECASE)
_EMPHASIS = lazy(r"(\*\*|__|`)([^*_`\n]{1,500})\1|(?<![\w*])\*(?=\S)([^*\n]{1,500})(?<=\S)\*(?![\w*])")
_ENTITY = lazy(r"&(?:[a-z]{2,6}|#\d{2,6});")
_LABELLED = lazy(r"[:：]")
_GAPS = (lazy(r"\s{2,}|\u3000"), lazy(r"\s+"))
_HEADER_WITHIN_LINES, _LONGEST_HEADER = 20, 160


def table_in_text(text: str) -> tuple[Variant, ...]:
    """The scripts of the text's tables, with the text around them as notes. Empty when it has none."""
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    if "\t" in text and (found := _read(records(text, "\t"), framed=True)):
        return found
    if not _PIPE.search(text):
        return _aligned(text.split("\n"))
    lines = text.split("\n")
    framed = sum(bool(_PIPE.match(line.strip())) for line in lines) > 1
    return _read(_piped(lines), framed=framed)


def _read(lines: Iterable[tuple[int, list[str]]], *, framed: bool) -> tuple[Variant, ...]:
    rows: list[Row] = []
    gap = True
    for number, cells in lines:
        row = Row(number, tuple(map(plain, cells)), after_gap=gap, wide=len(cells) == 1)
        gap = not row.filled
        rows += [row] if row.filled else []
    # Shots written a line each, with labels of their own, are text, however their parts are set apart.
    tabular = [row for row in rows if len(row.filled) > 1]
    labelled = any(role_in(text) == "visual" for row in tabular for text in row.cells)
    return read_grid(rows, "", guess=framed and not labelled and len(tabular) * 2 > len(rows))


def _aligned(lines: list[str]) -> tuple[Variant, ...]:
    """Columns set apart by spaces alone. An empty cell leaves no trace, so every row must be full."""
    for at, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        # "**On-screen text:** *…*" is a field, however many of its words are labels.
        for gap in _GAPS if len(line) <= _LONGEST_HEADER and not _LABELLED.search(line) else ():
            header = header_at([Row(1, tuple(gap.split(line.strip())))], 0)
            if not (header and header.plain and header.of_shots):
                continue
            table = [gap.split(row.strip()) for row in takewhile(str.strip, lines[at:])]
            if all(len(cells) == len(header.columns) for cells in table):
                rows = [[row] for row in lines]
                rows[at : at + len(table)] = table
                return _read(enumerate(rows, 1), framed=False)
    return ()


def _piped(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    framed, unfinished, start = False, "", 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and _RULE.fullmatch(line):
            continue
        if unfinished and line and not _PIPE.match(line):
            line, number = f"{unfinished}\n{line}", start
        elif unfinished:
            yield start, _cells(unfinished)
        closed = _PIPE.match(line[-1:]) is not None
        # In a table whose rows end in a bar, a row without one has a line break in a cell.
        unfinished, start = (line, number) if framed and _PIPE.match(line) and not closed else ("", 0)
        if not unfinished:
            framed = closed
            yield number, _cells(line)
    if unfinished:
        yield start, _cells(unfinished)


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(line)
    if len(cells) == 1:
        return [_unmarked(line.lstrip("#> "))]
    return [_unmarked(cell) for cell in cells[not cells[0] : -1 if not cells[-1] else None]]


def _unmarked(cell: str) -> str:
    text = _BREAK.sub("\n", cell.strip()).replace("\\|", "|")
    text = _EMPHASIS.sub(lambda marked: marked[2] or marked[3], text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
