"""What an .xlsx or .ods would unpack to, checked before the reader allocates anything for it."""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from shotcaller.adapters.sheets.hidden import Hidden, hidden_in_xlsx, parse
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.tables.sheet import limit, within

_PARTS = (".xml", ".rels", "mimetype")
_MOST_ENTRIES = 10_000
# Formatting often reaches the sheet's edge, so only a cell with a value counts.
_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,9}:)?c\s(?:[^<>]{0,200}?\s)?r=["']([A-Z]{1,7})(\d{1,12})["'][^<>]{0,200}(?<!/)>\s{0,99}<(?!/)"""
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    OSError,
    ValueError,
    LookupError,  # A part declares an encoding that does not exist.
    NotImplementedError,
)


def checked_archive(content: bytes) -> tuple[bytes, dict[str, Hidden]]:
    """The parts that hold text, packed again so that the reader meets only what was measured.

    With them come each sheet's hidden rows and columns.
    """
    try:
        parts = _unpacked(content)
        hidden = _check(parts)
    except _DAMAGE as error:
        raise Problem("sheet.corrupt") from error
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue(), hidden


def _unpacked(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise Problem("sheet.encrypted")
        wanted = [entry for entry in entries if entry.filename.lower().endswith(_PARTS)]
        within(unpacked_megabytes=sum(entry.file_size for entry in wanted) / 2**20)
        if len(entries) > _MOST_ENTRIES or any(entry.compress_type not in (0, 8) for entry in wanted):
            raise Problem("sheet.corrupt")
        return {entry.filename: _part(archive, entry) for entry in wanted}


def _part(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Asking for a size bounds what is inflated. A header that understates it then fails its checksum."""
    with archive.open(entry) as part:
        return part.read(entry.file_size + 1)


def _check(parts: dict[str, bytes]) -> dict[str, Hidden]:
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Problem("sheet.encrypted")
    if b"spreadsheet" in parts.get("mimetype", b""):
        return _OpenDocument().measure(parts.get("content.xml", b""))
    if not any(name.lower().startswith(("xl/", "xl\\")) for name in parts):
        raise Problem("sheet.document")
    sheets = [part for name, part in parts.items() if re.search(r"worksheets/[^/]+$", name)]
    within(sheets=len(sheets))
    for sheet in sheets:
        cells = _FILLED_CELL.findall(sheet)
        within(
            rows=max((int(row) for _, row in cells), default=0),
            columns=max(map(_column_number, {letters for letters, _ in cells}), default=0),
        )
    return hidden_in_xlsx(parts)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocument:
    """An .ods says "repeat this row a million times" in a few bytes, and does so for its empty tail."""

    def __init__(self) -> None:
        self._sheets = self._row = self._column = 0
        self._name = ""
        self._hidden: dict[str, Hidden] = {}

    def measure(self, content: bytes) -> dict[str, Hidden]:
        parse(content, self._element)
        return self._hidden

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._sheets, self._row, self._column = self._sheets + 1, 0, 0
            self._name = attributes.get("table:name", "")
            within(sheets=self._sheets)
        elif name == "table:table-column":
            first = self._column + 1
            self._column += max(1, int(attributes.get("table:number-columns-repeated", 1)))
            if attributes.get("table:visibility", "visible") != "visible":
                self._hidden.setdefault(self._name, Hidden()).add_columns(first, self._column)
        elif name == "table:table-row":
            first = self._row + 1
            self._row += max(1, int(attributes.get("table:number-rows-repeated", 1)))
            if attributes.get("table:visibility", "visible") != "visible":
                rows = range(first, min(self._row, limit("rows")) + 1)
                self._hidden.setdefault(self._name, Hidden()).rows.update(rows)
            self._column = 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self._column += max(1, int(attributes.get("table:number-columns-repeated", 1)))
            if any(key.startswith("office:") for key in attributes):
                within(rows=self._row, columns=self._column)
