"""Tables that have no header across their top: it runs down the side, or there is none that we know."""

import re
from collections.abc import Sequence

from shotcaller.domain.scripts.labels import role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.tables.columns import column_texts, is_ordinal, mostly, wordiness
from shotcaller.domain.scripts.tables.grid import Row
from shotcaller.domain.scripts.tables.headers import Column, column_of, header_at, is_figure
from shotcaller.domain.scripts.tables.sections import Section
from shotcaller.domain.scripts.tables.times import is_date, is_time
from shotcaller.domain.scripts.words import ends_sentence, has, is_quoted

_PROSE_WORDS = 2.5
_RECORD = lazy(r"[A-Za-z-]{0,6}\d{5,}|[A-Z]{2,6}-?\d{3,}|[$¥￥€£].*|\S+@\S+")
_SHOT_SECONDS = lazy(r"(?:[1-5]?\d|60)(?:[.,]\d\d?)?")


def turned(rows: Sequence[Row]) -> list[Section]:
    """A table with a shot in each column. Its rows are then numbered as the sheet's columns."""
    side = min((row.filled[0] for row in rows if len(row.filled) > 1), default=0)
    lines = [row for row in rows if row.filled[-1] > side and (row.at(side) or len(row.filled) > 1)]
    labels = [row.at(side) for row in lines]
    if len(lines) < 2 or len(set(labels)) < len(labels):
        return []
    width = max(len(row.cells) for row in lines)
    flipped = [Row(column + 1, tuple(row.at(column) for row in lines)) for column in range(side, width)]
    header = header_at(flipped[:1], 0)
    if not (header and header.of_shots and header.plain):
        return []
    used = {row.number for row in lines}
    around = [row for row in rows if row.number not in used]
    return [Section(rows=around), Section(header.columns, [row for row in flipped[1:] if row.filled])]


def one_column(rows: Sequence[Row]) -> list[Section]:
    """Pictures, or lines, listed under a header of their own."""
    if len(rows) < 2 or any(row.filled != rows[0].filled[:1] for row in rows):
        return []
    columns = tuple(map(column_of, rows[0].cells))
    column = columns[rows[0].filled[0]]
    sure = column.role in ("visual", "speech") and column.exact and not column.vague
    return [Section(columns, list(rows[1:]))] if sure else []


def guessed(rows: Sequence[Row]) -> list[Section]:
    """Columns known by what they hold. It takes times, or shot numbers, beside prose."""
    start = next(
        (at for at, row in enumerate(rows) if any(map(_counts, row.cells)) and len(row.filled) > 1), None
    )
    if start is None:
        return []
    above, body = list(rows[:start]), list(rows[start:])
    labels = above.pop() if above and len(above[-1].filled) >= len(body[0].filled) else Row(0, ())
    texts = column_texts(body, max(len(row.cells) for row in body))
    known = [column_of(label).role for label in labels.cells]
    if "foreign" in known or any(mostly(_of_a_record, held) for held in texts):
        return []
    roles = _roles(texts)
    if not _is_convincing(roles, texts, labelled=bool(labels.cells)):
        return []
    columns = tuple(Column(labels.at(at), role or "field", exact=True) for at, role in enumerate(roles))
    return [Section(rows=above), Section(columns, body)]


def _roles(texts: list[list[str]]) -> list[str]:
    roles = [""] * len(texts)

    def give(role: str, candidates: list[int]) -> None:
        if free := [at for at in candidates if not roles[at]]:
            roles[free[0]] = role

    columns = range(len(texts))
    give("number", [at for at in columns if _counts_up(texts[at])])
    give("time", [at for at in columns if mostly(_has_unit, texts[at])])
    if "time" not in roles:
        give("duration", [at for at in columns if mostly(_SHOT_SECONDS.fullmatch, texts[at])])
    prose = [at for at in columns if not roles[at] and wordiness(texts[at]) >= _PROSE_WORDS]
    give("speech", [at for at in prose if mostly(_is_attributed, texts[at])])
    if "speech" not in roles and len(prose) > 1:
        give(
            "speech",
            sorted(prose[::-1] if len(prose) == 2 else prose[1:], key=lambda at: -_spokenness(texts[at])),
        )
    give("visual", sorted(prose, key=lambda at: -wordiness(texts[at])))
    return roles


def _is_convincing(roles: list[str], texts: list[list[str]], *, labelled: bool) -> bool:
    if "visual" not in roles and "speech" not in roles:
        return False
    if "time" in roles:
        first = texts[roles.index("time")][0]
        # An agenda's times are of the day.
        return not re.match(r"(?:0?[5-9]|[12]\d):\d\d", first) and (
            len(texts[roles.index("time")]) > 1 or ":" not in first
        )
    named = "number" in roles and re.search(
        r"[镜鏡]|shot|scene", texts[roles.index("number")][0], re.IGNORECASE
    )
    spoken = "speech" in roles and "visual" in roles and _spokenness(texts[roles.index("speech")]) >= 0.5
    attributed = spoken and mostly(_is_attributed, texts[roles.index("speech")])
    return (
        bool(named) or attributed or (spoken and "duration" in roles and (not labelled or "number" in roles))
    )


def _counts(text: str) -> bool:
    return is_ordinal(text) or is_figure(text) or is_time(text)


def _counts_up(texts: list[str]) -> bool:
    numbers = [int(digits[0]) for text in texts if is_ordinal(text) and (digits := re.findall(r"\d+", text))]
    return mostly(is_ordinal, texts) and numbers[:3] == [1, 2, 3][: len(numbers)]


def _has_unit(text: str) -> bool:
    return is_time(text) and not _SHOT_SECONDS.fullmatch(text) and not text.isdecimal()


def _of_a_record(text: str) -> bool:
    return is_date(text) or bool(_RECORD.fullmatch(text))


def _is_attributed(text: str) -> bool:
    label = split_label(text)[0]
    return is_quoted(text) or (bool(label) and role_of(label) in (None, "voice", "dialogue"))


def _spokenness(texts: list[str]) -> float:
    signs = (ends_sentence(text) + has("personal", text) + _is_attributed(text) for text in texts)
    return sum(signs) / len(texts)
