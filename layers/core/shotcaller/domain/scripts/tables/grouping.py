"""Which rows under a header make which shot, and which make none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shotcaller.domain.scripts.labels import is_film_wide, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.tables.columns import Layout, is_number, mostly, name_after_number
from shotcaller.domain.scripts.tables.grid import Row, words
from shotcaller.domain.scripts.tables.headers import SPOKEN, TIMES, is_figure
from shotcaller.domain.scripts.tables.times import has_time, is_time
from shotcaller.domain.scripts.words import fold, is_placeholder

_OF_THE_SCRIPT = ("id", "script", "notes")
_TOTAL = lazy(
    rf"(?:[^\W\d]{{0,8}} ?)?(?:{'|'.join(words('totals'))})"
    r"(?: ?(?:时长|时间|duration|time|length|run ?time))?"
    r"[ :(约共]{0,4}(?:\d[\d:.,]{0,11})? ?(?:s|sec|seconds|秒)?\)?:?"
)
_SUM = lazy(r"[约共]? ?\d[\d:.,]{0,11} ?(?:个?镜头?|shots?|字|words)|=sum\(.*")


@dataclass(slots=True)
class Group:
    """A shot's rows, and the remarks and headings that stand above it."""

    layout: Layout
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    opens_table: bool = False
    doubts: list[Doubt] = field(default_factory=list)

    def first(self, *roles: str) -> str:
        return next(filter(None, (self.rows[0].at(self.layout.find(role)) for role in roles)), "")


def group_rows(layout: Layout, rows: Sequence[Row]) -> tuple[list[Group], list[Row]]:
    """The shots, and the rows left below the last one."""
    table = _Table(layout, rows)
    groups: list[Group] = []
    loose: list[Row] = []
    for row in rows:
        if table.is_total(row) or table.is_blank(row):
            continue
        if table.is_remark(row, after_remark=bool(loose) and row.number > table.last_shot):
            loose.append(row)
            continue
        continues, doubt = table.continues(row, groups[-1]) if groups and not loose else (False, "")
        if continues:
            groups[-1].rows.append(row)
        else:
            groups.append(Group(layout, [row], loose, opens_table=not groups))
            loose = []
        if doubt:
            groups[-1].doubts.append(Doubt(f"sheet.{doubt}", row.number))
    return groups, loose


class _Table:
    def __init__(self, layout: Layout, rows: Sequence[Row]) -> None:
        self._layout = layout
        self._number, self._visual = layout.find("number"), layout.find("visual")
        self._exported = "id" in layout.roles
        shots = [row for row in rows if self._is_numbered(row) or self._is_timed(row)]
        self._numbered = any(map(self._is_numbered, shots))
        self._timed = any(map(self._is_timed, shots))
        self.last_shot = shots[-1].number if shots else 0

    def is_total(self, row: Row) -> bool:
        texts = [fold(row.cells[column]) for column in self._said(row)]
        worded = [
            text for text in texts if not (is_time(text) or is_placeholder(text) or _SUM.fullmatch(text))
        ]
        # A sum may be dragged under the numbers too.
        if not texts or (
            self._is_numbered(row) and (row.own(self._visual) or not _TOTAL.fullmatch(texts[0]))
        ):
            return False
        if not worded:
            return row.number >= self.last_shot and mostly(is_figure, texts) and not row.merged
        return all(_TOTAL.fullmatch(text) for text in worded)

    def is_blank(self, row: Row) -> bool:
        """A template's row, numbered and never filled in."""
        said = [column for column in self._said(row) if not is_placeholder(row.cells[column])]
        if self._layout.holds(row, "notes"):
            return False
        # A formula that counts an empty row's words, or seconds, shows 0.
        rest = [column for column in said if column != self._number and row.cells[column].strip("0:.")]
        number = row.own(self._number)
        return not rest and (is_placeholder(number) or (is_number(number) and not name_after_number(number)))

    def is_remark(self, row: Row, *, after_remark: bool) -> bool:
        said = self._said(row)
        if self._is_numbered(row) or not said or self._number in row.merged or self._visual in row.merged:
            return False
        text, role = row.cells[said[0]], self._layout.role(said[0])
        label = fold(split_label(text)[0] or text)
        if said[0] == 0 or role != "visual" or not self._is_timed(row):
            in_its_column = role == "visual" and self._exported
            if not in_its_column and (label in words("remarks") or _TOTAL.fullmatch(label)):
                return True
        if self._is_timed(row):
            return False
        if len(said) == 1 and row.wide:
            return True
        below = row.number > self.last_shot > 0 and not self._exported
        if below and (after_remark or (len(said) == 1 and (row.after_gap or is_film_wide(label)))):
            return True
        if below and row.after_gap and (self._layout.holds(row, *TIMES) or not row.at(self._visual)):
            return True
        if said[0] == self._number and self._numbered:
            return len(said) == 1 or below or not self._layout.holds(row, "visual", *SPOKEN)
        return len(said) == 1 and (role in TIMES or (said[0] == 0 and role not in ("visual", *SPOKEN)))

    def continues(self, row: Row, group: Group) -> tuple[bool, str]:
        """Whether the row is more of the shot above, and the doubt about that."""
        timed, seen = self._is_timed(row), bool(row.own(self._visual))
        shared = {self._layout.role(column) for column in row.merged}
        if any(row.own(self._layout.find(role)) not in ("", group.first(role)) for role in ("id", "script")):
            return False, ""
        if self._is_numbered(row):
            if row.at(self._number) == group.first("number") and self._repeats(row, group):
                return True, ""
            if shared & {*TIMES}:
                return False, "shared_time"
            return False, "shared_speech" if shared & {*SPOKEN} else ""
        if timed:
            return False, ""
        if shared & {"number", "visual", *TIMES}:
            return True, ""
        if not (self._numbered or self._timed):
            return False, ""
        if not seen and not self._layout.holds(row, "title"):
            plain = self._visual is not None and not row.after_gap and not self._exported
            return True, "" if plain and self._numbered and self._timed else "joined"
        if self._numbered and self._timed and not self._exported and not row.after_gap:
            return True, "joined"
        return False, "unnumbered" if self._numbered and not self._exported else ""

    def _repeats(self, row: Row, group: Group) -> bool:
        """A further line of a shot, with the shot's number, and perhaps its picture and time, filled down."""
        top = group.rows[0]
        same = (column for column in row.filled if self._layout.role(column) in ("visual", "title", *TIMES))
        return self._visual is not None and all(row.at(column) == top.at(column) for column in same)

    def _said(self, row: Row) -> list[int]:
        return [column for column in row.filled if self._layout.role(column) not in _OF_THE_SCRIPT]

    def _is_numbered(self, row: Row) -> bool:
        text = row.own(self._number)
        # "1. Shoot upright" alone in its row is a remark.
        return is_number(text) and (len(row.filled) > 1 or len(text) < 8)

    def _is_timed(self, row: Row) -> bool:
        # "Version B (12s)" alone in its row is a heading.
        test = has_time if len(row.filled) > 1 else is_time
        return any(self._layout.role(column) in TIMES and test(row.cells[column]) for column in row.filled)
