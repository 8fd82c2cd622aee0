"""Each column's one role, settled by its header and by what it holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shotcaller.domain.language import HAN, detect_language
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.tables.grid import Row, mentions
from shotcaller.domain.scripts.tables.headers import OF_PICTURE, SPOKEN, TIMES, Column, is_figure
from shotcaller.domain.scripts.tables.times import is_time
from shotcaller.domain.scripts.words import ends_sentence, has, is_placeholder

_COUNT = r"(?:\d{1,4}|[一二三四五六七八九十]{1,3}|[①-⑳])"
_NAME = r"(?:分?[镜鏡][头頭]?|[场場]景?|片段|shot|scene|sc|cut|clip|frame|no|[sp#])"
_ORDINAL = lazy(
    rf"[【\[(（]?(?:第|{_NAME}\.? ?)?({_COUNT})(?:个?[镜鏡][头頭]?)?[】\])）.、:：]?", re.IGNORECASE
)
_NAMED = lazy(
    rf"(?:[【\[]?{_NAME} ?{_COUNT}(?:[】\]\s、:：]+|[.–—-] ?(?!\d)|(?=[(（]))"
    r"|\d{1,4}(?:[.)] |[、\n]|[. ](?!\d)| ?[–—-] (?!\d)|(?=[(（])))(.+)",
    re.I | re.S,
)
_CODE = lazy(
    r"[A-Za-z]{0,4}[ _-]?\d{1,4}(?:[-._/][A-Za-z]{0,2}\d{1,4}){0,2}[A-Za-z]?|[A-Za-z]|\d\d?月\d\d?日"
    r"|\d(?:\.\d{1,9})?E\+0\d|#[A-Z/0]{3,6}[!?]?"
)
_SINGLE = ("number", "title", "visual", "speaker", "script", "id", "notes", "more", *TIMES)


@dataclass(frozen=True, slots=True)
class Layout:
    labels: tuple[str, ...]
    roles: tuple[str, ...]

    def find(self, role: str) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    def role(self, column: int) -> str:
        return self.roles[column] if column < len(self.roles) else ""

    def label(self, column: int) -> str:
        return self.labels[column] if column < len(self.labels) else ""

    def holds(self, row: Row, *roles: str) -> bool:
        return any(self.role(column) in roles for column in row.filled)


def is_ordinal(text: str) -> bool:
    """3, 03, 镜头3 or "Shot 3": it says nothing but the shot's place."""
    return bool(_ORDINAL.fullmatch(text))


def is_number(text: str) -> bool:
    """An ordinal, an id such as 2-1 or 4B, a formula's #REF!, or an ordinal with a name."""
    return is_ordinal(text) or bool(_CODE.fullmatch(text)) or bool(name_after_number(text))


def is_first(text: str) -> bool:
    match = _ORDINAL.fullmatch(text)
    return match is not None and match[1].lstrip("0") in ("1", "一", "①")


def name_after_number(text: str) -> str:
    match = _NAMED.fullmatch(text)
    return match[1].strip("-–— ") if match and not _is_only_time(text) else ""


def _is_only_time(text: str) -> bool:
    """Not "2 (3s)", which is a shot's number and its length."""
    return is_time(text) and not re.match(r"\d+ ?[(（]", text)


def wordiness(texts: Sequence[str]) -> float:
    """Words in a cell on average, two Chinese characters making one."""
    words = sum(
        len(HAN.findall(text)) / 2 + len(re.findall(r"[^\W\d_]+", HAN.sub(" ", text))) for text in texts
    )
    return words / max(1, len(texts))


def mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    return bool(texts) and sum(bool(test(text)) for text in texts) * 5 >= len(texts) * 3


def column_texts(rows: Sequence[Row], width: int) -> list[list[str]]:
    """What each column holds, leaving out the headings and remarks that stand alone in a row."""
    texts: list[list[str]] = [[] for _ in range(width)]
    for row in [row for row in rows if len(row.filled) > 1] or rows:
        for column in row.filled:
            if column < width:
                texts[column].append(row.cells[column])
    return texts


def settle(columns: Sequence[Column], rows: Sequence[Row]) -> Layout:
    texts = column_texts(rows, len(columns))
    roles = [
        _by_content(column, held, at) for at, (column, held) in enumerate(zip(columns, texts, strict=True))
    ]
    if any(role in SPOKEN and not column.vague for role, column in zip(roles, columns, strict=True)):
        roles = ["field" if r in SPOKEN and c.vague else r for r, c in zip(roles, columns, strict=True)]
    for role in _SINGLE:
        rivals = [at for at, other in enumerate(roles) if other == role]
        rivals.sort(
            key=lambda at: (not texts[at], columns[at].vague, not columns[at].exact, columns[at].label)
        )
        if role == "number":
            rivals.sort(key=lambda at: (columns[at].role == "scene", -len(set(texts[at]))))
        for at in rivals[1:]:
            roles[at] = "spare" if role == "number" and columns[at].role != "scene" else "field"
    _voices(roles, texts)
    _stand_in(roles, texts)
    _picture_among_fields(columns, roles, texts)
    _unknown(columns, roles, texts)
    _translations(columns, roles, texts)
    if (
        "duration" in roles
        and "time" in roles
        and "start" not in roles
        and _are_starts(texts[roles.index("time")])
    ):
        roles[roles.index("time")] = "start"
    return Layout(tuple(column.label for column in columns), tuple(roles))


