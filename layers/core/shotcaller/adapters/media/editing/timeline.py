"""Deciding the canvas, each clip's frames on it, and which of them can be copied."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from shotcaller.adapters.media.editing import h264
from shotcaller.adapters.media.editing.look import UNTAGGED, Look, plain_look
from shotcaller.adapters.media.editing.sources import HIDDEN, Source
from shotcaller.ports.editing import BadFile
from shotcaller.ports.media import Unreadable

MAX_HOLD_SECONDS = 1
MAX_HOURS = 2
# How many frames early x264 sends a frame that its B-frames refer to.
X264_LEAD = 2

_FIT_FOR_MP4 = ("h264", "hevc", "av1", "vp9")


@dataclass(frozen=True, slots=True)
class Part:
    """`frames` of a source, shown from frame `at` of the result. If copied, they start at its `entry`."""

    source: Source
    at: int
    frames: range
    copied: bool

    @property
    def places(self) -> Sequence[int]:
        """Where in the result each copied packet is shown."""
        packets = self.source.order[self.source.entry or 0 :][: len(self.frames)]
        return [self.at + place - self.frames.start for place in packets]


@dataclass(frozen=True, slots=True)
class Timeline:
    """`lengths` are in frames, one for each clip. Every packet is decoded `lead` frames before its turn."""

    canvas: Look
    parts: Sequence[Part]
    lengths: Sequence[int]
    lead: int

    @property
    def seconds(self) -> Fraction:
        return sum(self.lengths) / self.canvas.rate

    @property
    def mixed(self) -> bool:
        """Whether more than one set of encoder settings is in it."""
        return len({part.source.extradata if part.copied else None for part in self.parts}) > 1


def kept_seconds(source: Source, seconds: float | None) -> Fraction:
    if seconds is None:
        return source.seconds
    if not 0 < seconds < math.inf:
        raise ValueError(f"cannot keep {seconds} seconds of a clip")
    if seconds > source.seconds + MAX_HOLD_SECONDS:
        raise BadFile(source.path, f"the clip lasts {float(source.seconds):.2f} s, not {seconds:g} s")
    return Fraction(seconds).limit_denominator(10**6)


def lay_out(sources: Sequence[Source], kept: Sequence[Fraction], *, reencode: bool) -> Timeline:
    if sum(kept) > MAX_HOURS * 3600:
        raise Unreadable(f"the result would be longer than {MAX_HOURS} hours")
    canvas = _commonest(sources, kept)
    lengths = _lengths(kept, canvas.rate)
    as_they_are = not reencode and _need_no_encoder(sources, lengths)
    if not (canvas.plays_anywhere or as_they_are):
        canvas = plain_look(*canvas.upright_size, canvas.rate)
    parts: list[Part] = []
    at = 0
    for source, length in zip(sources, lengths, strict=True):
        joinable = source.look.matches(canvas) and h264.parameter_sets(source.extradata) and not reencode
        run = _copyable(source, length) if as_they_are or joinable else range(0)
        spans = ((range(run.start), False), (run, True), (range(run.stop, length), False))
        parts += [Part(source, at + span.start, span, copied) for span, copied in spans if span]
        at += length
    leads = (turn - place for p in parts if p.copied for turn, place in enumerate(p.places, p.at))
    return Timeline(canvas, parts, lengths, max(leads, default=X264_LEAD))


def _commonest(sources: Sequence[Source], kept: Sequence[Fraction]) -> Look:
    """The look that most of the seconds match. In a tie, one that names its colours, then the first."""
    shares: Counter[Look] = Counter()
    for source, seconds in zip(sources, kept, strict=True):
        shares[source.look] += round(seconds * 1000)

    def support(look: Look) -> tuple[int, bool]:
        alike = (look, replace(look, matrix=UNTAGGED))
        return sum(shares[each] for each in set(alike)), look.matrix != UNTAGGED

    return max(shares, key=support)


def _lengths(kept: Sequence[Fraction], rate: Fraction) -> list[int]:
    """Rounding the running total, not each clip, keeps the errors from adding up."""
    lengths, total, done = [], Fraction(), 0
    for seconds in kept:
        total += seconds
        lengths.append(math.floor(total * rate + Fraction(1, 2)) - done)
        done += lengths[-1]
    return lengths if done else [1, *lengths[1:]]


def _need_no_encoder(sources: Sequence[Source], lengths: Sequence[int]) -> bool:
    """Clips of one encoder, all kept whole, can stay in its codec."""
    first = sources[0]
    return first.look.codec in _FIT_FOR_MP4 and all(
        (source.look, source.extradata) == (first.look, first.extradata)
        and len(_copyable(source, length)) == length
        for source, length in zip(sources, lengths, strict=True)
    )


def _copyable(source: Source, length: int) -> range:
    """The longest run of packets from the entry that shows its frames with none missing between them.

    Packets refer only to earlier packets, so the run may end anywhere, not just before a keyframe.
    """
    if source.entry is None or source.order[source.entry] == HIDDEN:
        return range(0)
    first = stop = highest = source.order[source.entry]
    for count, place in enumerate(source.order[source.entry :], 1):
        if not first <= place < length:
            break
        highest = max(highest, place)
        if highest == first + count - 1:
            stop = highest + 1
    return range(first, stop) if stop > first else range(0)
