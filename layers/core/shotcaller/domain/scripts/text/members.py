"""The members of a JSON or YAML value, as a shot's cells or as notes."""

import re
from collections.abc import Iterator, Mapping

from shotcaller.domain.reply.words import flat, is_key, noted, tidy
from shotcaller.domain.scripts.labels import SPEECH, role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.text.headings import named_heading
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import fold, has

_DEEPEST = 12
_VOICE = lazy(r"voice(?:[ _]?style)?|配音(?:风格|要求)")
_OF_FILM = lazy(r"visual|camera|shot(?![a-z])|^shot|cinematography|画面|镜|景别")


def is_too_deep(value: object, depth: int = 0) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > _DEEPEST or any(is_too_deep(item, depth + 1) for item in items)


def as_shots(value: list[object], key: str) -> list[Heading]:
    """Empty unless it is a list of shots."""
    shots = [_shot(item) for item in value]
    named = has("shot_list", key.replace("_", " "))
    return shots if any(_is_shot(shot, named=named) for shot in shots) else []


def keyed_shots(data: Mapping[str, object]) -> dict[str, Heading]:
    """Those under keys such as "0-3s" and "shot_1"."""
    shots = {key: shot for key, item in data.items() if (shot := _keyed(key, item))}
    return shots if len(shots) > 1 else {}


def is_lone_shot(data: Mapping[str, object]) -> bool:
    return len(data) > 2 and _is_shot(_shot(data), named=False) and any(map(_is_of_film, data))


def cells_of(data: Mapping[str, object]) -> Iterator[Field]:
    for key, value in data.items():
        label, role = tidy(key), role_of(key)
        items = value if isinstance(value, list) else [value]
        if _names_voice(key, data):
            yield Field("sound", flat({label: value}))
        elif role in ("dialogue", "voice"):
            yield from (Field(label, text) for item in items if (text := _line(item)))
        elif isinstance(value, dict) and (role == "audio" or _holds_text(value)):
            yield from _nested(label, value)
        elif text := flat(value):
            counts = text.isdecimal() and has("section", label) and not _is_time(label)
            yield Field("#" if counts else label, text)


def _shot(item: object) -> Heading:
    return Heading("", cells=tuple(cells_of(item))) if isinstance(item, dict) else Heading(flat(item))


def _keyed(key: str, item: object) -> Heading | None:
    row, stamp = Row(0, key, key.replace("_", " ")), read_stamp(key)
    heading = named_heading(row, "shot") or named_heading(row, "scene")
    if not heading and not (stamp and stamp.end and re.search("[s秒:]", key)):
        return None
    heading, shot = heading or Heading("", time=key), _shot(item)
    return Heading(f"{heading.rest} {shot.rest}".strip(), heading.number, time=heading.time, cells=shot.cells)


def _is_shot(shot: Heading, *, named: bool) -> bool:
    """A product has a description too, and a message has content and a time."""
    roles = {role_of(cell.label) for cell in shot.cells}
    if named:
        return bool(shot.rest or roles & {"visual", "action", *SPEECH})
    timed = any(_is_time(cell.label) and read_stamp(cell.text) for cell in shot.cells)
    filmed = timed or roles & {*SPEECH} or any(_is_of_film(cell.label) for cell in shot.cells)
    return bool(roles & {"visual", "action"} and filmed)


def _names_voice(key: str, data: Mapping[str, object]) -> bool:
    """Beside the words, "voice" is how they sound."""
    return _VOICE.fullmatch(fold(key)) is not None and sum(role_of(other) in SPEECH for other in data) > 1


def _is_time(key: str) -> bool:
    return role_of(key) in ("time", "start", "end")


def _is_of_film(key: str) -> bool:
    return _OF_FILM.search(fold(key)) is not None


def _holds_text(data: Mapping[str, object]) -> bool:
    return any(role_of(key) in ("visual", "action", "dialogue", "voice") or _is_time(key) for key in data)


def _holds_speech(data: Mapping[str, object]) -> bool:
    return any(role_of(key) in SPEECH or _is_time(key) for key in data)


def _nested(label: str, data: Mapping[str, object]) -> Iterator[Field]:
    """Under "camera" or "music", a description is of that, and not the picture."""
    role = role_of(label)
    if role in ("other", "unspoken", "notes", "speaker") or (role == "action" and not _holds_speech(data)):
        yield Field(label, flat(data))
        return
    for cell in cells_of(data):
        is_sound = role == "audio" and role_of(cell.label) not in ("unspoken", "speaker", *SPEECH)
        yield Field("sound", f"{cell.label}: {cell.text}") if is_sound else cell


def _line(item: object) -> str:
    """Of {"speaker": "Ana", "line": "Hi", "tone": "warm"}: what is neither name nor words is a direction."""
    if not isinstance(item, dict):
        return flat(item)
    words = [key for key in item if is_key(key, "words") or role_of(key) in ("visual", "dialogue", "voice")]
    names = [key for key in item if is_key(key, "speaker") or role_of(key) == "speaker"]
    if not words and not names and not any(map(role_of, item)):
        return "\n".join(noted(item))
    said, name = (flat([item[key] for key in keys]) for keys in (words, names))
    others = {key: value for key, value in item.items() if key not in (*words, *names)}
    if not words and (texts := [key for key, value in others.items() if isinstance(value, str)]):
        said = flat(others.pop(max(texts, key=lambda key: len(others[key]))))
    rest = flat([value if isinstance(value, str) else {key: value} for key, value in others.items()])
    directed = f"({rest}) {said}".strip() if rest else said
    return f"{name}: {directed}" if name and directed else directed
