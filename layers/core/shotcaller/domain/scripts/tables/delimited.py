"""Text whose cells are set apart by one character.

The `csv` module drops the quotes of a cell that only begins with one, and lets an unclosed quote swallow
the rest of the file. People's own files have both.
"""

import re
from collections.abc import Iterator

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.tables.grid import undefused

DECLARED_SEPARATOR = lazy(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, from 1, and its cells."""
    apart = re.escape(separator)
    cell = re.compile(rf' *+"((?:[^"]++|"")*+)" *+({apart}|\n|\Z)|([^{apart}\n]*+)({apart}|\n|\Z)')
    line, start, cells = 1, 0, []
    for match in cell.finditer(text):
        cells.append(undefused(match[3] if match[1] is None else match[1].replace('""', '"')))
        if (match[2] or match[4]) != separator:
            yield line, cells
            if match.end() == len(text):
                return
            line, start, cells = line + text.count("\n", start, match.end()), match.end(), []
