"""Cutting a product document into passages that can be found and cited."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.documents import LONGEST_DOCUMENT
from shotcaller.domain.scripts.tables.delimited import DECLARED_SEPARATOR, records
from shotcaller.domain.scripts.tables.grid import Row, rows_of
from shotcaller.domain.scripts.tables.sheet import Sheet, within

# What a passage counts as at least, since each is stored with its title.
_LEAST_CHARACTERS = 40

_PASSAGE_CHARACTERS = 800
_HEADING_CHARACTERS = 80
_HEADING = re.compile(r" {0,3}#{1,6} +(\S.*)")
_PIECE = re.compile(r".{1,800}\Z|.{200,800}(?:[。！？；]|[.!?;] )|.{200,800} |.{1,800}")
_NUMERIC = re.compile(r"[\W_]*\d")

# Where a passage stands in its document, and its text.
Cut = tuple[str, str]


def characters_in(cuts: Iterable[Cut]) -> int:
    return sum(max(_LEAST_CHARACTERS, len(text)) for _, text in cuts)


def checked(cuts: Iterable[Cut]) -> list[Cut]:
    kept, characters = [], 0
    for cut in cuts:
        kept.append(cut)
        if (characters := characters + characters_in([cut])) > LONGEST_DOCUMENT:
            raise Problem("review.long_document", most=LONGEST_DOCUMENT)
    if not any(character.isalnum() for _, text in kept for character in text):
        raise Problem("sheet.empty")
    return kept


def cut_text(name: str, text: str, language: Language) -> Iterator[Cut]:
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).lstrip("\ufeff")
    if len(text) > 2 * LONGEST_DOCUMENT:
        raise Problem("review.long_document", most=LONGEST_DOCUMENT)
    if name.lower().endswith((".csv", ".tsv", ".xls")):
        yield from cut_sheets([_as_sheet(text)], language)
        return
    for heading, first, last, body in _paragraphs(text):
        place = say(
            "review.at_line" if first == last else "review.at_lines", language, first=first, last=last
        )
        yield ", ".join(filter(None, (heading[:_HEADING_CHARACTERS], place))), body


def cut_sheets(sheets: Sequence[Sheet], language: Language) -> Iterator[Cut]:
    """A row is a passage, with each cell under its column's heading. What is hidden is not read."""
    for sheet in (sheet for sheet in sheets if not sheet.hidden):
        rows = [row for row in rows_of(sheet) if not row.hidden]
        header = _header(rows)
        for row in rows:
            if row is header and row is not rows[-1]:
                continue
            labels = header if header and row.number > header.number else Row(0, ())
            cells = ((labels.at(at), text) for at, text in enumerate(row.cells) if text)
            text = " | ".join(f"{label}: {text}" if label else text for label, text in cells)
            place = say("review.at_row", language, sheet=sheet.name, row=row.number).strip()
            yield place, text


def _header(rows: Sequence[Row]) -> Row | None:
    """Two columns are names and values, and need none."""
    width = max((len(row.filled) for row in rows[:50]), default=0)
    first = next((row for row in rows if len(row.filled) > max(2, width // 2)), None)
    return first if first and not all(_NUMERIC.match(first.cells[at]) for at in first.filled[1:]) else None


def _as_sheet(text: str) -> Sheet:
    declared = DECLARED_SEPARATOR.match(text)
    text = text[declared.end() :] if declared else text

    def regularity(separator: str) -> int:
        widths = Counter(len(cells) for _, cells in islice(records(text, separator), 100) if cells[1:])
        return max(widths.values(), default=0)

    rows = [cells for _, cells in records(text, declared[1] if declared else max("\t;|,", key=regularity))]
    within(rows=len(rows), columns=max(map(len, rows)))
    return Sheet("", rows)


def _paragraphs(text: str) -> Iterator[tuple[str, int, int, str]]:
    """Each with the heading above it, and its first and last line. A heading's line opens its paragraph."""
    heading, held, titled = "", list[tuple[int, str]](), False
    for number, line in enumerate([*text.split("\n"), "# end"], 1):
        opens = _HEADING.match(line)
        for piece in _PIECE.findall(line.strip()) or [""]:
            full = sum(len(words) for _, words in held) + len(piece) > _PASSAGE_CHARACTERS
            if held and (opens or full or not (piece or titled)):
                yield heading, held[0][0], held[-1][0], "\n".join(words for _, words in held)
                held = []
            if piece:
                held.append((number, piece.strip()))
                heading, titled = (opens[1].strip("# "), True) if opens else (heading, False)
