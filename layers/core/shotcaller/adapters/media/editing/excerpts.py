"""A piece of a video, or one frame of it, in the plain form that providers take."""

import math
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange

from shotcaller.adapters.media.editing.fitting import fitted
from shotcaller.adapters.media.editing.frames import shown
from shotcaller.adapters.media.editing.look import BT601, plain_look
from shotcaller.adapters.media.editing.output import open_mp4, published
from shotcaller.adapters.media.editing.picture import encoded, set_up
from shotcaller.adapters.media.editing.sources import read_source
from shotcaller.adapters.media.editing.timeline import kept_seconds
from shotcaller.ports.editing import Clip

_SHORT_SIDE, _LONG_SIDE_LIMIT, _RATE = 720, 2560, Fraction(30)
_QUICK = {"preset": "superfast", "crf": "21"}
_JPEG_QUANTISER = 2


def cut(path: Path, start: float, seconds: int, target: Path) -> None:
    if not (0 <= start < math.inf and seconds > 0):
        raise ValueError(f"cannot cut {seconds} seconds from {start}")
    source = read_source(path)
    width, height = source.look.upright_size
    scale = min(_SHORT_SIDE / min(width, height), _LONG_SIDE_LIMIT / max(width, height))
    canvas = plain_look(width * scale, height * scale, _RATE)
    frames = shown(source, Fraction(start).limit_denominator(10**6), int(seconds * _RATE), _RATE)
    with published(target) as draft, open_mp4(draft) as output, closing(frames):
        stream = output.add_stream("libx264", _RATE)
        set_up(stream.codec_context, canvas, _QUICK)
        output.start_encoding()
        for packet in encoded(stream.codec_context, fitted(frames, source.look, canvas)):
            packet.stream = stream
            output.mux_one(packet)


def last_frame(clip: Clip) -> bytes:
    source = read_source(clip.path)
    rate = source.look.rate
    last = max(0, math.floor(kept_seconds(source, clip.seconds) * rate + Fraction(1, 2)) - 1)
    # JPEG has one matrix and one range, whatever a file says.
    canvas = replace(plain_look(*source.look.upright_size, rate), matrix=BT601, full_range=True)
    codec = av.CodecContext.create("mjpeg", "w")
    codec.width, codec.height, codec.pix_fmt = canvas.width, canvas.height, canvas.pixels
    codec.time_base, codec.color_range = 1 / rate, ColorRange.JPEG
    codec.qmin = codec.qmax = _JPEG_QUANTISER
    with closing(shown(source, last / rate, 1, rate)) as frames:
        return b"".join(bytes(packet) for packet in encoded(codec, fitted(frames, source.look, canvas)))
