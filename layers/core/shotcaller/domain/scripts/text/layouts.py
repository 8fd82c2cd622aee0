"""Which rows open the shots. A text has one layout: any other marks in it are a shot's own text."""

from dataclasses import replace
from functools import lru_cache

from shotcaller.domain.scripts.assembly.inline import fields_in
from shotcaller.domain.scripts.labels import role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import Stamp, read_stamp
from shotcaller.domain.scripts.text.afterword import is_closing
from shotcaller.domain.scripts.text.headings import (
    Kind,
    cut_at_headings,
    cut_at_items,
    list_item,
    named_heading,
)
from shotcaller.domain.scripts.text.lists import loose_items, measured_rows, shot_items
from shotcaller.domain.scripts.text.marks import (
    SEPARATORS,
    is_only_time,
    take_time,
    time_heading,
)
from shotcaller.domain.scripts.text.model import Heading, Layout, has_fields, headings_in
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.text.timed import by_time
from shotcaller.domain.scripts.words import ASIDE, fold, has, source, term

_SLUGLINE = lazy(rf"(?:\d{{1,3}}(?:[-.]\d{{1,3}}|[a-z])? {{1,12}})?{source('slugline')}")
_UNNUMBERED = lazy(rf"[【\[]?({source('unnumbered')}|{source('bookend')})(?:[】\]]|(?= ?[:(\[【]| [—–-] ))")


def by_name(rows: list[Row], kind: Kind) -> Layout | None:
    """Where there are canonical headings, "Shot 2: …" in the notes opens nothing."""
    run_on = headings_in(rows, lambda row: named_heading(row, kind, run_on=True))
    counts_up = len(run_on) > 1 and [each.number for each in run_on.values()] == [*range(1, len(run_on) + 1)]
    headings = {at: each for at, each in run_on.items() if counts_up or named_heading(rows[at], kind)}
    if len(headings) < 2 or next(iter(headings.values())).number not in (0, 1, None):
        parts = cut_at_headings(rows, kind)
        more = headings_in(parts, lambda row: named_heading(row, kind))
        rows, headings = (parts, more) if len(more) > len(headings) else (rows, headings)
    canonical = {at: heading for at, heading in headings.items() if heading.canonical}
    numbers = {heading.number for heading in canonical.values()}
    first = min(canonical, default=0)
    kept = {
        at: heading
        for at, heading in headings.items()
        if heading.canonical or (heading.number not in numbers and (at >= first or 1 not in numbers))
    }
    return (
        _with_unnumbered(_with_times_above(Layout(rows, kept)))
        if kept and not _is_track(rows, kept)
        else None
    )


def _is_track(rows: list[Row], headings: dict[int, Heading]) -> bool:
    """Under "Voiceover", "Clip 1: …" gives the line of the first item of a list above."""
    above = [row for row in rows[: min(headings)] if row.text]
    titled = above and role_of(above[-1].text.rstrip(":：")) in ("voice", "dialogue")
    listed = titled and len(headings_in(above, list_item)) == len(headings) > 1
    return (
        bool(listed)
        and all(each.rest for each in headings.values())
        and not has_fields(rows[min(headings) :])
    )


def by_other_marks(rows: list[Row]) -> Layout | None:
    """A list within a paragraph counts only where no rows open shots."""
    layout = _by_marks(rows)
    if layout and len(set(layout.row_numbers())) > 1:
        return layout
    parts = [part for row in rows for part in cut_at_items(row)]
    return _by_marks(parts) if len(parts) > len(rows) and _by_items(parts) else layout


def _with_times_above(layout: Layout) -> Layout:
    """A time on the row above every heading is that shot's, unless the last shot ends in one too."""
    if any(each.canonical for each in layout.headings.values()):
        return layout
    rows = list(layout.rows)
    times = {at for at, row in enumerate(rows) if is_only_time(row.text) and "-->" not in row.text}
    if not all(at - 1 in times for at in layout.headings) or max(times) > max(layout.headings):
        return layout
    if any(each.time or take_time(each.rest)[0] for each in layout.headings.values()):
        return layout
    headings = {at: replace(each, time=rows[at - 1].text) for at, each in layout.headings.items()}
    for at in headings:
        rows[at - 1] = Row(rows[at - 1].number, "", "")
    return Layout(rows, headings)


def _with_unnumbered(layout: Layout) -> Layout:
    """A row such as "Final scene (12-15s)" opens a shot if its span is still free.

    Where the shots have lengths, its name and a length of its own do.
    """
    if any(each.canonical for each in layout.headings.values()):
        return layout
    spans = {at: span_of(each) for at, each in layout.headings.items()}
    if not all(spans.values()):
        named = headings_in(layout.rows, _unnumbered) if len(spans) > 1 else {}
        return replace(layout, headings=dict(sorted((named | layout.headings).items())))
    headings, clock, later = dict(layout.headings), 0.0, [span for span in reversed(spans.values()) if span]
    for at, row in enumerate(layout.rows):
        if at in spans:
            clock = later.pop()[1]
        elif (found := time_heading(row)) and (span := span_of(found)) and 0 <= span[0] - clock <= 1:
            if (later and span[1] > later[-1][0]) or (not later and is_closing(found.rest)):
                continue
            headings[at], clock = Heading("", title=row.text) if row.is_title else found, span[1]
    return replace(layout, headings=dict(sorted(headings.items())))


