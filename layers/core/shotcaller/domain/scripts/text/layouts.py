"""Which rows open the shots. A text has one layout: any other marks in it are a shot's own text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from shotcaller.domain.scripts.assembly.inline import fields_in
from shotcaller.domain.scripts.labels import SPEECH, role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import LONGEST_SHOT, Field
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import Stamp, read_stamp
from shotcaller.domain.scripts.text.afterword import is_closing
from shotcaller.domain.scripts.text.chains import chained
from shotcaller.domain.scripts.text.headings import (
    Heading,
    Kind,
    cut_at_headings,
    cut_at_items,
    list_item,
    named_heading,
)
from shotcaller.domain.scripts.text.lists import shot_items
from shotcaller.domain.scripts.text.marks import (
    SEPARATORS,
    cut_at_times,
    is_only_time,
    leads_with_time,
    take_time,
    time_heading,
)
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import ASIDE, fold, has, source, term

_SLUGLINE = lazy(rf"(?:\d{{1,3}}(?:[-.]\d{{1,3}}|[a-z])? {{1,12}})?{source('slugline')}")
_UNNUMBERED = lazy(rf"[【\[]?({source('unnumbered')}|{source('bookend')})(?:[】\]]|(?= ?[:(\[【]| [—–-] ))")
# A title's length is at least this share of all the shots'.
_NEARLY_ALL = 0.8


@dataclass(frozen=True, slots=True)
class Layout:
    """The headings by their place in `rows`. With `placed`, their times are places in the film.

    It is `narrated` if the lines below its last shot are for them all.
    """

    rows: list[Row]
    headings: dict[int, Heading]
    placed: bool = False
    doubts: tuple[Doubt, ...] = ()
    narrated: bool = False

    def row_numbers(self) -> list[int]:
        return [self.rows[at].number for at in self.headings]


def by_name(rows: list[Row], kind: Kind) -> Layout | None:
    """Where there are canonical headings, "Shot 2: …" in the notes opens nothing."""
    run_on = _found(rows, lambda row: named_heading(row, kind, run_on=True))
    counts_up = len(run_on) > 1 and [each.number for each in run_on.values()] == [*range(1, len(run_on) + 1)]
    headings = {at: each for at, each in run_on.items() if counts_up or named_heading(rows[at], kind)}
    if len(headings) < 2 or next(iter(headings.values())).number not in (0, 1, None):
        parts = cut_at_headings(rows, kind)
        more = _found(parts, lambda row: named_heading(row, kind))
        rows, headings = (parts, more) if len(more) > len(headings) else (rows, headings)
    canonical = {at: heading for at, heading in headings.items() if heading.canonical}
    numbers = {heading.number for heading in canonical.values()}
    first = min(canonical, default=0)
    kept = {
        at: heading
        for at, heading in headings.items()
        if heading.canonical or (heading.number not in numbers and (at >= first or 1 not in numbers))
    }
    return _with_unnumbered(_with_times_above(Layout(rows, kept))) if kept else None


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
        named = _found(layout.rows, _unnumbered) if len(spans) > 1 else {}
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
    timed = _by_time(rows)
    scenes = by_name(rows, "scene")
    if scenes and timed and timed.row_numbers() == scenes.row_numbers() and _are_titled(scenes):
        return replace(scenes, placed=timed.placed)
    for outer in (scenes if scenes and len(scenes.headings) > 1 else None, _by_items(rows)):
        if outer and (not timed or _encloses(outer, timed)):
            return outer
    return timed or _by_sluglines(rows) or _by_labels(rows) or _by_cuts(rows) or _lone_scene(scenes)


def _are_titled(scenes: Layout) -> bool:
    """As in "Scene 1: The problem (0-4s)", where the name is no part of the shot."""
    return len(scenes.headings) > 1 and all(span_of(each) for each in scenes.headings.values())


def _found(rows: list[Row], read: Callable[[Row], Heading | None]) -> dict[int, Heading]:
    return {at: heading for at, row in enumerate(rows) if row.text and (heading := read(row))}


def _encloses(outer: Layout, timed: Layout) -> bool:
    opened, marked = outer.row_numbers(), timed.row_numbers()
    own = all(heading.time for heading in outer.headings.values())
    # In "Scene 2 - 5 seconds" the span's start is the scene's number.
    starts = [(read_stamp(heading.time) or Stamp()).start for heading in timed.headings.values()]
    own |= opened == marked and starts[:2] == [1, 2]
    return own or (opened[0] <= marked[0] <= opened[-1] and not (opened == marked and timed.placed))


def _lone_scene(layout: Layout | None) -> Layout | None:
    return layout if layout and _has_fields(layout.rows[min(layout.headings) + 1 :]) else None


def _has_fields(rows: list[Row]) -> bool:
    return any(role_in(row.text) in ("visual", *SPEECH) for row in rows)


def _by_items(rows: list[Row]) -> Layout | None:
    items, sure = shot_items(rows, _found(rows, list_item))
    while len(items) > 2 and _is_closing_item(items[last := next(reversed(items))]):
        del items[last]
    doubts = () if sure or not items else (Doubt("plain_list", rows[min(items)].number),)
    return Layout(rows, items, doubts=doubts) if items else None


def _is_closing_item(item: Heading) -> bool:
    label, text = split_label(item.rest)
    return has("closing", label or text) or (not label and role_of(text) == "notes")


def _by_time(rows: list[Row]) -> Layout | None:
    """Marks within sentences count where those that are set off do not open a row each."""
    marked = _by_set_off_time(rows)
    numbers = marked.row_numbers() if marked else []
    if len(numbers) == len(set(numbers)) > 1:
        return marked
    parts, headings = chained(rows)
    return Layout(parts, headings, placed=True) if len(headings) > len(numbers) else marked


def _by_set_off_time(whole: list[Row]) -> Layout | None:
    rows = [part for row in whole for part in cut_at_times(row)]
    headings = _found(rows, time_heading)
    stamps = {at: read_stamp(heading.time) or Stamp() for at, heading in headings.items()}
    spans = [at for at, stamp in stamps.items() if stamp.start is not None]
    chosen = _of_one_level(rows, spans, stamps) if len(spans) > 1 else list(stamps)
    if not chosen:
        return None
    if _is_whole(rows[chosen[0]], [stamps[at].length or 0 for at in chosen]):
        chosen = chosen[1:]
    first, placed = stamps[chosen[0]], _are_places([stamps[at] for at in chosen])
    # Among spans, "最后2秒：…" opens a shot too.
    later = (
        at
        for at in stamps
        if at > chosen[0] and stamps[at].start is None and leads_with_time(rows[at], headings[at])
    )
    chosen = sorted({*chosen, *(at for at in later if _is_set_off(rows[at], headings[at]))})
    if len(chosen) == 1:
        leads = leads_with_time(rows[chosen[0]], headings[chosen[0]])
        is_list = (
            leads
            and "0" in headings[chosen[0]].time[:2]
            and first.start == 0
            and (first.end or 0) <= LONGEST_SHOT
        )
    else:
        set_off = not first.placed and all(_is_set_off(rows[at], headings[at]) for at in chosen)
        is_list = placed or set_off or _has_fields(rows)
    return Layout(rows, {at: headings[at] for at in chosen}, placed) if is_list else None


def _are_places(stamps: list[Stamp]) -> bool:
    """They rise from the film's start, as opening hours do not. Another script starts at 0 again."""
    starts = [(stamp.length or 0) if stamp.start is None else stamp.start for stamp in stamps]
    early = starts[0] == 0 or (starts[0] <= 1 and (stamps[0].placed or stamps[0].start is not None))
    return early and all(later == 0 or earlier < later for earlier, later in pairwise(starts))


