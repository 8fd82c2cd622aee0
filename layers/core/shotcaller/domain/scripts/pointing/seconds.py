"""Whether the source states the seconds that a model gave for a shot."""

from dataclasses import dataclass
from typing import Literal

from shotcaller.domain.routing import numerals
from shotcaller.domain.scripts.assembly.timeline import durations
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.pointing.bounds import Stretch
from shotcaller.domain.scripts.pointing.marks import TIME, stands_apart
from shotcaller.domain.scripts.pointing.source import Source
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.stamps import Stamp, read_stamp

# A table's cell, or a label's value, that holds a number or a range and no unit.
_BARE = lazy(r"(?<=[|\t:;]) ?\d{1,3}(?:[.,]\d{1,2})?(?:[-–~]\d{1,3})?(?= ?(?:[|\t\r\n;]|\Z))")


@dataclass(frozen=True, slots=True)
class Timing:
    """`span` is the mark that was read, which the shot's text then need not keep."""

    seconds: float | None
    doubt: Literal["guessed_seconds", "no_seconds", "too_many_seconds"] | None = None
    span: range = range(0)


@dataclass(frozen=True, slots=True)
class _Time:
    """A `mark` is scaffolding. Any other time may be about something else: "boils in 3 seconds"."""

    span: range
    stamp: Stamp
    mark: bool

    def may_mean(self, seconds: float | None) -> bool:
        stamp = self.stamp
        meanings = (stamp.length, stamp.end, stamp.end and stamp.end - (stamp.start or 0))
        return any(each and seconds and abs(each - seconds) < 0.051 for each in meanings)


def timings(source: Source, parts: list[Stretch]) -> tuple[list[Timing], list[Doubt]]:
    """The model only chooses among a shot's times. They are read as the rules read them."""
    given = [part.located.seconds if part.located else None for part in parts]
    chosen = [_choice(_times(source, part.span), seconds) for part, seconds in zip(parts, given, strict=True)]
    stamps = [time.stamp if time else Stamp() for time in chosen]
    stated, doubts = durations(stamps, [source.row(part.span) for part in parts], placed=False)
    timed = [_timing(*each) for each in zip(chosen, stated, given, strict=True)]
    return timed, [doubt for doubt in doubts if doubt.name != "long_shot"]


def _timing(time: _Time | None, stated: float | None, given: float | None) -> Timing:
    seconds = stated or given
    if seconds and seconds > LONGEST_SHOT:
        return Timing(LONGEST_SHOT, "too_many_seconds")
    if not (time and stated):
        return Timing(seconds, "guessed_seconds" if seconds else "no_seconds")
    return Timing(seconds, span=time.span if time.mark else range(0))


def _choice(times: list[_Time], given: float | None) -> _Time | None:
    """A mark outranks the model, unless it is too long for a shot and may be a ratio or the time of day."""
    marks = [time for time in times if time.mark]
    plausible = [time for time in marks if (time.stamp.length or 0) <= LONGEST_SHOT]
    agreeing = [time for time in marks if time.may_mean(given)]
    return next(iter(agreeing or plausible or [time for time in times if time.may_mean(given)]), None)


def _times(source: Source, stretch: range) -> list[_Time]:
    """The times that a shot's text states, outside its lines and fields."""
    folded, found = source.folded, []
    for run in source.free(stretch):
        for match in TIME.finditer(folded, run.start, run.stop):
            stamp = read_stamp(match[0]) or Stamp(length=numerals.seconds(match[0]))
            found.append(_Time(range(*match.span()), stamp, stands_apart(folded, *match.span())))
    # A number at the very start is the shot's own.
    for match in _BARE.finditer(folded, stretch.start + 3, stretch.stop):
        span, label = range(*match.span()), source.label_before(match.start())
        if source.is_free(span) and (bare := read_stamp(match[0])):
            named = bool(label and role_of(source.cut(label)) == "time")
            found += [_Time(span, bare, named)] if named or folded[span.start - 1] != ":" else []
    return found
