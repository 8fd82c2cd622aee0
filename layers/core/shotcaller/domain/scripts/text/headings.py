"""The rows that open a shot by its number: 【镜头1】, 分镜一, 第1镜, Scene 2, "3."."""

import re
from dataclasses import replace
from typing import Literal

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.labels import SPEECH, role_in
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.stamps import COUNT, SPAN, TIME, read_count
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row, cut
from shotcaller.domain.scripts.words import ESCAPE, fold, is_escaped, masked, source, unquoted

Kind = Literal["shot", "scene"]

SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ID = (
    rf"#?(?P<count>{COUNT}|(?:{'|'.join(SPELT)})\b)"
    r"(?P<sub>[-.]\d{1,2}(?=$|[ :(|\]】])|[a-d](?![a-z]))?"
)
_WORDS = {"shot": source("shot"), "scene": source("scene")}
_ORDINAL = {"shot": rf"个?(?:{source('shot')}|镜)", "scene": "个?(?:场景|画面|片段|[段场幕])"}
_NAMED = {
    kind: lazy(rf"(?:\d{{1,3}}[.、)] ?)?(?P<open>[【\[(] ?)?{word} {{0,3}}{_ID}")
    for kind, word in _WORDS.items()
}
_RANKED = {kind: lazy(rf"(?P<open>[【\[(] ?)?第 ?{_ID} ?{word}") for kind, word in _ORDINAL.items()}
_SEPARATED = lazy(r"$| ?[:(|【\[/·]| ?[.、,—–-](?!\d)| [—–-] ")
_TIMED = lazy(rf"[ ,、—–-]{{0,3}}{TIME}")
_CANONICAL = lazy(rf"[【\[] ?{source('shot')} {{0,3}}\d{{1,4}} ?[】\]]")
_INLINE = {
    kind: lazy(
        rf"(?:^|(?<=[。.!?;: ”\"]))"
        rf"(?:[【\[]{word} ?({COUNT})[】\]]|{word} ?({COUNT})(?: ?[:(\[【]|[, ]{{1,2}}{TIME})"
        rf"|第({COUNT})个?{word}[:(,])"
    )
    for kind, word in _WORDS.items()
}
_TIME_BEFORE = lazy(rf"[(\[【]?({TIME})[)\]】]?[ :|,—–-]{{0,4}}")
_LATER_WORD = {
    kind: lazy(rf"[(\[【]?[^:\d]{{0,10}}?[\d秒].{{0,60}}?(?:{word}|第)") for kind, word in _WORDS.items()
}
_SPAN_BEFORE = lazy(rf"(?<![\d:.])[(\[【]?{SPAN}[)\]】]?[ :|,—–-]{{0,4}}\Z")
_LONGEST_SPAN = 40
_INLINE_ITEM = lazy(
    rf"(?:^|(?<=[。.!?;:, ”\"」)]))(?<!\d[.:,])(?:\(?(\d{{1,2}})(?:[、)]|\.(?!\d)|\.(?={SPAN})))|([①-⑳])"
)
# "1.0-3秒" is an item and its span, and "1.0-2.5s" is a span.
_FROM_ZERO = rf"(?={SPAN})(?:0\d?:|(?<=(?<!\d)1\.)0[^\d.]{{1,6}}\d++(?!\.\d))"
# Each style of list has a group of its own.
_ITEM = lazy(
    rf"\(({COUNT})\)|[\[【](\d{{1,3}})[\]】]|[#s](\d{{1,3}})(?=[ :.|])|([①-⑳])|(?!\d)({COUNT})[、.]"
    rf"|(\d{{1,3}}+)(?:[、)]|\.(?!\d)|\.(?={_FROM_ZERO})| ?[|:](?!\d)| - | (?={TIME}))"
)


def named_heading(row: Row, kind: Kind, *, run_on: bool = False) -> Heading | None:
    """With `run_on`, Chinese may follow the number directly, as it does in a mere mention: 镜头2太短."""
    folded = fold(row.text)
    timed = _TIME_BEFORE.match(folded) if _LATER_WORD[kind].match(folded) and not row.is_escaped else None
    if timed and (found := _named(replace(row, text=row.text[timed.end() :]), kind, run_on=run_on)):
        return replace(found, time=row.text[slice(*timed.span(1))], canonical=False)
    return _named(row, kind, run_on=run_on)


def _named(row: Row, kind: Kind, *, run_on: bool) -> Heading | None:
    folded = fold(row.text)
    match = _NAMED[kind].match(folded) or _RANKED[kind].match(folded)
    if not match:
        return None
    rest, after = row.text[match.end() :], folded[match.end() :]
    if is_escaped(row.text) and not rest.lstrip("]】 ").startswith(ESCAPE):
        return None
    closed = match["open"] and re.match(r" ?[\]】)]", after)
    # "Shot 1 is wide" only speaks of a shot.
    titled = after.startswith(" ") and (row.is_title or not rest.lstrip()[:1].islower())
    if not (
        closed or titled or (run_on and HAN.match(after)) or _SEPARATED.match(after) or _TIMED.match(after)
    ):
        return None
    if match["open"]:
        rest = re.sub(r"[)）]" if match["open"][0] == "(" else r"[\]】]", " ", rest, count=1)
    number = SPELT.index(match["count"]) + 1 if match["count"] in SPELT else read_count(match["count"])
    return Heading(rest.strip(), None if match["sub"] else number, canonical=is_canonical(row.text))


def is_canonical(heading: str) -> bool:
    return _CANONICAL.match(fold(heading)) is not None


def list_item(row: Row) -> Heading | None:
    match = None if is_escaped(row.text) else _ITEM.match(fold(row.text))
    if not match:
        return None
    number = read_count(match[match.lastindex or 0])
    return Heading(row.text[match.end() :].strip(), number, list_style=match.lastindex)


def cut_at_headings(rows: list[Row], kind: Kind) -> list[Row]:
    """A paragraph may run its shots together. Only the next number cuts it: "like Shot 1:" does not."""
    parts, expected = [], 1
    for row in rows:
        places = []
        hidden = "" if row.is_escaped else (unquoted if re.search(r"[\[【]", row.text) else masked)(row.text)
        for found in _INLINE[kind].finditer(hidden):
            if read_count(found[1] or found[2] or found[3]) == expected:
                places.append(found.start())
                expected += 1
        parts += cut(row, _with_spans(hidden, places))
    return parts


def cut_at_items(row: Row) -> list[Row]:
    """The same for "1. … 2. …", unless the list is within one field of a shot."""
    if row.is_escaped or role_in(row.text) in ("visual", "unspoken", *SPEECH):
        return [row]
    places: list[int] = []
    # Brackets stay, since "(2)" is an item.
    for found in _INLINE_ITEM.finditer(unquoted(row.text)):
        if read_count(found[1] or found[2]) == len(places) + 1:
            places.append(found.start())
    return cut(row, places) if len(places) > 1 else [row]


def _with_spans(hidden: str, places: list[int]) -> list[int]:
    """Where a span stands before every heading, the first included, it is that shot's."""
    spans = [_SPAN_BEFORE.search(hidden, max(0, at - _LONGEST_SPAN), at) for at in places]
    return [span.start() for span in spans if span] if all(spans) else places
