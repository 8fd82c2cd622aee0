"""Hard cuts, found from a thumbnail of each frame.

A cut is a change that stands out from the changes around it, on any of several measures. Coarse ones see
through motion and fine ones see a change of texture or hue alone. A change that is soon undone is a flash.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from shotcaller.adapters.media.survey.thumbs import Measure, Thumb, colours, detail, layout, shapes, tones

# A frame is compared with those that are this near on each side. At a low frame rate a few more count.
_NEAR_SECONDS, _NEAR_FRAMES = 0.41, 12
_SPARSE_SECONDS, _SPARSE_FRAMES = 0.9, 4
# How soon the picture must be back after a burst of light, and after anything else.
_FLASH_SECONDS, _GLITCH_FRAMES = 0.26, 2

# Changes and light are in levels of 255.
_LEAST_DETAIL = 1
_LEAST_COLOURS = 6
_FAST_MOTION = 10
_NEW_PALETTE = 30
_DARK = 40

# How many times the usual change makes a peak, and how many times its two neighbours' an isolated one.
_PEAK = 1.2
_ISOLATED = 8


@dataclass(frozen=True, slots=True)
class _Rule:
    """A change of `least` levels in 255 that is `times` the usual one. In the dark, less is enough."""

    measure: Measure
    least: float
    times: float
    least_in_dark: float


_RULES = (
    _Rule(shapes, 8, 2.5, 3),
    _Rule(colours, _LEAST_COLOURS, 4, 3),
    _Rule(layout, 10, 3, 10),
    _Rule(detail, 16, 2, 16),
    _Rule(tones, 24, 1.5, 24),
)


class CutFinder:
    """Is shown each frame in turn, and judges it once the frames near it have been seen."""

    def __init__(self) -> None:
        self._scaler = VideoReformatter()
        self._past: deque[Thumb] = deque(maxlen=_NEAR_FRAMES + 1)
        self._coming: deque[Thumb] = deque()
        self._cuts: list[float] = []
        self._flash_until = -1.0

    def see(self, time: float, frame: VideoFrame) -> bool:
        """Whether the frame may open a shot. That is settled only some frames later."""
        before = self._coming[-1] if self._coming else None
        self._coming.append(thumb := Thumb(time, frame, self._scaler, before))
        if len(self._coming) > _NEAR_FRAMES:
            self._judge()
        return before is not None and thumb.change(detail) > 3 + 1.5 * before.change(detail)

    def finish(self) -> tuple[float, ...]:
        while self._coming:
            self._judge()
        return tuple(self._cuts)

    def _judge(self) -> None:
        thumb = self._coming.popleft()
        if thumb.before and thumb.change(detail) >= _LEAST_DETAIL and thumb.time > self._flash_until:
            earlier = [each for each in _near(thumb, reversed(self._past)) if each.before]
            later = _near(thumb, self._coming)
            if measure := _stands_out(thumb.before, thumb, earlier, later):
                if back := _undone_at(thumb.before, thumb, later, measure):
                    self._flash_until = back.time
                else:
                    self._cuts.append(round(thumb.time, 3))
        self._past.append(thumb)
        if len(self._past) > _NEAR_FRAMES:
            # Or the chain of frames would keep every thumbnail alive.
            self._past[0].before = None


def _near(thumb: Thumb, others: Iterable[Thumb]) -> list[Thumb]:
    """`others` lead away from it. Frames a second apart are slides, and say nothing of each other."""
    return [
        other
        for count, other in enumerate(others)
        if abs(other.time - thumb.time) <= (_SPARSE_SECONDS if count < _SPARSE_FRAMES else _NEAR_SECONDS)
    ]


def _usual(side: list[Thumb], measure: Measure, other_cuts: int) -> float:
    """The largest change but for those that may be cuts too. The median could be a repeated frame."""
    changes = sorted((thumb.change(measure) for thumb in side), reverse=True)
    return changes[other_cuts] if len(changes) > other_cuts else 0


def _ordinary(thumb: Thumb, earlier: list[Thumb], later: list[Thumb]) -> bool:
    """Most frames are let go by this cheap test. Only in fast motion can a cut be no peak in the detail."""
    change = thumb.change(detail)
    if all(change > _PEAK * _usual(side, detail, 2) for side in (earlier, later)):
        return False
    return change < _FAST_MOTION or thumb.change(colours) < _LEAST_COLOURS


def _stands_out(before: Thumb, thumb: Thumb, earlier: list[Thumb], later: list[Thumb]) -> Measure | None:
    """The first measure by which the change to `thumb` is far above the usual on both sides."""
    if _ordinary(thumb, earlier, later):
        return None
    beside = earlier[:1] + later[:1]

    def isolated(measure: Measure) -> bool:
        return all(thumb.change(measure) >= _ISOLATED * each.change(measure) for each in beside)

    dark = max(thumb.light, before.light) < _DARK
    for rule in _RULES:
        if (change := thumb.change(rule.measure)) >= (rule.least_in_dark if dark else rule.least):
            other_cuts = 2 if isolated(rule.measure) else 1
            if all(
                change >= rule.times * _usual(side, rule.measure, other_cuts) for side in (earlier, later)
            ):
                return rule.measure
    # In a long run of very short shots, the usual change is itself a cut.
    return colours if thumb.change(colours) >= _NEW_PALETTE and isolated(colours) else None


def _undone_at(before: Thumb, thumb: Thumb, later: list[Thumb], measure: Measure) -> Thumb | None:
    """Where the picture is back as it was, after a frame or two of anything or a longer burst of light."""
    lit = thumb.light > before.light + thumb.change(shapes) * 0.9
    for other in later if lit else later[:_GLITCH_FRAMES]:
        if other.time - thumb.time <= _FLASH_SECONDS and measure(before, other) < thumb.change(measure) / 2:
            return other
    return None
