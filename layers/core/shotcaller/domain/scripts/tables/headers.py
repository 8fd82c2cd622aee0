"""What a column's header means, and which rows are headers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import zip_longest

from shotcaller import packs
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.tables.grid import Row, mentions
from shotcaller.domain.scripts.words import ASIDE, fold, vocabulary

TIMES = ("duration", "time", "start", "end")
SPOKEN = ("speech", "audio")
OF_PICTURE = lazy(r"(?i)[画畫]面(?!文)|[动動]作|visual|(?<![a-z])(?<!to )action")

_EITHER = lazy(r"[/&+、,|\n]|\band\b|\bor\b|[及与與或和]")
_TOKEN = lazy(r"[a-z]+|#|[^\W\d_a-z]")
_SENTENCE = lazy(r"[。!?“”\"]|: ?\w")
_FIGURE = lazy(r"\d[\d\s:.,~–—-]*(?:s|secs?|seconds?|秒)?", re.IGNORECASE)
_LONGEST_HEADER, _MOST_TOKENS, _LONGEST_TERM = 80, 10, 5
_AS_HEADER = {"dialogue": "speech", "voice": "speech", "speaker": "cast"} | {
    role: role for role in ("number", "title", "time", "start", "end", "visual", "audio")
}
# Of "台词/字幕" or "Shot / Duration", the role that must not be missed.
_PRECEDENCE = ("visual", "speech", "audio", "duration", "time", "title", "number", "speaker", "cast")


@dataclass(frozen=True, slots=True)
class Column:
    """`exact` when the whole header is a known term. A `vague` one may mean something else."""

    label: str
    role: str = ""
    vague: bool = False
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Header:
    columns: tuple[Column, ...]
    height: int = 1

    @property
    def known(self) -> int:
        return sum(bool(column.role) for column in self.columns)

    @property
    def plain(self) -> bool:
        """Whether it could hardly be a row of data, or of properties."""
        labelled = sum(bool(column.label) for column in self.columns)
        return sum(column.exact for column in self.columns) >= 2 and self.known * 3 >= labelled * 2

    @property
    def of_shots(self) -> bool:
        roles = {column.role for column in self.columns}
        sure = {column.role for column in self.columns if not column.vague}
        seen, heard = "visual" in roles, bool(roles & {*SPOKEN})
        seen = seen or (heard and any(OF_PICTURE.search(column.label) for column in self.columns))
        timed, counted = bool(roles & {*TIMES}), bool(roles & {"shot", "scene"})
        if "foreign" in roles:
            # A posting calendar has 内容 and 文案 too.
            both = heard and (timed or bool(sure & {"visual", *SPOKEN}))
            return seen and (both or "shot" in roles or any(map(_names_a_shot, self.columns)))
        if sure & {"visual", "speech"}:
            return len(roles - {""}) >= 2
        if seen or heard:
            return (seen and heard) or counted or "duration" in roles or any(map(_names_a_shot, self.columns))
        return counted and timed


def header_at(rows: Sequence[Row], at: int) -> Header | None:
    """The header that begins at this row, whatever its table is about."""
    top = _labels(rows[at])
    if top is None:
        return None
    if at + 1 < len(rows) and (both := _with_second_row(top, rows[at + 1])):
        return both
    header = Header(top)
    enough = sum(column.exact for column in top) >= 2 or header.known * 2 >= len(rows[at].filled)
    return header if header.known >= 2 and enough else None


@lru_cache(maxsize=4096)
def column_of(label: str) -> Column:
    if len(label) > _LONGEST_HEADER:
        return Column(label)
    name = fold(label)
    bare = ASIDE.sub(" ", name)
    bare = bare if _TOKEN.search(bare) else name
    shown = " ".join(label.split()).strip("*:： ")
    if _SENTENCE.search(bare):
        return Column(shown)
    if bare != name and role_of(label) == "unspoken":
        return Column(shown, "field", exact=True)
    if whole := _terms().get(tuple(_TOKEN.findall(bare))):
        return Column(shown, *whole, exact=not re.search(r"\d", bare))
    meanings = [meaning for part in _EITHER.split(bare) if (meaning := _meaning(part))]
    if not meanings:
        return Column(shown)
    role, vague, exact = min(meanings, key=_importance)
    if role == "speech" and re.search(r"音效|音乐|声音|bgm|sfx|music|sound", bare):
        role = "audio"
    return Column(shown, role, vague, exact)


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def _labels(row: Row) -> tuple[Column, ...] | None:
    if len(row.filled) < 2 or any(is_figure(text) or text.startswith("bv-") for text in row.cells):
        return None
    return tuple(map(column_of, row.cells))


def _with_second_row(top: tuple[Column, ...], row: Row) -> Header | None:
    """声音 over 台词 and 音效, or a header in two languages."""
    below = _labels(row)
    if below is None or sum(column.exact for column in top) < 2:
        return None
    own = [below[column] for column in row.filled]
    if sum(column.exact for column in own) * 3 < len(own) * 2:
        return None
    pairs = list(zip_longest(top, below, fillvalue=Column("")))
    groups = any(under.label and not over.label for over, under in pairs)
    translated = (
        sum(over.role == under.role != "" and over.label != under.label for over, under in pairs) >= 2
    )
    if translated and not groups:
        return Header(tuple(over if over.role else under for over, under in pairs), 2)
    if not groups or not all(over.role or not over.label for over, under in pairs if not under.label):
        return None
    columns, group = [], Column("")
    for over, under in pairs:
        group = over if over.label else group
        joined = column_of(f"{group.label} {under.label}") if under.vague else under
        columns.append(joined if under.label else over)
    return Header(tuple(columns), 2)


def _meaning(part: str) -> tuple[str, bool, bool] | None:
    """The last known term decides, and a vague one gives way to any other before it."""
    tokens = _TOKEN.findall(part)
    if len(tokens) > _MOST_TOKENS:
        return None
    found: list[tuple[str, bool]] = []
    end, unknown = len(tokens), 0
    while end:
        start = next(
            (at for at in range(max(0, end - _LONGEST_TERM), end) if tuple(tokens[at:end]) in _terms()), None
        )
        if start is None:
            end, unknown = end - 1, unknown + 1
            if not found and unknown > 2:
                return None
        elif end - start == 1 and len(tokens[start]) <= 2 and _terms()[tokens[start],][0] in TIMES:
            # "in", "to" and 起 mean a time only on their own.
            end, unknown = start, unknown + 1
        elif end - start == 1 and len(tokens) > 1 and mentions(tokens[start], "alone"):
            end, unknown = start, unknown + 1
        else:
            found.append(_terms()[tuple(tokens[start:end])])
            end = start
    if not found:
        return None
    role, vague = next((term for term in found if not term[1]), found[0])
    return role, vague, not unknown and not re.search(r"\d", part)


def _importance(meaning: tuple[str, bool, bool]) -> tuple[bool, bool, int]:
    role, vague, _ = meaning
    return role not in _PRECEDENCE, vague, _PRECEDENCE.index(role) if role in _PRECEDENCE else 0


def _names_a_shot(column: Column) -> bool:
    return bool(re.search(r"[镜鏡]|景[别別]|shot|camera", column.label.lower()))


@cache
def _terms() -> dict[tuple[str, ...], tuple[str, bool]]:
    """The labels of any script, and over them the words that mean something else above a column."""
    pack = packs.table("tables")
    shared = [
        (_AS_HEADER.get(role, "field"), terms, False)
        for role, terms in reversed(vocabulary()["labels"].items())
    ]
    vague = [(role, terms, True) for role, terms in pack["vague_headers"].items()]
    own = [(role, terms, False) for role, terms in pack["headers"].items()]
    return {
        tuple(_TOKEN.findall(fold(term))): (role, is_vague)
        for role, terms, is_vague in (*shared, *vague, *own)
        for term in terms
    }
