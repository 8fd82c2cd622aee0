"""Reading one JSON value that may be badly written, without inventing its end."""

import json
import re
from collections import Counter
from dataclasses import dataclass

import json_repair

from shotcaller.domain.scripts.lazy import lazy

_LONGEST_REPAIR = 40_000
_DECODER = json.JSONDecoder(strict=False)
_KEY = r"""(?:"[^"\n]{1,40}"|'\w{1,40}'|[a-zA-Z_]{1,40}(?=: ?["\[\d]))\s*+:"""
_CLOSER = r",?\s*+[}\]](?:\s*+[,}\]]|[ \t]*+(?:[\r\n`]|\Z)|[^\"]*+\Z)"
_ENDS_KEY = lazy(r"\s*+:")
_ENDS_MEMBER = lazy(rf"\s*+(?:{_CLOSER}|,?\s*+{_KEY}|\Z)")
_ENDS_ITEM = lazy(rf"\s*+(?:{_CLOSER}|,\s*+[\"{{\[\d]|\Z)")
_IN_STRING = lazy(r'\\.|"', re.S)
_NOT_WORDS = lazy(r"\\u[0-9a-fA-F]{4}|\\.|\b(?:None|True|False)\b|[\W_0]")


@dataclass(frozen=True, slots=True)
class Value:
    """`intact` is false where repairing it lost some of its words."""

    data: object
    end: int
    intact: bool = True


def read_value(text: str, start: int) -> Value | None:
    """The object or list that opens at `start`, or None if it never closes."""
    try:
        return Value(*_DECODER.raw_decode(text, start))
    except (ValueError, RecursionError):
        scanned = _scan(text, start)
    if scanned is None:
        return None
    source, end = scanned
    try:
        data = _parse(source)
        return Value(data, end, intact=not _letters(source) - _letters(json.dumps(data, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return Value(None, end, intact=False)


def _parse(source: str) -> object:
    try:
        return _DECODER.decode(source)
    except ValueError:
        # The library's time grows faster than its input.
        if len(source) > _LONGEST_REPAIR:
            raise
        return json_repair.loads(source)


def _letters(source: str) -> Counter[str]:
    return Counter(_NOT_WORDS.sub("", source))


def _scan(text: str, start: int) -> tuple[str, int] | None:
    """The value's source with the quotes inside its strings escaped, and where it ends."""
    pieces: list[str] = []
    brackets: list[str] = []
    at, previous = start, ""
    while at < len(text):
        piece = char = text[at]
        at += 1
        if char == '"' and previous in ("{", "[", ",", ":", '"'):
            in_object = _ENDS_MEMBER if previous == ":" else _ENDS_KEY
            piece, at = _string(text, at, in_object if brackets[-1] == "{" else _ENDS_ITEM)
        elif char in "{[":
            brackets.append(char)
        elif char in "}]":
            brackets.pop()
        pieces.append(piece)
        if not brackets:
            return "".join(pieces), at
        previous = char.strip() or previous
    return None


def _string(text: str, at: int, ending: re.Pattern[str]) -> tuple[str, int]:
    """A quote ends a string only if what follows it could follow that string."""
    parts = []
    for found in _IN_STRING.finditer(text, at):
        if found[0] == '"':
            parts.append(text[at : found.start()])
            at = found.end()
            if ending.match(text, at):
                return '"' + '\\"'.join(parts) + '"', at
    return "", len(text)
