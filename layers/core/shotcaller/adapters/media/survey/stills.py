"""Key frames, kept during a pass that does not yet know where the shots are."""

import io
from dataclasses import dataclass
from itertools import pairwise

from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from PIL import Image

from shotcaller.ports.media import MediaInfo, Still

_MOST = 20
_WIDTH = 720
_MAX_HEIGHT = 2160
_LEAST_GAP_SECONDS = 0.5
_GRID = 30
_POOL = 64
# Up to this size a frame is kept as it was decoded, so only those that are chosen cost anything.
_KEPT_PIXELS = 1920 * 1088


@dataclass(frozen=True, slots=True)
class _Kept:
    time: float
    frame: VideoFrame
    rotation: int


class StillPool:
    """Keeps frames at even steps, and those that may open a shot."""

    def __init__(self, seconds: float) -> None:
        self._step = max(seconds / _GRID, _LEAST_GAP_SECONDS / 2)
        self._kept: list[_Kept] = []
        self._scaler = VideoReformatter()

    def offer(self, time: float, frame: VideoFrame, *, jumped: bool) -> None:
        if self._kept and not jumped and time < self._kept[-1].time + self._step:
            return
        rotation = frame.rotation
        if (pixels := frame.width * frame.height) > _KEPT_PIXELS:
            shrink = (_KEPT_PIXELS / 2 / pixels) ** 0.5
            width, height = (2 * max(1, round(side * shrink / 2)) for side in (frame.width, frame.height))
            frame = self._scaler.reformat(frame, width, height)
        self._kept.append(_Kept(time, frame, rotation))
        if len(self._kept) > _POOL:
            kept = self._kept
            del kept[min(range(1, _POOL), key=lambda at: kept[at + 1].time - kept[at - 1].time)]

    def choose(self, cuts: tuple[float, ...], info: MediaInfo) -> tuple[Still, ...]:
        """The middle of each shot, and then whatever is farthest from those."""
        chosen: list[_Kept] = []
        for start, end in pairwise((0, *cuts, info.seconds)):
            inside = [kept for kept in self._kept if start <= round(kept.time, 3) < end]
            chosen += sorted(inside, key=lambda kept: abs(2 * kept.time - start - end))[:1]
        if len(chosen) > _MOST:
            chosen = _spread(chosen[:1], chosen, 0)
        chosen = _spread(chosen or self._kept[:1], self._kept, _LEAST_GAP_SECONDS)
        return tuple(self._still(kept, info) for kept in sorted(chosen, key=lambda kept: kept.time))

    def _still(self, kept: _Kept, info: MediaInfo) -> Still:
        scale = min(_WIDTH / info.width, _MAX_HEIGHT / info.height)
        size = max(1, round(info.width * scale)), max(1, round(info.height * scale))
        image = scaled_image(self._scaler, kept.frame, size[::-1] if kept.rotation % 180 == 90 else size)
        if kept.rotation % 90 == 0 and kept.rotation:
            image = image.rotate(kept.rotation, expand=True)
        image.save(content := io.BytesIO(), "JPEG", quality=80)
        return Still(round(kept.time, 3), content.getvalue())


def scaled_image(
    scaler: VideoReformatter, frame: VideoFrame, size: tuple[int, int], interpolation: str = "BILINEAR"
) -> Image.Image:
    """On one thread: the decoder has the others."""
    plane = scaler.reformat(frame, *size, "rgb24", interpolation=interpolation, threads=1).planes[0]
    return Image.frombytes("RGB", size, bytes(plane), "raw", "RGB", plane.line_size)


def _spread(chosen: list[_Kept], offered: list[_Kept], least_gap: float) -> list[_Kept]:
    def gap(kept: _Kept) -> float:
        return min(abs(kept.time - other.time) for other in chosen)

    while len(chosen) < _MOST and gap(farthest := max(offered, key=gap)) > least_gap:
        chosen = [*chosen, farthest]
    return chosen
