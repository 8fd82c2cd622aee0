"""What a model says about a source. None of these words is ever stored: they are only looked for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from shotcaller.domain.reply.loose_json import read_value
from shotcaller.domain.reply.meta import read_seconds
from shotcaller.domain.reply.words import is_key, text_under, values
from shotcaller.domain.routing.lexicon import fold
from shotcaller.domain.scripts.assembly.names import may_be_name
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line, Shot
from shotcaller.domain.scripts.pointing.marks import LABEL, TIME, key_of

_OPENING = lazy(r"[{\[]")
_MOST_VALUES = 8
_DEEPEST = 4
_KNOWN = ("title", "seconds", "visual", "description", "dialogue", "number", "speaker")


@dataclass(frozen=True, slots=True)
class Pointers:
    shots: tuple[Shot, ...]
    notes: tuple[str, ...] = ()


def read_pointers(answer: str) -> Pointers | None:
    """The JSON value with the most shots, or None if no value fits."""
    text = answer.rpartition("</think>")[2]
    found: list[Pointers] = []
    at = unclosed = 0
    while unclosed < _MOST_VALUES and (opening := _OPENING.search(text, at)):
        value = read_value(text, opening.start())
        if value is None and re.match(r"\s*[{\"]", text[opening.end() :]):
            return None  # Cut short: what is whole inside it is only a part of the answer.
        at, unclosed = (value.end, unclosed) if value else (opening.end(), unclosed + 1)
        if value and value.intact:
            found += _fitting(value.data, 0)
    return max(found, key=lambda pointers: len(pointers.shots), default=None)


def _fitting(value: object, depth: int) -> Iterator[Pointers]:
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        if shots := _shots(value):
            yield Pointers(shots)
        for item in value:
            yield from _fitting(item, depth + 1)
    elif isinstance(value, dict):
        notes = tuple(text for item in values(value, "notes") for text in _texts(item))
        for listed in values(value, "script"):
            if isinstance(listed, list) and (not listed or _shots(listed)):
                yield Pointers(_shots(listed), notes)
        if depth == 0 and (shots := _shots([value])):
            yield Pointers(shots)
        for item in value.values():
            yield from _fitting(item, depth + 1)


def _shots(items: list[object]) -> tuple[Shot, ...]:
    shots = (_shot(item) for item in items if isinstance(item, dict) and not _holds_shots(item))
    return tuple(shot for shot in shots if shot.visual or shot.lines or (shot.title and shot.seconds))


def _holds_shots(item: Mapping[str, object]) -> bool:
    return any(isinstance(value, list) for value in values(item, "script"))


def _shot(item: Mapping[str, object]) -> Shot:
    pictures = values(item, "visual") or values(item, "description")
    spoken = (each for value in values(item, "dialogue") for each in _listed(value))
    lines = (
        line
        for each in spoken
        for line in _lines(each, text_under({"speaker": item.get("speaker")}, "speaker"))
    )
    fields = (
        field for key, value in item.items() if not is_key(key, *_KNOWN) for field in _fields(key, value)
    )
    return Shot(
        text_under(item, "title"),
        next(filter(None, map(read_seconds, values(item, "seconds"))), None),
        "\n".join(_texts(pictures)),
        tuple(line for line in lines if any(map(str.isalnum, line.text))),
        tuple(field for field in fields if not TIME.fullmatch(fold(field.text))),
    )


def _lines(value: object, speaker: str) -> Iterator[Line]:
    if isinstance(value, dict):
        speaker, value = text_under(value, "speaker"), text_under(value, "words")
    for row in (row for text in _texts(value) for row in text.splitlines()):
        label = LABEL.match(fold(row))
        if label and role_of(label[1]) == "dialogue":
            row = row[label.end() :]
            label = LABEL.match(fold(row))
        if label and (key_of(speaker) == key_of(label[1]) if speaker else may_be_name(label[1])):
            yield Line(row[: label.end(1)].strip(), row[label.end() :].strip())
        else:
            yield Line(speaker, row)


def _fields(key: str, value: object) -> Iterator[Field]:
    for item in _listed(value):
        if not isinstance(item, dict):
            yield from (Field("" if key == "fields" else key, text) for text in _texts(item))
        elif "text" in item:
            yield from (Field("".join(_texts(item.get("label"))), text) for text in _texts(item["text"]))
        else:
            yield from (Field(label, text) for label, each in item.items() for text in _texts(each))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> list[str]:
    items = (item for each in _listed(value) for item in _listed(each))
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]
