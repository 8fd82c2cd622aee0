"""From one sheet's rows to its scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shotcaller.domain.scripts.assembly.script import assemble
from shotcaller.domain.scripts.audit import audited
from shotcaller.domain.scripts.lengths import with_common_length
from shotcaller.domain.scripts.model import Shot
from shotcaller.domain.scripts.reading import Doubt, Variant
from shotcaller.domain.scripts.tables.cells import raw_shot
from shotcaller.domain.scripts.tables.columns import Layout, column_texts, mostly, settle
from shotcaller.domain.scripts.tables.grid import Row, as_notes, mentions, rows_of
from shotcaller.domain.scripts.tables.grouping import Group, group_rows
from shotcaller.domain.scripts.tables.guessing import guessed, one_column, turned
from shotcaller.domain.scripts.tables.headers import SPOKEN, TIMES
from shotcaller.domain.scripts.tables.literals import StandIns
from shotcaller.domain.scripts.tables.sections import Section, sections
from shotcaller.domain.scripts.tables.sheet import Cell, Merge, Sheet
from shotcaller.domain.scripts.tables.splitting import VARIANT_ID, Part, split_scripts
from shotcaller.domain.scripts.tables.times import is_time, mend_times
from shotcaller.domain.scripts.words import excerpt


def read_rows(
    rows: Sequence[Sequence[Cell]], name: str = "", merges: Sequence[Merge] = (), *, guess: bool = True
) -> tuple[Variant, ...]:
    """Empty where the rows hold no shot table. Without `guess`, a table needs a header that we know."""
    return read_grid(rows_of(Sheet(name, rows, merges)), name, guess=guess)


def read_grid(rows: Sequence[Row], name: str, *, guess: bool) -> tuple[Variant, ...]:
    stand_ins = StandIns()
    exported = any(VARIANT_ID.fullmatch(text) for row in rows for text in row.cells if text[:3] == "bv-")
    written = [(row.number, " ".join(row.cells)) for row in rows]
    rows = [
        replace(row, cells=tuple(text and stand_ins.hide(text, literals=exported) for text in row.cells))
        for row in rows
    ]
    groups, below = _groups(one_column(rows) or sections(rows))
    doubts = []
    if not groups:
        groups, below = _groups(turned(rows))
        doubts = [Doubt("sheet.turned")]
    if not groups and guess:
        groups, below = _groups(guessed(rows))
        doubts = [Doubt("sheet.no_header", group.rows[0].number) for group in groups[:1]]
    if not groups:
        return ()
    parts, above = split_scripts(groups)
    variants = []
    for number, part in enumerate(parts, 1):
        part.name = part.name or (f"{name} {number}".strip() if len(parts) > 1 else name)
        part.notes = above + part.notes + below
        part.doubts += doubts
        variants.append(stand_ins.restore(_variant(part, stand_ins)))
    return tuple(variants) if exported else audited([*map(with_common_length, variants)], written)


def _groups(found: Sequence[Section]) -> tuple[list[Group], list[Row]]:
    groups: list[Group] = []
    loose: list[Row] = []
    for section in found:
        own, rest = _shots_of(section) if section.columns else ([], section.rows)
        if own:
            own[0].above[:0] = loose
            loose = []
        elif not groups:
            loose += section.header
        groups += own
        loose += rest
    return groups, loose


def _shots_of(section: Section) -> tuple[list[Group], list[Row]]:
    layout = settle(section.columns, section.rows)
    if not {"visual", *SPOKEN} & {*layout.roles}:
        return [], section.rows
    rows, doubts = mend_times(section.rows, [at for at, role in enumerate(layout.roles) if role in TIMES])
    groups, below = group_rows(layout, rows)
    by_row = {row.number: group for group in groups for row in group.rows}
    doubts += [
        Doubt("sheet.no_column", row.number, {"text": excerpt(row.cells[strays[0]])})
        for row in rows
        if (strays := [column for column in row.filled if not layout.role(column)])
    ]
    doubts += [Doubt("sheet.hidden_row", row.number) for row in rows if row.hidden]
    for doubt in (doubt for doubt in doubts if doubt.row in by_row):
        by_row[doubt.row or 0].doubts.append(doubt)
    if groups:
        groups[0].doubts += _about_header(section, layout)
    return groups, below


def _about_header(section: Section, layout: Layout) -> Iterator[Doubt]:
    texts, timed = column_texts(section.rows, len(layout.roles)), {*TIMES} & {*layout.roles}
    for column, role, held in zip(section.columns, layout.roles, texts, strict=True):
        if not column.role and role in ("time", "speech"):
            yield Doubt(f"sheet.taken_as_{role}", values={"column": column.label})
        if not column.role and role == "field" and not timed and mostly(is_time, held):
            yield Doubt("sheet.maybe_time", values={"column": column.label})
        if column.role in TIMES and mentions(column.label, "frames"):
            yield Doubt("sheet.frames", values={"column": column.label})
        if role == "visual" and column.vague and not {*SPOKEN} & {*layout.roles}:
            yield Doubt("sheet.taken_as_picture", values={"column": column.label})


def _variant(part: Part, stand_ins: StandIns) -> Variant:
    in_column = (row.own(group.layout.find("notes")) for group in part.groups for row in group.rows)
    notes = "\n".join(filter(None, (as_notes(part.notes), *dict.fromkeys(in_column))))
    groups = [group for group in part.groups if not _holds_only_notes(group)]
    variant = assemble([raw_shot(group, stand_ins) for group in groups], notes)
    doubts = [*part.doubts, *variant.doubts, *(doubt for group in groups for doubt in group.doubts)]
    if groups and not any(shot.visual for shot in variant.script.shots):
        doubts.append(Doubt("sheet.no_picture"))
    for group, shot in zip(groups, variant.script.shots, strict=False):
        if replace(shot, seconds=None) == Shot():
            doubts.append(Doubt("sheet.empty_shot", group.rows[0].number))
    return Variant(
        variant.script, part.name, part.id, tuple(sorted(doubts, key=lambda doubt: doubt.row or 0))
    )


def _holds_only_notes(group: Group) -> bool:
    roles = {group.layout.role(column) for row in group.rows for column in row.filled}
    return roles <= {"id", "script", "notes"}
