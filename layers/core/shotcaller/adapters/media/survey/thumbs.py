"""A thumbnail of each frame, and five measures of how two of them differ, in levels of 255."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from operator import sub

from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageChops

from shotcaller.adapters.media.survey.stills import scaled_image

_WIDTH, _HEIGHT = 96, 56


class Thumb:
    """Only `detail` is taken of every frame. The other measures are worked out near a possible cut."""

    def __init__(
        self, time: float, frame: VideoFrame, scaler: VideoReformatter, before: "Thumb | None"
    ) -> None:
        self.time, self.before = time, before
        # Sampled, not averaged: far cheaper, and fine texture still counts.
        self.fine = scaled_image(scaler, frame, (_WIDTH, _HEIGHT), "POINT")
        self._changes: dict[Measure, float] = {}
        self.change(detail)

    @cached_property
    def blurred(self) -> Image.Image:
        return self.fine.reduce(4)

    @cached_property
    def blocks(self) -> Image.Image:
        """Four by four."""
        return self.fine.reduce((_WIDTH // 4, _HEIGHT // 4))

    @cached_property
    def hsv(self) -> Image.Image:
        return self.fine.convert("HSV")

    @cached_property
    def palette(self) -> list[int]:
        return list(accumulate(self.fine.histogram()))

    @cached_property
    def light(self) -> float:
        return _mean(self.blocks)

    def change(self, measure: "Measure") -> float:
        """From the frame before."""
        if measure not in self._changes:
            self._changes[measure] = measure(self.before, self) if self.before else 0.0
        return self._changes[measure]


Measure = Callable[[Thumb, Thumb], float]


def detail(a: Thumb, b: Thumb) -> float:
    return _mean(ImageChops.difference(a.fine, b.fine))


def shapes(a: Thumb, b: Thumb) -> float:
    return _mean(ImageChops.difference(a.blurred, b.blurred))


def layout(a: Thumb, b: Thumb) -> float:
    return _mean(ImageChops.difference(a.blocks, b.blocks))


def tones(a: Thumb, b: Thumb) -> float:
    return _mean(ImageChops.difference(a.hsv, b.hsv))


def colours(a: Thumb, b: Thumb) -> float:
    """How far the pixels' levels moved, wherever in the picture they are."""
    return float(sum(map(abs, map(sub, a.palette, b.palette)))) / (3 * _WIDTH * _HEIGHT)


def _mean(image: Image.Image) -> float:
    levels = (image.reduce(4) if image.width == _WIDTH else image).tobytes()
    return sum(levels) / len(levels)
