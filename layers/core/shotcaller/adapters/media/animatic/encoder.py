"""Playing still pictures as an MP4, while a strip fills to show the time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from shotcaller.adapters.media.animatic.cards import FPS
from shotcaller.adapters.media.animatic.layout import Box
from shotcaller.adapters.media.editing.look import BT709

# Nearly every frame repeats the one before, so fine detail costs little.
_QUALITY = "qp=21:keyint=240"


def encode(
    target: Path,
    stills: Iterable[tuple[Image.Image, range]],
    *,
    played: Image.Image,
    strip: Box,
    frames: int,
    metadata: dict[str, str],
) -> None:
    """Each still is converted once. Frame by frame, more of `strip` is copied onto it from `played`."""
    converter = VideoReformatter()
    finished = in_yuv(played, converter)
    with opened_film(target, played.size, FPS, _QUALITY, metadata) as add:
        for image, span in stills:
            frame = in_yuv(image, converter)
            for at in span:
                _copy(finished, frame, strip._replace(right=strip.left + strip.width * (at + 1) // frames))
                add(frame)


@contextmanager
def opened_film(
    target: Path, size: tuple[int, int], fps: int, quality: str, metadata: dict[str, str]
) -> Iterator[Callable[[av.VideoFrame], None]]:
    """Gives the function that adds the next frame. Clips of one size and `quality` have the same header."""
    with av.open(
        str(target.absolute()), "w", "mp4", container_options={"movflags": "+faststart"}
    ) as container:
        container.metadata.update(metadata)
        options = {"preset": "ultrafast", "x264-params": f"{quality}:cabac=1:8x8dct=1:stitchable=1"}
        stream = container.add_stream("libx264", fps, options=options)
        codec, places = stream.codec_context, count()
        codec.width, codec.height = size
        codec.pix_fmt, codec.time_base, codec.color_range = "yuv420p", Fraction(1, fps), ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709

        def add(frame: av.VideoFrame) -> None:
            frame.pts, frame.time_base = next(places), Fraction(1, fps)
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode(None))


def in_yuv(image: Image.Image, converter: VideoReformatter | None = None) -> av.VideoFrame:
    """With its transparency, if it has any."""
    packed, planar = ("RGBA", "yuva420p") if image.mode == "RGBA" else ("RGBX", "yuv420p")
    frame = av.VideoFrame.from_bytes(image.tobytes("raw", packed), *image.size, format="rgba")
    return (converter or VideoReformatter()).reformat(
        frame, format=planar, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
    )


def _copy(source: av.VideoFrame, target: av.VideoFrame, box: Box) -> None:
    for read, write, shrink in zip(source.planes, target.planes, (1, 2, 2), strict=True):
        old, new, length = memoryview(read), memoryview(write), box.width // 2 * 2 // shrink
        for row in range(box.top // shrink, box.bottom // shrink):
            start = row * write.line_size + box.left // shrink
            new[start : start + length] = old[start : start + length]
