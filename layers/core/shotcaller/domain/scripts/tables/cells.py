"""A shot's rows as the labelled cells that a script is assembled from."""

import re
from collections.abc import Iterator
from dataclasses import replace

from shotcaller.domain.language import detect_language, say
from shotcaller.domain.scripts.assembly.names import is_one_name
from shotcaller.domain.scripts.assembly.speech import names_sound
from shotcaller.domain.scripts.labels import role_of, split_label
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import RawShot
from shotcaller.domain.scripts.stamps import unit_in
from shotcaller.domain.scripts.tables.columns import Layout, is_number, is_ordinal, name_after_number
from shotcaller.domain.scripts.tables.grid import Row
from shotcaller.domain.scripts.tables.grouping import Group
from shotcaller.domain.scripts.tables.headers import SPOKEN, TIMES
from shotcaller.domain.scripts.tables.literals import StandIns
from shotcaller.domain.scripts.tables.times import is_time, time_within
from shotcaller.domain.scripts.words import ASIDE, fold, is_placeholder

# For each of a table's roles, the labels' roles that agree with it. The first is a label itself.
_AGREEING = {
    "visual": ("visual",),
    "speech": ("dialogue", "voice"),
    "audio": ("audio",),
    "duration": ("time",),
    "time": ("time",),
    "start": ("start",),
    "end": ("end",),
}
_KEPT_AS_FIELDS = (None, "other", "unspoken", "action", "notes")


def raw_shot(group: Group, stand_ins: StandIns) -> RawShot:
    layout = group.layout
    top, time, beside_time = _without_time(layout, group.rows[0])
    cells = list(_cells(layout, top, top, stand_ins))
    for row in group.rows[1:]:
        cells += (cell for cell in _cells(layout, row, top, stand_ins) if _adds_to(cell, group.rows[0]))
    number = top.at(layout.find("number"))
    name = name_after_number(number) if is_number(number) or is_placeholder(number) else number
    if is_ordinal(number) and top.own(layout.find("number")):
        cells += [Field("#", digits) for digits in re.findall(r"\d+", number)]
    title = " ".join(filter(None, (name, top.at(layout.find("title")), beside_time)))
    return RawShot(top.number, title, time, tuple(cells))


def _without_time(layout: Layout, row: Row) -> tuple[Row, str, str]:
    """A time that shares its cell is taken out. Words beside it in a time's own column name the shot."""
    timed = [column for column in row.filled if layout.role(column) in TIMES]
    if any(is_time(row.cells[column]) for column in timed):
        return row, "", ""
    hosts = timed or [column for column in row.filled if layout.role(column) in ("number", "title", "visual")]
    for column in hosts:
        time, rest = time_within(row.cells[column], prose=layout.role(column) in ("title", "visual"))
        if time:
            cells = (*row.cells[:column], "" if timed else rest, *row.cells[column + 1 :])
            return replace(row, cells=cells), time, rest.strip("()（）[]【】:：-–— \n") if timed else ""
    return row, "", ""


def _adds_to(cell: Field, top: Row) -> bool:
    """What is filled down from the shot's first row is there already."""
    return cell.text not in top.cells or role_of(cell.label) in ("dialogue", "voice")


def _cells(layout: Layout, row: Row, top: Row, stand_ins: StandIns) -> Iterator[Field]:
    speaker = _speaker(layout, row)
    for column, text in enumerate(row.cells):
        role, label = layout.role(column), layout.label(column)
        said_once = column in row.merged and (row is not top or role in (*SPOKEN, *TIMES))
        if (
            not text
            or said_once
            or role in ("script", "id", "notes")
            or (row is top and role in ("number", "title"))
        ):
            continue
        if role == "speech" and role_of(label) == "audio" and names_sound(text):
            yield Field(label, text)
        elif role in SPOKEN and speaker:
            yield Field("dialogue", _spoken_by(speaker, text))
        elif role in _AGREEING:
            yield Field(_agreeing(label, role), text)
        elif role == "more":
            yield from (_field(*split_label(line.strip()), stand_ins) for line in text.split("\n"))
        elif not (role == "speaker" and speaker) and not (role == "spare" and is_number(text)):
            yield _field(label, text, stand_ins)


def _speaker(layout: Layout, row: Row) -> str:
    name = row.at(layout.find("speaker"))
    lines = [row.cells[column] for column in row.filled if layout.role(column) in SPOKEN]
    unnamed = [text for text in lines if not is_placeholder(text) and split_label(text)[0] in ("", name)]
    return name if is_one_name(name) and not is_placeholder(name) and unnamed else ""


def _spoken_by(speaker: str, text: str) -> str:
    lines = filter(None, map(str.strip, text.split("\n")))
    return "\n".join(
        line if split_label(line)[0] or is_placeholder(line) else f"{speaker}：{line}" for line in lines
    )


def _agreeing(label: str, role: str) -> str:
    if role_of(label) in _AGREEING[role]:
        return label
    if role in ("duration", "time"):
        asides = "".join(ASIDE.findall(label)) or (f"({label})" if unit_in(fold(label)) else "")
        return say("script.duration", detect_language(label)) + asides
    return _AGREEING[role][0]


def _field(label: str, text: str, stand_ins: StandIns) -> Field:
    """A stand-in keeps a label such as 文案 from giving a second column a role that is taken."""
    return Field(label if label and role_of(label) in _KEPT_AS_FIELDS else stand_ins.word_for(label), text)
