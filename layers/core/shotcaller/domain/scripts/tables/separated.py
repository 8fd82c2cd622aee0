"""Text files that are tables: finding their separator, and reading them with it."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.columns import column_texts, mostly
from shotcaller.domain.scripts.tables.delimited import DECLARED_SEPARATOR, records
from shotcaller.domain.scripts.tables.grid import Row, plain
from shotcaller.domain.scripts.tables.headers import Header, column_of, header_at
from shotcaller.domain.scripts.tables.sheet import within
from shotcaller.domain.scripts.tables.table import read_grid

_SEPARATORS = "\t;,|，；"
_MARKDOWN = lazy(r"^[ |:]{0,9}-{2,}+[ :]*+\||^\|.*[^|\n]\| *$", re.MULTILINE)
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 100, 30_000


class Separated:
    """`named` says that the file's name promises a table, so that less has to speak for one."""

    def __init__(self, text: str, *, named: bool) -> None:
        declared = DECLARED_SEPARATOR.match(text)
        self._text = text[declared.end() :] if declared else text
        self._named = named or bool(declared)
        sample = self._text[:_SAMPLE_CHARACTERS]
        candidates = [s for s in _SEPARATORS if s in sample and not (s == "|" and _MARKDOWN.search(sample))]
        tried = {
            s: _rows(sample, s, _SAMPLE_ROWS) for s in ([declared[1]] if declared else candidates or ",")
        }
        self._separator = max(tried, key=lambda s: (_header(tried[s])[0].known, _regularity(tried[s])))
        self._sample = tried[self._separator]

    def headed(self) -> tuple[Variant, ...]:
        """Its scripts, under a header that we know. A paste with tabs is for the reader of text."""
        header, at = _header(self._sample)
        regular = _regularity(self._sample[at:])
        # Fewer of the header's words need be known where every row is as wide as it.
        exact = sum(column.exact for column in header.columns)
        likely = (
            regular >= 0.6 if header.plain else regular == 1 and exact >= 2 and len(self._sample) > at + 2
        )
        if not self._named and (self._separator == "\t" or not likely):
            return ()
        return read_grid(self._all_rows, "", guess=False)

    def guessed(self) -> tuple[Variant, ...]:
        return read_grid(self._all_rows, "", guess=True) if self.is_grid else ()

    @property
    def is_grid(self) -> bool:
        """Prose has commas too, but not as many in each line, nor a column of figures."""
        rows = self._sample
        if len(rows) < 2 or _regularity(rows) < 0.6:
            return self._named and bool(rows) and all(len(row.filled) > 2 for row in rows)
        texts = column_texts(rows[1:], max(len(row.cells) for row in rows))
        terse = [mostly(lambda text: len(text) < 24 and re.search(r"[\d@]", text), held) for held in texts]
        return (self._named and self._separator.isascii()) or (
            len(rows) > 2 and len(texts) > 2 and any(terse)
        )

    @property
    def is_other_list(self) -> bool:
        """Whether its header is of orders, stock or the like."""
        return self.is_grid and any(
            sum(column_of(text).role == "foreign" and column_of(text).exact for text in row.cells) >= 2
            for row in self._sample[:5]
        )

    @property
    def text(self) -> str:
        """A text that was saved from one column of a sheet has quotes around some of its lines."""
        if self._named and all(len(row.filled) == 1 for row in self._sample):
            return "\n".join(
                self._separator.join(filter(None, cells)) for _, cells in records(self._text, self._separator)
            )
        return self._text

    @cached_property
    def _all_rows(self) -> list[Row]:
        rows = _rows(self._text, self._separator, None)
        within(cells=sum(len(row.filled) for row in rows))
        return rows


def _rows(text: str, separator: str, most: int | None) -> list[Row]:
    rows: list[Row] = []
    for number, (_, cells) in enumerate(islice(records(text, separator), most), 1):
        if not any(cells):
            continue
        row = Row(number, tuple(map(plain, cells)), after_gap=not rows or rows[-1].number < number - 1)
        if row.filled:
            rows.append(row)
            if most is None:
                within(rows=number, columns=row.filled[-1] + 1)
    return rows


def _header(rows: list[Row]) -> tuple[Header, int]:
    found = [(header, at) for at in range(len(rows)) if (header := header_at(rows, at))]
    return max(found, key=lambda pair: pair[0].known, default=(Header(()), 0))


def _regularity(rows: list[Row]) -> float:
    """The share of the rows that have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0) / max(1, len(rows))