def _of_one_level(rows: list[Row], spans: list[int], stamps: dict[int, Stamp]) -> list[int]:
    """A span around others is the film's, or a title if it has no text. Else those within are its beats."""
    kept = spans[:1]
    for at in spans[1:]:
        outer, inner = stamps[kept[-1]], stamps[at]
        is_within = (outer.start or 0) <= (inner.start or 0) < (inner.end or 0) <= (outer.end or 0)
        if not is_within or outer == inner or len(spans) == 2 or role_in(rows[at].text) in SPEECH:
            kept.append(at)
        elif outer.start == inner.start:
            is_film = kept == spans[:1] and outer.end == max(stamps[each].end or 0 for each in spans)
            if is_film or not any(row.text for row in rows[kept[-1] + 1 : at]):
                kept[-1] = at
    return kept


def _is_whole(row: Row, lengths: list[float]) -> bool:
    """Whether the first is the film's: it is the sum of three others, or says "Ad script (30 seconds)"."""
    first, *others = lengths
    if len(others) < 2 or not any(others) or first < max(others):
        return False
    # After a 0, the others are where the shots start.
    named = has("film", row.text) and first > max(others) and first >= _NEARLY_ALL * sum(others)
    return named or others[0] == 0 or (len(others) > 2 and first == sum(others))


def _is_set_off(row: Row, heading: Heading) -> bool:
    """A length opens a shot in brackets or before a bar, but not as in "3秒，速热"."""
    after = fold(row.text.partition(heading.time)[2]).lstrip()
    worded = heading.rest or term("following_time").match(heading.time)
    return bool(worded) and (after[:1] in tuple(")]】|") or (after[:1] == ":" and len(after) > 4))


def _by_sluglines(rows: list[Row]) -> Layout | None:
    def read(row: Row) -> Heading | None:
        item = list_item(row)
        text = item.rest if item else row.text
        return Heading("", title=text) if _SLUGLINE.match(fold(text[:80])) and len(text) <= 80 else None

    headings = _found(rows, read)
    return _with_unnumbered(Layout(rows, headings)) if headings else None


def _by_cuts(rows: list[Row]) -> Layout | None:
    """Directions that stand alone in brackets: "[Opening shot: …]", "[Cut to …]"."""

    def read(row: Row) -> Heading | None:
        inside = row.text[1:-1].strip() if ASIDE.fullmatch(row.text) else ""
        opens = any(term(name).match(fold(inside)) for name in ("unnumbered", "cut", "framing"))
        return Heading("", cells=(Field("visual", inside),)) if opens else None

    headings = _found(rows, read)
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
