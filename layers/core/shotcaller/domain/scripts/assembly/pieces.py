"""Cutting a shot's cells into pieces that each have one role."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.assembly.inline import ANYWHERE, fields_in
from shotcaller.domain.scripts.assembly.names import is_person, is_short, name_of
from shotcaller.domain.scripts.labels import SPEECH, Role, is_unspoken_mark, role_in, role_of, split_label
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import RawShot
from shotcaller.domain.scripts.words import (
    ASIDE,
    ESCAPE,
    ESCAPED_TEXT,
    QUOTATION,
    as_label,
    has,
    is_escaped,
    is_quoted,
    rows_of,
    term,
)

_CANONICAL: dict[str, Role] = {
    "visual": "visual",
    "画面": "visual",
    "dialogue": "dialogue",
    "台词": "dialogue",
}
_IN_SPEECH: tuple[Role, ...] = ("unspoken", *SPEECH)


@dataclass(frozen=True, slots=True)
class Piece:
    """A `bare` piece has a label that is not known, and a `loose` one has none; `source` is all of either.

    A `further` piece is one more line of the piece before it. One `in_cell` is under a table's header.
    """

    role: Role | Literal["bare", "loose", "blank", "further"]
    label: str
    text: str
    row: int
    source: str = ""
    literal: bool = False
    in_cell: bool = False


def pieces_of(shot: RawShot) -> list[Piece]:
    return [piece for cell in shot.cells for piece in _of_cell(cell, shot.row)]


def _of_cell(cell: Field, row: int) -> Iterator[Piece]:
    label, rows = as_label(cell.label), rows_of(cell.text)
    if not label:
        yield from _of_prose(rows, row)
        return
    role = role_of(label) or "other"
    header = Piece(role, label, "", row, in_cell=True)
    if role in ("visual", *SPEECH):
        parts = (part for text in rows if text.strip() for part in fields_in(text.strip()))
        yield from (_under(header, part) for part in parts)
    elif cell.text.strip():
        yield replace(header, text="\n".join(filter(None, map(str.strip, rows))))


def _of_prose(rows: list[str], first: int) -> Iterator[Piece]:
    """A label alone on its row holds for the rows below it, up to a blank one or the next known label."""
    header = None
    for row, text in enumerate(rows, first):
        if is_escaped(text) or not text.strip():
            header = None
            yield _escaped(text, row)
            continue
        for part in fields_in(text.strip()):
            piece = _labelled(part, row)
            if piece.role in ("bare", "loose") and header:
                yield _under(replace(header, row=row), part)
            elif piece.role in ("bare", "loose") or piece.text:
                header = header if header and header.role in SPEECH and piece.role == "voice" else None
                yield _under(piece, piece.text) if piece.role in SPEECH else piece
            else:
                header = piece
                yield piece


def _escaped(text: str, row: int) -> Piece:
    if text.startswith(ESCAPE):
        return Piece("further", "", text[1:], row, literal=True)
    mark = ESCAPED_TEXT.search(text)
    if not mark:
        return Piece("blank", "", "", row)
    role, label = read_literal_label(text[: mark.start()].strip())
    return Piece(role, label, text[mark.end() :], row, literal=True)


def read_literal_label(label: str) -> tuple[Role, str]:
    """The role and name of the label before an escaped text. One that ends in an escape names a field."""
    if label.endswith(ESCAPE):
        return "other", label[:-1]
    outer, speaker = split_label(label)
    if role_of(outer) == "dialogue":
        return "voice", speaker
    # A table's second picture column, "Image prompt", is a field, and comes back as one.
    return _CANONICAL.get(label.lower(), "other"), label


def _labelled(part: str, row: int) -> Piece:
    wrapped = ASIDE.fullmatch(part) and role_in(part[1:-1]) in ANYWHERE
    label, text = split_label(part[1:-1].strip() if wrapped else part)
    if not label and (mark := ASIDE.match(part)) and is_unspoken_mark(mark[0]) and not has("sound", mark[0]):
        label, text = (mark[0][1:-1], rest) if (rest := part[mark.end() :].lstrip(":： ")) else ("", part)
    if label and not term("framing").fullmatch(name_of(label)):
        if role := role_of(label):
            # `On screen: "…"` and `On screen: STOP` are captions.
            shouted = text.isupper() and not (label.isupper() or HAN.search(text))
            shown = role == "visual" and has("shown", label) and (is_quoted(text) or shouted)
            return Piece("unspoken" if shown else role, label, text, row, part)
        if is_person(label) or (is_short(label) and not _introduces_speech(label, text)):
            return Piece("bare", label, text, row, part)
    return Piece("loose", "", part, row, part)


def _introduces_speech(label: str, text: str) -> bool:
    """In 她看着镜头：“…” the words before the colon are picture."""
    name = name_of(label)
    is_clause = len(HAN.findall(name)) > 4 or len(name.split()) > 2 or name.startswith(("她", "他"))
    return has("says", name) or (is_clause and QUOTATION.match(text) is not None)


def _under(header: Piece, part: str) -> Piece:
    inner = _labelled(part, header.row)
    names_shot = header.role == "visual" and has("unnumbered", inner.label) and not is_quoted(inner.text)
    if inner.role in _IN_SPEECH and inner.text and not names_shot:
        return replace(inner, in_cell=header.in_cell)
    if header.role == "visual" and inner.role == "bare":
        return replace(inner, in_cell=True)
    return replace(header, text=part)