def _by_content(column: Column, texts: list[str], at: int) -> str:
    role = column.role
    if role == "cast" and (not column.exact or OF_PICTURE.search(column.label)) and wordiness(texts) > 3:
        return "field"
    if role in ("shot", "scene", "title") or (not column.label and at == 0):
        return _naming(column, texts)
    if role in TIMES:
        wordy = texts and not any(re.search(r"[\d一二两兩三四五六七八九十半]", text) for text in texts)
        return "field" if wordy or mentions(column.label, "frames") else role
    if role == "number" and texts and not mostly(is_number, texts) and not mostly(is_time, texts):
        return "shot"
    if role == "visual" and len(texts) > 1 and all(map(is_figure, texts)):
        return "field"
    if role == "id" and not any(text.startswith("bv-") for text in texts):
        return "script"
    return "field" if role == "foreign" or (column.label and not role) else role


def _naming(column: Column, texts: list[str]) -> str:
    """People name a shot by its time, its number, its framing or a title."""
    if mostly(lambda text: _is_only_time(text) and re.search(r"[s秒:]", text), texts):
        return "time"
    if column.role == "title":
        return "title"
    if mostly(is_number, texts):
        return "number"
    if column.label and mostly(lambda text: mentions(text, "framings") and len(text) < 12, texts):
        return "field"
    return "shot" if role_of(column.label) == "title" else column.role


def _voices(roles: list[str], texts: list[list[str]]) -> None:
    """Beside the lines, a column that repeats one short name says whose voice it is."""
    for at, held in enumerate(texts):
        repeats = len(held) > 1 and len(set(held)) * 2 <= len(held) and wordiness(held) <= 3
        if (
            roles[at] == "speech"
            and roles.count("speech") > 1
            and repeats
            and not any(map(ends_sentence, held))
        ):
            roles[at] = "field"


def _picture_among_fields(columns: Sequence[Column], roles: list[str], texts: list[list[str]]) -> None:
    """A header such as 人物动作与微表情 only mentions the picture. With no other, the wordiest such is it."""
    fields = [at for at, role in enumerate(roles) if role == "field" and OF_PICTURE.search(columns[at].label)]
    chosen = max(fields, key=lambda at: wordiness(texts[at]), default=None)
    if "visual" not in roles and chosen is not None and wordiness(texts[chosen]) >= 2.5:
        roles[chosen] = "visual"


def _translations(columns: Sequence[Column], roles: list[str], texts: list[list[str]]) -> None:
    """Of the same lines in two languages, those in the picture's are spoken."""
    both = [
        at for at, role in enumerate(roles) if role == "speech" and mentions(columns[at].label, "languages")
    ]
    if len(both) > 1 and "visual" in roles:
        language = detect_language(" ".join(texts[roles.index("visual")]))
        for at in sorted(both, key=lambda at: detect_language(" ".join(texts[at])) != language)[1:]:
            roles[at] = "field"


def _unknown(columns: Sequence[Column], roles: list[str], texts: list[list[str]]) -> None:
    """Under a header that we do not know, times and lines show by what they are."""
    for at, column in enumerate(columns):
        held = [text for text in texts[at] if not is_placeholder(text)]
        if column.role or roles[at] != "field" or len(held) < 2:
            continue
        if not {*roles} & {*TIMES} and mostly(_is_seconds, held):
            roles[at] = "time"
        elif not {*roles} & {*SPOKEN} and mostly(lambda text: has("personal", text), held):
            roles[at] = "speech"


def _is_seconds(text: str) -> bool:
    return is_time(text) and bool(re.search(r"[s秒]|\A0?0[:：]", text, re.IGNORECASE))


def _are_starts(texts: list[str]) -> bool:
    first = read_stamp(texts[0]) if texts else None
    return first is not None and first.length == 0


def _stand_in(roles: list[str], texts: list[list[str]]) -> None:
    """镜头 or "Scene" is the picture where no other column is, and else may be the title."""
    loose = sorted(
        (at for at, role in enumerate(roles) if role in ("shot", "scene")),
        key=lambda at: -wordiness(texts[at]),
    )
    for at in loose:
        distinct = len(set(texts[at])) == len(texts[at])
        if "visual" not in roles and wordiness(texts[at]) >= 2.5:
            roles[at] = "visual"
        elif "title" not in roles and roles[at] == "shot" and distinct:
            roles[at] = "title"
        else:
            roles[at] = "field"
    if "speaker" not in roles and "cast" in roles:
        roles[roles.index("cast")] = "speaker"
