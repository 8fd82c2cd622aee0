"""Where one script of a sheet ends and the next begins."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.tables.columns import is_first
from shotcaller.domain.scripts.tables.grid import Row, mentions
from shotcaller.domain.scripts.tables.grouping import Group

VARIANT_ID = lazy(r"(?<![\w-])bv-[0-9A-Za-z]{1,32}-[0-9A-Za-z]{1,32}(?![\w-])")

_LONGEST_HEADING = 60


@dataclass(slots=True)
class Part:
    """One script. `notes` are the rows about it that are no shots."""

    name: str = ""
    id: str | None = None
    groups: list[Group] = field(default_factory=list)
    notes: list[Row] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def split_scripts(groups: Sequence[Group]) -> tuple[list[Part], list[Row]]:
    """The scripts, and the rows above them that hold for them all."""
    if parts := _by_column(groups):
        return parts, groups[0].above
    parts = [Part()]
    for group in groups:
        if parts[-1].groups and _begins_script(group, parts[-1].groups[-1]):
            heading = _heading(group)
            parts[-1].notes += group.above[: group.above.index(heading) if heading else None]
            below = group.above[group.above.index(heading) :] if heading else []
            doubt = (
                [] if heading and mentions(heading.text, "versions") else [Doubt("sheet.split", _row(group))]
            )
            parts.append(Part(heading.text if heading else "", notes=below, doubts=doubt))
        elif parts[-1].groups:
            parts[-1].notes += group.above
        parts[-1].groups.append(group)
    shared = groups[0].above
    if len(parts) > 1 and parts[1].name and (heading := _heading(groups[0])):
        at = shared.index(heading)
        parts[0].name, parts[0].notes, shared = heading.text, shared[at:] + parts[0].notes, shared[:at]
    return parts, shared


def _by_column(groups: Sequence[Group]) -> list[Part]:
    """By variant id, or else by the script's name. A row that has neither goes with the row above."""
    ids = [found[0] if (found := VARIANT_ID.search(group.first("id"))) else "" for group in groups]
    keys = ids if any(ids) else [group.first("script") for group in groups]
    key = next(filter(None, keys), "")
    if not key:
        return []
    parts: dict[str, Part] = {}
    for group, own in zip(groups, keys, strict=True):
        key = own or key
        part = parts.setdefault(key, Part(id=key if any(ids) else None))
        part.name = part.name or group.first("script")
        part.groups.append(group)
        part.notes += group.above if group is not groups[0] else []
    return list(parts.values())


def _begins_script(group: Group, previous: Group) -> bool:
    heading = _heading(group)
    if heading and mentions(heading.text, "parts") and not mentions(heading.text, "versions"):
        return False
    time = read_stamp(group.first("start", "time", "duration"))
    from_zero = time is not None and 0 in (time.start, time.length)
    if number := group.first("number"):
        set_apart = group.opens_table or group.above or group.rows[0].after_gap or from_zero
        return (
            is_first(number) and bool(set_apart) and (group.opens_table or number != previous.first("number"))
        )
    named = heading is not None and (group.opens_table or mentions(heading.text, "versions"))
    return named or (from_zero and (group.opens_table or group.rows[0].after_gap))


def _heading(group: Group) -> Row | None:
    short = [row for row in group.above if len(row.filled) == 1 and len(row.text) <= _LONGEST_HEADING]
    named = [row for row in short if mentions(row.text, "versions")]
    return next(reversed(named or short), None)


def _row(group: Group) -> int:
    return group.rows[0].number
