"""Making what can be made of an answer that did not begin with its line of JSON."""

import re
from dataclasses import dataclass
from itertools import dropwhile

from shotcaller.domain.language import Language
from shotcaller.domain.reply.events import Meta
from shotcaller.domain.reply.json_answer import Answer, answers
from shotcaller.domain.reply.loose_json import read_value
from shotcaller.domain.reply.markers import MARKER, PROMPT
from shotcaller.domain.reply.rows import script_rows
from shotcaller.domain.scripts.lazy import lazy

_MOST_VALUES = 16
_OBJECT = r"""\{\s*+(?:["'“}]|\w{1,40}\s*+:|\w{0,40}\Z)"""
_LIST = r"""\[\s*+(?:["'\[\]]|\d{1,9}\s*+[,\]]|\Z)"""
_JSON = lazy(rf"(?:\[\s*+)?{_OBJECT}|(?:^|(?<=[:：\]}}]))[ \t]{{0,8}}(?P<list>{_LIST})", re.M)
_JSON_ROW = lazy(r"""\s*+["'{}\[\]]""")


@dataclass(frozen=True, slots=True)
class Recovered:
    """`text` is what should have followed the line of JSON."""

    meta: Meta | None
    text: str
    whole: bool


@dataclass(frozen=True, slots=True)
class _Parts:
    prose: list[str]
    found: list[Answer]
    whole: bool
    unclosed: bool = False


def recover(text: str, language: Language) -> Recovered:
    parts = _take_apart(text, language)
    metas = [answer.meta for answer in parts.found if answer.meta]
    meta = next((meta for meta in metas if meta.action), next(iter(metas), None))
    reply = next((answer.reply for answer in parts.found if answer.reply), "")
    body = max((answer.body for answer in parts.found), key=len, default="")
    if not (meta or reply or body or parts.unclosed) and any(script_rows("".join(parts.prose))):
        # Prose that happens to hold brackets.
        return Recovered(None, text, whole=True)
    before, marker, after = _partition("\n".join(parts.prose))
    if marker and any(script_rows(after)):
        body = after
    shown = reply or before
    if reply and not (body or marker) and any(script_rows(parts.prose[-1])):
        shown = f"{reply}\n{parts.prose[-1]}"
    return Recovered(meta, f"{shown}\n{marker or PROMPT}\n{body}" if body or marker else shown, parts.whole)


def _partition(text: str) -> tuple[str, str, str]:
    marker = MARKER.search(text)
    return (text[: marker.start()], marker[0], text[marker.end() :]) if marker else (text, "", "")


def _take_apart(text: str, language: Language) -> _Parts:
    """The JSON values ahead of the marker, and the prose around them."""
    prose: list[str] = []
    found: list[Answer] = []
    at, whole = 0, True
    for _ in range(_MOST_VALUES):
        opened = _JSON.search(text, at)
        if not opened or MARKER.search(text, at, opened.start()):
            break
        start = opened.start("list" if opened["list"] else 0)
        prose.append(text[at:start])
        value = read_value(text, start)
        if value is None:
            rest = _after_unclosed(text[start:])
            return _Parts([*prose, rest], found, whole and bool(rest), unclosed=True)
        found += answers(value.data, language)
        at, whole = value.end, whole and value.intact
    return _Parts([*prose, text[at:]], found, whole)


def _after_unclosed(text: str) -> str:
    """Nothing, unless the model only left out a bracket and then kept to the format."""
    rest = "\n".join(dropwhile(_JSON_ROW.match, text.split("\n")))
    between_strings = text[: len(text) - len(rest)].count('"') % 2 == 0
    return rest if between_strings and MARKER.search(rest) else ""
