"""A text's rows, with and without their Markdown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from shotcaller.domain.scripts.labels import split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import ESCAPE, ends_sentence, is_escaped, rows_of

_INVISIBLE = lazy(r"[\ufeff\u200b\u2060]")
_RULE = lazy(r"(?:`{3,}+|~{3,}+)(?:text|txt|plaintext|markdown|md|srt|vtt|jsonc?|ya?ml)?|[-=*_—─━·. ]{3,}+")
# Bullets, with Word's private ones, and emoji.
_ORNAMENTS = (
    r"•·●○◆◇■□▪▶►▸➤※\uf0a7\uf0b7\uf0d8\u23e9-\u23fa\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f300-\U0001faff"
)
_OPENING = lazy(rf"(?:[\s>{_ORNAMENTS}]|#++(?![\d:：])|[-*+–—](?=\s)|-(?=[^\x00-\x7f]))*+")
_EMPHASIS = lazy(r"\*{2,3}|(?<!\w)__(?=\w)|(?<=[^\W_])__(?!\w)|(?<![\w*])\*(?=[^\s*])|(?<=[^\s*])\*(?![\w*])")
_ESCAPED_TITLE = lazy(r"[\[【][^\]】]{1,12}[\]】] ?\\")
_MICROPHONE = lazy("[🎙🎤🗣]")
_KEYCAP = lazy(r"(?<=\d)\ufe0f?\u20e3")


@dataclass(frozen=True, slots=True)
class Row:
    """`text` is `source` without its dress. A rule or a fence has none, like a blank row."""

    number: int
    source: str
    text: str

    @property
    def is_rule(self) -> bool:
        return not self.text and _RULE.fullmatch(self.source.strip()) is not None

    @property
    def is_title(self) -> bool:
        """A Markdown heading, or bold from end to end."""
        source = self.source.strip().rstrip(":：")
        bold = (
            source.endswith("**")
            and source.count("**") == 2
            and source.partition("**")[2][:1] == self.text[:1]
        )
        return bool(self.text) and not is_escaped(self.source) and (bold or bool(re.match(r"#+ ", source)))

    @property
    def is_escaped(self) -> bool:
        return _is_literal(self.source)

    @property
    def indent(self) -> int:
        return len(self.source) - len(self.source.lstrip())


def read_rows(text: str) -> list[Row]:
    return [_row(number, source) for number, source in enumerate(rows_of(text.lstrip("\ufeff")), 1)]


def cut(row: Row, places: list[int]) -> list[Row]:
    """The row in parts, where it runs several shots together."""
    if not any(places):
        return [row]
    parts = (row.text[start:end].strip() for start, end in pairwise([0, *places, len(row.text)]))
    return [Row(row.number, part, part) for part in parts if part]


def as_notes(rows: Iterable[Row]) -> str:
    kept = (row.source for row in rows if row.text)
    return "\n".join(source[1:] if source.startswith(ESCAPE) else source.strip() for source in kept)


def _is_literal(source: str) -> bool:
    return is_escaped(source) or _ESCAPED_TITLE.match(source) is not None


def _row(number: int, source: str) -> Row:
    if _is_literal(source):
        return Row(number, source, source)
    text = _INVISIBLE.sub("", source).strip()
    if _RULE.fullmatch(text):
        return Row(number, source, "")
    return Row(number, source, undressed(_KEYCAP.sub(". ", _EMPHASIS.sub("", text))))


def undressed(text: str) -> str:
    """Without the bullets and emoji that open it."""
    opening = _OPENING.match(text)
    ornaments = opening[0] if opening else ""
    text = text[len(ornaments) :].strip()
    # A microphone may be all the label that a line has.
    is_said = _MICROPHONE.search(ornaments) and "#" not in ornaments and ends_sentence(text.rstrip('"”'))
    return f"VO: {text}" if is_said and not split_label(text)[0] else text
