"""Scripts as rows: one for each shot, under one header."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.export.marking import all_marked, marked, marked_name
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.grid import defused
from shotcaller.domain.scripts.tables.sheet import Cell, Sheet
from shotcaller.domain.scripts.tables.table import read_rows
from shotcaller.domain.scripts.words import labelled

_ALWAYS = ("number", "title", "seconds", "visual", "dialogue")
_MOST_FIELD_COLUMNS = 12
_LONGEST_SHEET_NAME = 31
_NOT_IN_SHEET_NAMES = lazy(r"[\[\]:*?/\\\x00-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def as_sheets(variants: Sequence[Variant], language: Language) -> list[Sheet]:
    names = _sheet_names(variants, language)
    return [
        Sheet(name, _faithful_rows([replace(variant, name="")], language))
        for name, variant in zip(names, variants, strict=True)
    ]


def as_csv(variants: Sequence[Variant], language: Language) -> str:
    output = io.StringIO()
    rows = _faithful_rows(variants, language)
    csv.writer(output).writerows(
        [defused(c) if isinstance(c, str) else f"{c:.12g}" for c in row] for row in rows
    )
    return output.getvalue()


def _faithful_rows(variants: Sequence[Variant], language: Language) -> list[list[Cell]]:
    def scripts_in(rows: list[list[Cell]]) -> list[Script]:
        return [variant.script for variant in read_rows(rows, guess=False)]

    def read_back(script: Script) -> Script:
        found = scripts_in(_rows([Variant(script, id="bv-0-0")], language))
        return found[0] if len(found) == 1 else Script()

    named = [replace(variant, name=marked_name(variant.name)) for variant in variants]
    rows = _rows([replace(variant, script=marked(variant.script, read_back)) for variant in named], language)
    # Scripts that share their columns may change what a column is taken for.
    if len(variants) == 1 or scripts_in(rows) == [variant.script for variant in variants]:
        return rows
    return _rows([replace(variant, script=all_marked(variant.script)) for variant in named], language)


def _rows(variants: Sequence[Variant], language: Language) -> list[list[Cell]]:
    """The id is on every row, so that no sorting, deleting or adding loses it."""
    labels = _field_columns([shot for variant in variants for shot in variant.script.shots])
    records: list[dict[str | int, Cell]] = []
    for variant in variants:
        own = [_record(number, shot, labels, language) for number, shot in enumerate(variant.script.shots, 1)]
        own = [record | {"name": variant.name, "id": variant.id or ""} for record in own or [{}]]
        own[0]["notes"] = variant.script.notes
        records += own
    used = [key for key in ("more", "notes", "name", "id") if any(record.get(key) for record in records)]
    keys: list[str | int] = [*_ALWAYS, *range(len(labels)), *used]
    header: list[Cell] = [
        labels[key] if isinstance(key, int) else say(f"sheet.{key}", language) for key in keys
    ]
    return [header, *([record.get(key, "") for key in keys] for record in records)]


def _record(number: int, shot: Shot, labels: list[str], language: Language) -> dict[str | int, Cell]:
    places = _places(shot, labels)
    return {
        "number": number,
        "title": shot.title,
        "seconds": shot.seconds or "",
        "visual": shot.visual,
        "dialogue": "\n".join(labelled(line.speaker, line.text, language) for line in shot.lines),
        **{at: field.text for at, field in zip(places, shot.fields, strict=False)},
        "more": "\n".join(
            labelled(field.label, field.text, language) for field in shot.fields[len(places) :]
        ),
    }


def _field_columns(shots: Sequence[Shot]) -> list[str]:
    """A column for each label, in an order that agrees with as many shots as it can."""
    labels: list[str] = []
    for shot in shots:
        at = 0
        for field in shot.fields:
            if field.label and field.label not in labels and len(labels) < _MOST_FIELD_COLUMNS:
                labels.insert(at, field.label)
            if field.label not in labels[at:]:
                break
            at = labels.index(field.label) + 1
    return labels


def _places(shot: Shot, labels: list[str]) -> list[int]:
    """The columns of the shot's first fields. Those from the first that is out of order go in one cell."""
    places: list[int] = []
    for field in shot.fields:
        if field.label not in labels[places[-1] + 1 if places else 0 :]:
            break
        places.append(labels.index(field.label))
    return places


def _sheet_names(variants: Sequence[Variant], language: Language) -> list[str]:
    # Excel keeps "History" for itself.
    names, taken = [], {"history"}
    for number, variant in enumerate(variants, 1):
        wanted = " ".join(_NOT_IN_SHEET_NAMES.sub(" ", variant.name).split()).strip("' ")
        wanted = wanted or say("sheet.default_name", language, number=number)
        endings = ("", *(f" ({copy})" for copy in range(2, len(variants) + 3)))
        fitting = (_cut(wanted, _LONGEST_SHEET_NAME - len(ending)) + ending for ending in endings)
        names.append(next(name for name in fitting if name.lower() not in taken))
        taken.add(names[-1].lower())
    return names


def _cut(name: str, length: int) -> str:
    """Excel counts an emoji as two."""
    return name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").rstrip("' ")