def _unnumbered(row: Row) -> Heading | None:
    name = _UNNUMBERED.match(fold(row.text))
    time, rest = take_time(row.text[name.end() :]) if name and not row.is_escaped else ("", "")
    if not (name and time):
        return None
    title, rest = row.text[slice(*name.span(1))], rest.lstrip(SEPARATORS)
    return Heading("", time=time, title=title, cells=(Field("", rest),) if rest else ())


@lru_cache(maxsize=4096)
def span_of(heading: Heading) -> tuple[float, float] | None:
    stamp = read_stamp(heading.time or take_time(heading.rest or heading.title)[0])
    return (stamp.start, stamp.end) if stamp and stamp.start is not None and stamp.end else None


def _by_marks(rows: list[Row]) -> Layout | None:
    """Scenes or list items are the shots if the time marks lie within them, and notes if they lie outside."""
    timed = by_time(rows)
    scenes = by_name(rows, "scene")
    if scenes and timed and timed.row_numbers() == scenes.row_numbers() and _are_titled(scenes):
        return replace(scenes, placed=timed.placed)
    for outer in (scenes if scenes and len(scenes.headings) > 1 else None, _by_items(rows)):
        if outer and (not timed or _encloses(outer, timed)):
            return outer
    marked = timed or _by_sluglines(rows) or _by_labels(rows) or _by_cuts(rows)
    return marked or _lone_scene(scenes) or _by_lengths(rows)


def _by_lengths(rows: list[Row]) -> Layout | None:
    items = measured_rows(rows)
    return Layout(rows, items, doubts=(Doubt("plain_list", rows[min(items)].number),)) if items else None


def _are_titled(scenes: Layout) -> bool:
    """As in "Scene 1: The problem (0-4s)", where the name is no part of the shot."""
    return len(scenes.headings) > 1 and all(span_of(each) for each in scenes.headings.values())


def _encloses(outer: Layout, timed: Layout) -> bool:
    opened, marked = outer.row_numbers(), timed.row_numbers()
    own = all(heading.time for heading in outer.headings.values())
    # In "Scene 2 - 5 seconds" the span's start is the scene's number.
    starts = [(read_stamp(heading.time) or Stamp()).start for heading in timed.headings.values()]
    own |= opened == marked and starts[:2] == [1, 2]
    return own or (opened[0] <= marked[0] <= opened[-1] and not (opened == marked and timed.placed))


def _lone_scene(layout: Layout | None) -> Layout | None:
    return layout if layout and has_fields(layout.rows[min(layout.headings) + 1 :]) else None


def _by_items(rows: list[Row]) -> Layout | None:
    items, sure = shot_items(rows, headings_in(rows, list_item))
    if not items and (loose := loose_items(rows)):
        items, sure = loose, True
    while len(items) > 2 and _is_closing_item(items[last := next(reversed(items))]):
        del items[last]
    doubts = () if sure or not items else (Doubt("plain_list", rows[min(items)].number),)
    return Layout(rows, items, doubts=doubts) if items else None


def _is_closing_item(item: Heading) -> bool:
    label, text = split_label(item.rest)
    return has("closing", label or text) or (not label and role_of(text) == "notes")


def _by_sluglines(rows: list[Row]) -> Layout | None:
    def read(row: Row) -> Heading | None:
        item = list_item(row)
        text = item.rest if item else row.text
        return Heading("", title=text) if _SLUGLINE.match(fold(text[:80])) and len(text) <= 80 else None

    headings = headings_in(rows, read)
    return _with_unnumbered(Layout(rows, headings)) if headings else None


def _by_cuts(rows: list[Row]) -> Layout | None:
    """Directions that stand alone in brackets: "[Opening shot: …]", "[Cut to …]"."""

    def read(row: Row) -> Heading | None:
        inside = row.text[1:-1].strip() if ASIDE.fullmatch(row.text) else ""
        opens = any(term(name).match(fold(inside)) for name in ("unnumbered", "cut", "framing"))
        return Heading("", cells=(Field("visual", inside),)) if opens else None

    headings = headings_in(rows, read)
    return Layout(rows, headings) if len(headings) > 1 else None


def _fields_after_time(row: Row) -> list[Row]:
    parts = fields_in(row.text) if role_in(row.text) == "time" and not row.is_escaped else []
    return [Row(row.number, part, part) for part in parts] if len(parts) > 1 else [row]


def _by_labels(rows: list[Row]) -> Layout | None:
    """Blocks with no headings: each starts with the label that the first one does."""
    rows = [part for row in rows for part in _fields_after_time(row)]
    roles = [role_in(row.text) for row in rows]
    pictures = [at for at, role in enumerate(roles) if role == "visual"]
    if not pictures or (len(pictures) < 2 and not set(roles) & {"dialogue", "voice"}):
        return None
    labels = [split_label(row.text)[0] for row in rows]
    start = pictures[0]
    between = set(labels[start + 1 : pictures[1]]) if len(pictures) > 1 else set()
    while start and roles[start - 1] and labels[start - 1] in between:
        start -= 1
        between.remove(labels[start])
    opening = {at: Heading(rows[at].text) for at in range(start, len(rows)) if labels[at] == labels[start]}
    if len(opening) != sum(labels[at] == labels[pictures[0]] for at in pictures):
        opening = {at: Heading(rows[at].text) for at in pictures if labels[at] == labels[pictures[0]]}
    return Layout(rows, opening) if len(opening) > 1 or set(roles) & {"dialogue", "voice"} else None
