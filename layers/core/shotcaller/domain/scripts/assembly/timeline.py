"""From the times of all shots to each one's seconds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import Stamp

_ADJOINING_SHARE = 0.6
# "0-3" is followed by "4-8" where ranges are inclusive.
_SLACK = 1
_SUSPICIOUS_RUN = 4
_ROUGH_SECONDS = 2
# Seconds are read to five digits, so a longer shot would not be read back from its own text.
_UNWRITABLE = 100_000


def durations(
    stamps: Sequence[Stamp], rows: Sequence[int], *, placed: bool
) -> tuple[list[float | None], list[Doubt]]:
    """`placed` says that the layout makes the times places in the film."""
    doubts: list[Doubt] = []
    stamps = _with_starts(stamps, placed=placed)
    if placed or _is_timeline(stamps):
        seconds = _along(stamps, rows, doubts)
    else:
        seconds = [stamp.length or stamp.end for stamp in stamps]
        if _may_be_timeline(stamps):
            doubts.append(Doubt("maybe_timeline", rows[0]))
    for row, length in zip(rows, seconds, strict=True):
        if length and length > LONGEST_SHOT:
            doubts.append(Doubt("long_shot", row, {"seconds": f"{length:g}", "most": str(LONGEST_SHOT)}))
    return [None if length and length >= _UNWRITABLE else length for length in seconds], doubts


def _with_starts(stamps: Sequence[Stamp], *, placed: bool) -> Sequence[Stamp]:
    """No shot is 0 s long, so "0:00, 0:03, 0:08" are where the shots start."""
    starts = [(stamp.length or 0) if stamp.start is None else stamp.start for stamp in stamps]
    if len(stamps) > 1 and stamps[0] in (Stamp(length=0), Stamp(length=0, placed=True)) and _rises(starts):
        return [
            replace(stamp, placed=True) if stamp.start else Stamp(at, placed=True)
            for stamp, at in zip(stamps, starts, strict=True)
        ]
    values = [stamp.length for stamp in stamps if stamp.length is not None and stamp.start is None]
    spanned = any(stamp.end is not None for stamp in stamps)
    if spanned or not values or not _rises(values) or not (placed or (values[0] == 0 and len(values) > 1)):
        return stamps
    return [Stamp(stamp.length, placed=True) if stamp.start is None else stamp for stamp in stamps]


def _rises(values: Sequence[float]) -> bool:
    return all(earlier < later for earlier, later in pairwise(values))


def _is_timeline(stamps: Sequence[Stamp]) -> bool:
    marks = [stamp for stamp in stamps if stamp.start is not None or stamp.end is not None]
    ends = [stamp.end for stamp in marks if stamp.end is not None]
    if marks and all(stamp.placed for stamp in marks) and _rises(ends):
        return True
    lengths = [stamp for stamp in stamps if stamp.length and stamp.start is None]
    if len(lengths) >= len(marks) and lengths[:1] == [*stamps[:1]] and all(map(_may_be_rough_length, marks)):
        return False
    adjoins, clock = [], None
    for stamp in stamps:
        if stamp.start is not None and clock is not None:
            adjoins.append(0 <= round(stamp.start - clock, 3) <= _SLACK)
        clock = stamp.end or ((clock or 0) + stamp.length if stamp.length else clock)
    # A code such as 01:10 is no length, however its neighbours lie.
    coded = len(marks) > 1 and all(stamp.placed for stamp in marks) and len({m.start for m in marks}) > 1
    return coded or (bool(adjoins) and sum(adjoins) >= _ADJOINING_SHARE * len(adjoins))


def _may_be_rough_length(stamp: Stamp) -> bool:
    """After "3s", "4-5s" is a length too, though it happens to adjoin."""
    return not stamp.placed and 0 < (stamp.end or 0) - (stamp.start or 0) <= _ROUGH_SECONDS


def _may_be_timeline(stamps: Sequence[Stamp]) -> bool:
    ends = [stamp.end or stamp.length or 0 for stamp in stamps]
    from_zero = len(stamps) > 1 and stamps[0].start == 0 and not stamps[0].length
    return _rises(ends) and (from_zero or (len(ends) >= _SUSPICIOUS_RUN and stamps[0].placed))


def _along(stamps: Sequence[Stamp], rows: Sequence[int], doubts: list[Doubt]) -> list[float | None]:
    seconds: list[float | None] = []
    clock: float | None = 0
    for at, (stamp, row) in enumerate(zip(stamps, rows, strict=True)):
        following = stamps[at + 1].start if at + 1 < len(stamps) else None
        start, end = stamp.start, stamp.end or (None if stamp.length else following)
        if clock is None or (at == 0 and start is not None and start > _SLACK):
            clock = start
        elif start is not None and not 0 <= round(start - clock, 3) <= _SLACK:
            values = {"start": f"{start:g}", "end": f"{clock:g}"}
            doubts.append(Doubt("overlap" if start < clock else "gap", row, values))
        length = _between(clock, end) or _between(start, end)
        if stamp.length and length and stamp.length not in (length, _between(start, end)):
            doubts.append(Doubt("times_differ", row, {"seconds": f"{stamp.length:g}"}))
        seconds.append(stamp.length or length)
        if start is not None and not seconds[-1]:
            doubts.append(Doubt("no_end", row))
        clock = end or (clock + stamp.length if clock is not None and stamp.length else None)
    return seconds


def _between(start: float | None, end: float | None) -> float | None:
    if start is None or end is None or end <= start:
        return None
    return round(end - start, 3) or None
