"""Telling a list of shots from a list of anything else."""

import re
from itertools import pairwise

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.labels import SPEECH, role_in, role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.lengths import take_length
from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.text.marks import take_time
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import fold, has, source

_LABELS = lazy(r"(?:^|(?<=[ ;|,。.(【\[]))([^ :;|,。.(【\[\]】]{1,12}+)[:】\]]")
_LOOSE_ITEM = lazy(
    rf"\(?([a-z])(?:[)、]|\. )|(\d{{1,2}})(?! ?(?:{source('unit')}|{source('other_unit')})(?![a-z]))"
    r"(?:,? (?=[^\W\d])|,?(?=[\u4e00-\u9fff]))"
)
# A selling point may have a length too, so three items in four must have one.
_LOOSE_LENGTH = 0.7
_SENTENCE_CHARACTERS = 10
_SENTENCE_WORDS = 6


def shot_items(rows: list[Row], items: dict[int, Heading]) -> tuple[dict[int, Heading], bool]:
    """The items that are shots, and whether anything but their being sentences says so."""
    runs = _runs(rows, items)
    signs = {at: _signs(items[at].rest, rows[at + 1 : end]) for at, end in pairwise([*items, len(rows)])}
    rated = [(run, sum(signs[at] for at in run) / len(run)) for run in runs]
    # "Requirements: 1. a steady camera" has the trade's words too.
    rated = [(run, share) for run, share in rated if share > 1 or not _is_other(_above(rows, run[0]))]
    chosen = [run for run, share in rated if share >= 1]
    chosen = chosen or [run for run, share in rated if share >= 0.5 or _announced(_above(rows, run[0]))]
    if chosen:
        return {at: items[at] for run in _outermost(chosen) for at in run}, True
    if len(runs) == len(rated) == 1 and not _above(rows, runs[0][0]).endswith((":", "：")):
        plain = {at: items[at] for at in runs[0]}
        return (plain if all(_is_sentence(item.rest) for item in plain.values()) else {}), False
    return {}, False


def loose_items(rows: list[Row]) -> dict[int, Heading]:
    """Shots that begin with "a)" or a bare "1".

    Many a sentence does, so they must count up from the first, and half of them have a time or a field.
    """
    items: dict[int, Heading] = {}
    for at, row in enumerate(rows):
        if not row.is_escaped and (found := _LOOSE_ITEM.match(fold(row.text))):
            number = ord(found[1]) - ord("a") + 1 if found[1] else int(found[2])
            if number == len(items) + 1:
                items[at] = Heading(row.text[found.end() :].strip(), number, list_style=found.lastindex)
    bodies = ((items[at].rest, rows[at + 1 : end]) for at, end in pairwise([*items, len(rows)]))
    marked = sum(_signs(item, body) > 1 or bool(take_length(item)[0]) for item, body in bodies)
    return shot_items(rows, items)[0] if 2 * marked >= len(items) else {}


def measured_rows(rows: list[Row]) -> dict[int, Heading]:
    """Shots with no mark at all: most of the text's rows, each with a length amid its words."""
    items: dict[int, Heading] = {}
    for at, row in enumerate(rows):
        time, rest = ("", "") if row.is_escaped or role_in(row.text) else take_length(row.text)
        stamp = read_stamp(time) if time and len(rest) > 2 else None
        is_title = not items and (has("film", rest) or has("total", rest))
        if stamp and (stamp.length or stamp.end or 0) <= LONGEST_SHOT and not (is_title or has("edit", rest)):
            items[at] = Heading(rest, time=time)
    unlabelled = sum(bool(row.text) and not role_in(row.text) for row in rows)
    is_list = len(items) > 2 and 2 * len(items) >= unlabelled
    return items if is_list and not _is_other(_above(rows, min(items))) else {}


def _outermost(runs: list[list[int]]) -> list[list[int]]:
    """A list within an item is that item's text."""
    kept = runs[:1]
    for run in runs[1:]:
        if run[0] > kept[-1][-1]:
            kept.append(run)
    return kept


def _runs(rows: list[Row], items: dict[int, Heading]) -> list[list[int]]:
    """Lists that count up, each in one style. Markdown lets every item be "1."."""
    runs: list[list[int]] = []
    latest: dict[tuple[object, ...], list[int]] = {}
    for at, item in items.items():
        style = (item.list_style, rows[at].is_title, rows[at].indent > 1)
        run = latest.get(style)
        if run is None or (item.number == 1 and items[run[-1]].number not in (0, 1)):
            run = latest[style] = []
            runs.append(run)
        run.append(at)
    return [run for run in runs if len(run) > 1]


def _signs(item: str, body: list[Row]) -> float:
    """A field or a time is worth more than a word of the trade."""
    texts = [item, *(row.text for row in body)]
    roles = {role_of(found[1]) for text in texts for found in _LABELS.finditer(fold(text))}
    time, rest = take_time(item)
    if roles & {"visual", *SPEECH} or (time and not re.search("分|min", time) and len(rest) > 2):
        return 2
    if has("framing", item) or has("camera", item):
        return 1
    return _LOOSE_LENGTH if take_length(item)[0] else 0


def _above(rows: list[Row], at: int) -> str:
    return next((row.text for row in reversed(rows[max(0, at - 3) : at]) if row.text), "")


def _announced(intro: str) -> bool:
    return has("shot_list", _last_clause(intro))


def _is_other(intro: str) -> bool:
    return intro.endswith((":", "：")) and has("other_list", _last_clause(intro)) and not _announced(intro)


def _last_clause(intro: str) -> str:
    return re.split(r"[,，。;；]|\. ", intro.rstrip("。."))[-1]


def _is_sentence(text: str) -> bool:
    return len(HAN.findall(text)) >= _SENTENCE_CHARACTERS or len(text.split()) >= _SENTENCE_WORDS
