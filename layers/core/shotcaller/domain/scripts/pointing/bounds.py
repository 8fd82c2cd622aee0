"""Sharing the whole source among its shots, so that what no pointer reached still has a place."""

from dataclasses import dataclass

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.pointing.locating import Located
from shotcaller.domain.scripts.pointing.marks import HEADING, SHOT_MARK, TIME, stands_apart
from shotcaller.domain.scripts.pointing.source import Source

_SENTENCE_END = lazy(r"[。!?;.][”\"」]?")
_PARAGRAPH_END = lazy(r"\n[ \t\r]{0,8}\n")


@dataclass(frozen=True, slots=True)
class Stretch:
    """All the text of one shot. `located` is None where the model pointed at nothing in it."""

    span: range
    located: Located | None


def stretches(source: Source, shots: list[Located], unread: list[range], notes: list[range]) -> list[Stretch]:
    """Adjoining stretches. What lies before the first and after the last is notes."""
    starts: dict[int, Located | None] = {}
    start = end = 0
    for shot in shots:
        floor = max([end, *(chunk.stop for chunk in unread if chunk.stop <= shot.extent.start)])
        timed = not starts or bool(_times(source, range(start, end)))
        start = _start(source, range(floor, shot.extent.start), timed)
        starts |= dict.fromkeys(_headings(source, range(end, start))) | {start: shot}
        end = shot.extent.stop
    starts |= dict.fromkeys(
        [*_headings(source, range(end, len(source.text))), *(each.start for each in unread)]
    )
    cuts = sorted(starts)
    last = max([end, cuts[-1] + 1, *(chunk.stop for chunk in unread)])
    paragraph = _PARAGRAPH_END.search(source.folded, last)
    stop = min(
        [paragraph.start() if paragraph else len(source.text), *(n.start for n in notes if n.start >= last)]
    )
    return [Stretch(range(at, to), starts[at]) for at, to in zip(cuts, [*cuts[1:], stop], strict=True)]


def _headings(source: Source, gap: range) -> list[int]:
    """Shots that the source marks as such, and the model passed over."""
    found = HEADING.finditer(source.folded, gap.start, gap.stop)
    return [match.start() for match in found if source.is_free(range(*match.span()))]


def _times(source: Source, within: range) -> list[int]:
    found = TIME.finditer(source.folded, within.start, within.stop)
    return [match.start() for match in found if stands_apart(source.folded, *match.span())]


def _start(source: Source, gap: range, times_lead: bool) -> int:
    """Where a shot begins, in the gap ahead of its first words: at its mark, time, row or sentence."""
    folded = source.folded
    reach = SHOT_MARK.finditer(folded, gap.start, gap.stop + 16)
    marks = [match.start() for match in reach if match.start() <= gap.stop]
    if marks and (HEADING.match(folded, marks[-1]) or folded.count("\n", marks[-1], gap.stop) <= _rows(gap)):
        return marks[-1]
    first_row = folded.find("\n", gap.start, gap.stop) + 1
    times = _times(source, range(first_row or gap.start, gap.stop)) if times_lead else []
    if first_row:
        row = folded.rfind("\n", gap.start, gap.stop) + 1
        above = folded.rfind("\n", 0, times[-1]) + 1 if times else row
        return above if times and not any(map(str.isalpha, folded[above : times[-1]])) else row
    if times:
        return times[-1] - (times[-1] > gap.start and folded[times[-1] - 1] in "([【")
    ends = [match.end() for match in _SENTENCE_END.finditer(folded, gap.start, gap.stop)]
    return ends[-1] if ends else gap.stop if gap.start else 0


def _rows(gap: range) -> int:
    """How far above its words a shot's bare number may stand. Ahead of the first, notes have numbers too."""
    return 3 if gap.start else 2
