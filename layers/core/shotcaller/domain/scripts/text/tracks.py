"""Lines tied to their shot by its number or time: `文案2：…`, or a list below all the shots."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from shotcaller.domain.scripts.labels import SPEECH, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import COUNT, Stamp, read_count, read_stamp
from shotcaller.domain.scripts.text.headings import Heading, list_item, named_heading
from shotcaller.domain.scripts.text.layouts import Layout
from shotcaller.domain.scripts.text.marks import SEPARATORS, leads_with_time, take_time, time_heading
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import fold

_NUMBERED = lazy(rf"(\D{{1,24}}?) ?({COUNT})")
_TRACKS = (*SPEECH, "unspoken")


def with_tracks(layout: Layout) -> Layout:
    rows, headings, doubts = _unnumbered(layout), dict(layout.headings), list(layout.doubts)
    first = min(headings)
    titles = [at for at in range(first + 1, len(rows)) if _track_label(rows[at])]
    lists = {at: dict(_entries(rows, at + 1, end)) for at, end in pairwise([*titles, len(rows)])}
    listed = {at for entries in lists.values() for at in entries}
    shots = {at: heading for at, heading in headings.items() if at not in listed}
    places, last = _places(shots), max(shots)
    labels = (role_of(split_label(row.text)[0]) for row in rows[first:last])
    # Where earlier shots have such labels, the last one's are its own too.
    below = [] if set(labels) & {*SPEECH} else [at for at in titles if at > last > first]
    for title in below:
        label, entries = _track_label(rows[title]), lists[title]
        owners = [places.get(_key(entry)) for entry in entries.values()]
        if len(owners) > 1 and None not in owners:
            for (at, entry), owner in zip(entries.items(), owners, strict=True):
                headings.pop(at, None)
                own = headings[owner or 0]
                cell = Field(label, entry.rest.lstrip(SEPARATORS))
                headings[owner or 0] = replace(own, cells=(*own.cells, cell))
            for at in (title, *entries):
                rows[at] = Row(rows[at].number, "", "")
            doubts.append(Doubt("matched_lines", rows[title].number, {"label": label}))
        elif role_of(label) in SPEECH and not rows[title - 1].text:
            doubts.append(Doubt("maybe_all_lines", rows[title].number, {"label": label}))
    return Layout(rows, headings, layout.placed, tuple(doubts))


def _unnumbered(layout: Layout) -> list[Row]:
    """Within shot 2, the label 文案2 is 文案."""
    rows, number = [], None
    for at, row in enumerate(layout.rows):
        label = "" if row.is_escaped or at in layout.headings else split_label(row.text)[0]
        number = layout.headings[at].number if at in layout.headings else number
        found = _NUMBERED.fullmatch(fold(label))
        if found and read_count(found[2]) == number and role_of(found[1]) in (*_TRACKS, "visual", "time"):
            row = replace(row, text=row.text.replace(label, label[: found.end(1)], 1))
        rows.append(row)
    return rows


def _track_label(row: Row) -> str:
    """The label, where the row is that alone."""
    label, text = split_label(row.text)
    label = label if label and not text else row.text if row.is_title else ""
    return label if role_of(label) in _TRACKS and not row.is_escaped else ""


def _entries(rows: list[Row], start: int, end: int) -> Iterator[tuple[int, Heading]]:
    for at in (at for at in range(start, end) if rows[at].text):
        row, timed = rows[at], time_heading(rows[at])
        entry = named_heading(row, "shot") or named_heading(row, "scene") or list_item(row)
        entry = entry or (timed if timed and leads_with_time(row, timed) else None)
        if not entry or not entry.rest.strip(SEPARATORS):
            return
        yield at, entry


def _key(entry: Heading) -> int | Stamp | None:
    return read_stamp(entry.time) if entry.number is None else entry.number


def _places(shots: dict[int, Heading]) -> dict[int | Stamp | None, int]:
    """Each shot's row by its number and by its span. Empty where several scripts share their numbers."""
    numbers = {heading.number or count: at for count, (at, heading) in enumerate(shots.items(), 1)}
    stamps = ((read_stamp(each.time or take_time(each.rest)[0]), at) for at, each in shots.items())
    spans = {stamp: at for stamp, at in stamps if stamp}
    return dict([*numbers.items(), *spans.items()]) if len(numbers) == len(shots) else {}
