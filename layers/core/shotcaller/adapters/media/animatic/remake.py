"""Playing a source's own frames, under an overlay that is drawn once."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

from av import VideoFrame
from av.filter import Graph
from av.video.frame import PictureType
from PIL import Image

from shotcaller.adapters.media.animatic.encoder import in_yuv, opened_film
from shotcaller.adapters.media.editing.fitting import fitted
from shotcaller.adapters.media.editing.frames import shown
from shotcaller.adapters.media.editing.look import plain_look
from shotcaller.adapters.media.editing.sources import read_source

_FPS = 30
_TICK = Fraction(1, _FPS)
# A fixed quantiser spares x264 its look-ahead. Near keyframes keep a trimmed tail cheap to encode again.
_QUALITY = "qp=25:keyint=60"


def play_source(
    source: Path, seconds: int, overlay: Image.Image, target: Path, metadata: dict[str, str]
) -> None:
    """At the overlay's size, with bars where the shapes differ. Raises `Unreadable`."""
    clip, canvas = read_source(source), plain_look(*overlay.size, Fraction(_FPS))
    with (
        closing(shown(clip, Fraction(0), seconds * _FPS, canvas.rate)) as frames,
        opened_film(target, overlay.size, _FPS, _QUALITY, metadata) as add,
    ):
        for frame in _under(overlay, fitted(frames, clip.look, canvas)):
            # Or the source's keyframes would be forced on the encoder.
            frame.pict_type = PictureType.NONE
            add(frame)


def _under(overlay: Image.Image, frames: Iterable[VideoFrame]) -> Iterator[VideoFrame]:
    graph = Graph()
    described = "video_size={}x{}:time_base={}:colorspace=bt709:range=tv".format(*overlay.size, _TICK)
    below, above = (graph.add("buffer", f"{described}:pix_fmt={kind}") for kind in ("yuv420p", "yuva420p"))
    blend = graph.add("overlay", "format=yuv420:eof_action=repeat")
    below.link_to(blend, 0, 0)
    above.link_to(blend, 0, 1)
    blend.link_to(graph.add("buffersink"))
    graph.configure()
    still = in_yuv(overlay)
    still.pts, still.time_base = 0, _TICK
    above.push(still)
    above.push(None)
    for at, frame in enumerate(frames):
        frame.pts, frame.time_base = at, _TICK
        below.push(frame)
        yield graph.vpull()
