"""Which of a text's times open its shots. Others are the film's length, or beats within a shot."""

from itertools import pairwise

from shotcaller.domain.scripts.labels import SPEECH, role_in
from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.stamps import Stamp, read_stamp
from shotcaller.domain.scripts.text.chains import chained
from shotcaller.domain.scripts.text.marks import cut_at_times, leads_with_time, time_heading
from shotcaller.domain.scripts.text.model import Heading, Layout, has_fields, headings_in
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import fold, has, term

# A title's length is at least this share of all the shots'.
_NEARLY_ALL = 0.8


def by_time(rows: list[Row]) -> Layout | None:
    """Marks within sentences count where those that are set off do not open a row each."""
    marked = _by_set_off_time(rows)
    numbers = marked.row_numbers() if marked else []
    if len(numbers) == len(set(numbers)) > 1:
        return marked
    parts, headings = chained(rows)
    return Layout(parts, headings, placed=True) if len(headings) > len(numbers) else marked


def _by_set_off_time(whole: list[Row]) -> Layout | None:
    rows = [part for row in whole for part in cut_at_times(row)]
    headings = headings_in(rows, time_heading)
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
        is_list = placed or set_off or has_fields(rows)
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
