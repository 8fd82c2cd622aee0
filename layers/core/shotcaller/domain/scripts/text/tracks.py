"""Lines tied to their shot by its number or time: `文案2：…`, or a list below all the shots."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from shotcaller.domain.scripts.labels import SPEECH, role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line, Shot
from shotcaller.domain.scripts.phrasing import in_sentences, share_lines
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import COUNT, read_count
from shotcaller.domain.scripts.text.headings import list_item, named_heading
from shotcaller.domain.scripts.text.layouts import span_of
from shotcaller.domain.scripts.text.marks import SEPARATORS, leads_with_time, time_heading
from shotcaller.domain.scripts.text.model import Heading, Layout
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.timing import UNSTATED_SECONDS
from shotcaller.domain.scripts.words import fold

_NUMBERED = lazy(rf"(\D{{1,24}}?) ?({COUNT})")
_TRACKS = (*SPEECH, "unspoken")


def with_tracks(layout: Layout) -> Layout:
    layout = _with_timed_rows(replace(layout, rows=_unnumbered(layout)))
    rows, first = layout.rows, min(layout.headings)
    titles = [at for at in range(first + 1, len(rows)) if _track_label(rows[at])]
    lists = {at: dict(_entries(rows, at + 1, end)) for at, end in pairwise([*titles, len(rows)])}
    listed = {at for entries in lists.values() for at in entries}
    shots = {at: heading for at, heading in layout.headings.items() if at not in listed}
    last = max(shots)
    # Where earlier shots have such labels, the last one's are its own too.
    if last == first or any(role_in(row.text) in SPEECH for row in rows[first:last]):
        return layout
    for title in (at for at in titles if at > last):
        label, entries = _track_label(rows[title]), lists[title]
        owners = {at: owner for at, entry in entries.items() if (owner := _owner(entry, shots)) is not None}
        if len(owners) == len(entries) > 1:
            cells = {
                at: (owners[at], Field(label, entry.rest.lstrip(SEPARATORS))) for at, entry in entries.items()
            }
            doubt = Doubt("matched_lines", rows[title].number, {"label": label})
            layout = _handed_out(replace(layout, doubts=(*layout.doubts, doubt)), cells, title)
    return _with_narration(layout, last)


def _with_timed_rows(layout: Layout) -> Layout:
    """A row such as "VO (0-5s): …" is no shot where another has that time."""
    labels = {at: split_label(layout.rows[at].text)[0] for at in layout.headings}
    shots = {at: each for at, each in layout.headings.items() if role_of(labels[at]) not in _TRACKS}
    cells = {
        at: (owner, Field(*split_label(each.rest)))
        for at, each in layout.headings.items()
        if at not in shots and (owner := _owner(each, shots)) is not None
    }
    return _handed_out(layout, cells)


def _handed_out(layout: Layout, cells: dict[int, tuple[int, Field]], *titles: int) -> Layout:
    """`cells` has, for a row, the shot that it goes to and what it says. Such rows become blank."""
    headings = {at: heading for at, heading in layout.headings.items() if at not in cells}
    for owner, cell in cells.values():
        headings[owner] = replace(headings[owner], cells=(*headings[owner].cells, cell))
    rows = [
        Row(row.number, "", "") if at in cells or at in titles else row for at, row in enumerate(layout.rows)
    ]
    return replace(layout, rows=rows, headings=headings)


def _with_narration(layout: Layout, last: int) -> Layout:
    """Speech that is set off below the last shot is the film's, if it is a passage and not one sentence."""
    for above, row in pairwise(layout.rows[last:]):
        label, text = split_label(row.text)
        if role_of(label := _track_label(row) or label) in SPEECH:
            sentences = len(in_sentences([Line("", text)]))
            # Without a colon or a title's marks, it may be a screenplay's cue.
            titled = _track_label(row) and (row.is_title or label != row.text)
            is_passage = titled or sentences >= min(len(layout.headings), 3)
            if above.text or not is_passage or role_of(label) == "audio" or layout.headings[last].canonical:
                break
            doubt = Doubt("shared_lines", row.number, {"label": label})
            return replace(layout, doubts=(*layout.doubts, doubt), narrated=True)
    return layout


def _unnumbered(layout: Layout) -> list[Row]:
    """Within shot 2, the label 文案2 is 文案. Within any shot, 画面1 and 画面2 are its picture."""
    rows, number, first = [], None, min(layout.headings)
    for at, row in enumerate(layout.rows):
        label = "" if row.is_escaped or at in layout.headings else split_label(row.text)[0]
        number = layout.headings[at].number if at in layout.headings else number
        found = _NUMBERED.fullmatch(fold(label))
        role = found and role_of(found[1])
        if found and (
            (role == "visual" and at > first)
            or (role in (*_TRACKS, "time") and read_count(found[2]) == number)
        ):
            row = replace(row, text=row.text.replace(label, label[: found.end(1)], 1))
        rows.append(row)
    return rows


def _track_label(row: Row) -> str:
    """The label, where the row is that alone."""
    label, text = split_label(row.text)
    label = label if label and not text else row.text if row.is_title or not label else ""
    return label if role_of(label) in _TRACKS and not row.is_escaped else ""


def _entries(rows: list[Row], start: int, end: int) -> Iterator[tuple[int, Heading]]:
    for at in (at for at in range(start, end) if rows[at].text):
        row, timed = rows[at], time_heading(rows[at])
        entry = named_heading(row, "shot") or named_heading(row, "scene") or list_item(row)
        entry = entry or (timed if timed and leads_with_time(row, timed) else None)
        if not entry or not entry.rest.strip(SEPARATORS):
            return
        yield at, entry


def _owner(entry: Heading, shots: dict[int, Heading]) -> int | None:
    """The row of the shot with its number, or in whose span it starts, unless there are several."""
    if entry.number is not None:
        found = [
            at for count, (at, shot) in enumerate(shots.items(), 1) if (shot.number or count) == entry.number
        ]
    else:
        own, spans = span_of(entry), ((at, span_of(shot)) for at, shot in shots.items())
        found = [at for at, span in spans if own and span and span[0] <= own[0] < span[1]]
    return found[0] if len(found) == 1 else None


def with_lines_shared(shots: list[Shot]) -> list[Shot]:
    """The last shot's lines are the film's: a sentence to a shot if there are as many, else by time."""
    lines = in_sentences(shots[-1].lines)
    seconds = [Fraction(shot.seconds or UNSTATED_SECONDS) for shot in shots]
    shares = [[line] for line in lines] if len(lines) == len(shots) else share_lines(lines, seconds)
    own = [*(shot.lines for shot in shots[:-1]), ()]
    return [
        replace(shot, lines=(*kept, *share)) for shot, kept, share in zip(shots, own, shares, strict=True)
    ]
