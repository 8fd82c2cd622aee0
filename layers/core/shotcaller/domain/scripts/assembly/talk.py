"""A talking-head script or a transcript labels nothing: its words are spoken, and its brackets are seen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shotcaller.domain.scripts import likeness
from shotcaller.domain.scripts.assembly.pieces import Piece
from shotcaller.domain.scripts.assembly.quoted import quotes_in
from shotcaller.domain.scripts.labels import SPEECH
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.words import ASIDE, ends_sentence, excerpt, fold, has, letters, masked, term

_OPENING_ASIDES = lazy(rf"(?:{ASIDE.pattern} ?)*+")


def with_talk(shots: Sequence[list[Piece]], notes: str) -> tuple[Sequence[list[Piece]], list[Doubt]]:
    """Unlabelled rows become speech if none describes, and something speaks for it.

    The notes may call it a talk, or half of the shots address the viewer or have a direction beside.
    """
    roles = {piece.role for pieces in shots for piece in pieces if not _is_bracketed_picture(piece)}
    rows = [[piece for piece in pieces if piece.role == "loose" and _words(piece)] for pieces in shots]
    if len(shots) < 2 or roles & {*SPEECH} or not any(rows):
        return shots, []
    addressing = [piece for own in rows for piece in own if _addresses(_words(piece))]
    personal = sum(any(_is_personal(_words(piece)) for piece in own) for own in rows) if addressing else 0
    directed = sum(bool(said) and any(map(_is_direction, own)) for own, said in zip(shots, rows, strict=True))
    is_talk = 2 * max(personal, directed) >= len(shots) or has("talk", notes)
    if not is_talk or roles & {"visual", "bare"} or any(_describes(_words(p)) for own in rows for p in own):
        return shots, [Doubt("not_taken_as_speech", p.row, {"text": excerpt(p.text)}) for p in addressing]
    said = [[part for piece in pieces for part in _as_said(piece)] for pieces in shots]
    return said, [Doubt("taken_as_talk", next(own[0].row for own in rows if own))]


def _words(piece: Piece) -> str:
    """What follows the brackets that open the row. A framing alone is no words."""
    opening = _OPENING_ASIDES.match(piece.text)
    words = piece.text[opening.end() if opening else 0 :]
    return words if letters(words) and not term("framing").fullmatch(fold(words)) else ""


def _is_bracketed_picture(piece: Piece) -> bool:
    return piece.role == "visual" and ASIDE.fullmatch(piece.source) is not None


def _is_direction(piece: Piece) -> bool:
    """Brackets alone in their row, or a phrase in them ahead of a sentence. （特写） is only a framing."""
    aside = ASIDE.match(piece.text) if piece.role == "loose" else None
    if not aside or has("sound", aside[0]):
        return _is_bracketed_picture(piece)
    is_phrase = len(likeness.words(aside[0])) > 3 and not (
        has("framing", aside[0]) or has("camera", aside[0])
    )
    return aside[0] == piece.text or (is_phrase and ends_sentence(piece.text))


def _addresses(words: str) -> bool:
    return has("addressing", masked(words)) and not _describes(words)


def _is_personal(words: str) -> bool:
    """A request to change a shot is personal too."""
    return (has("personal", words) or has("addressing", words)) and not has("edit", words)


def _describes(words: str) -> bool:
    bare = masked(words)
    subject = term("subject").match(bare) or term("person").match(bare)
    if has("camera", bare) or has("framing", bare) or (subject and not has("addressing", bare)):
        return True
    return any(quote.spoken for quote in quotes_in(words, frozenset()))


def _as_said(piece: Piece) -> Iterator[Piece]:
    if piece.role != "loose":
        yield piece
        return
    words = _words(piece)
    if seen := piece.text.removesuffix(words).strip():
        yield replace(piece, role="visual", text=seen)
    if words:
        yield replace(piece, role="dialogue", text=words)
