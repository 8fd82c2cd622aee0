"""Decoding the frames that are on screen at given times."""

from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain

from av import InvalidDataError, VideoFrame
from av.container import InputContainer
from av.video.stream import VideoStream

from shotcaller.adapters.media.editing.inputs import DAMAGED, exact, open_picture
from shotcaller.adapters.media.editing.pace import JITTER
from shotcaller.adapters.media.editing.sources import Source
from shotcaller.adapters.media.videos import FORGIVEN_FRAMES
from shotcaller.ports.editing import BadFile
from shotcaller.ports.media import Unreadable

_Timed = tuple[Fraction, VideoFrame]
# A seek can land after its time, or on a keyframe whose leading frames need the one before.
_SECONDS_EARLIER = (0, 1, 12)


def shown(source: Source, start: Fraction, count: int, rate: Fraction) -> Generator[VideoFrame, None, None]:
    """`count` frames at `rate`, from `start` seconds into the picture. Past its end the last one repeats."""
    first = source.start + start + JITTER / max(rate, source.look.rate)
    with closing(_from(source, first)) as decoded:
        (_, current), coming = next(decoded), next(decoded, None)
        for step in range(count):
            while coming and coming[0] <= first + step / rate:
                (_, current), coming = coming, next(decoded, None)
            yield current


def _from(source: Source, time: Fraction) -> Generator[_Timed, None, None]:
    """Frames from one that is not after `time`."""
    latest = min(time, source.start + source.seconds)
    for seek in (*(latest - back for back in _SECONDS_EARLIER if latest - back > source.start + 1), None):
        with open_picture(source.path) as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            tick = exact(stream.time_base)
            if seek is not None:
                container.seek(int(seek / tick), stream=stream)
            frames = _timed(container, stream, tick)
            first = next(frames, None)
            if first and (seek is None or first[0] <= time):
                yield from chain([first], frames)
                return
    raise BadFile(source.path, DAMAGED)


def _timed(container: InputContainer, stream: VideoStream, tick: Fraction) -> Iterator[_Timed]:
    """As in a player, the frame before a flawed one stays on. What fails before the first is no flaw."""
    flaws, started = 0, False
    for frame in _decoded(container, stream):
        if frame is not None and frame.pts is not None and not frame.is_corrupt:
            started = True
            yield frame.pts * tick, frame
        elif (flaws := flaws + started) > FORGIVEN_FRAMES:
            raise Unreadable(DAMAGED)


def _decoded(container: InputContainer, stream: VideoStream) -> Iterator[VideoFrame | None]:
    for packet in container.demux(stream):
        try:
            yield from stream.decode(packet)
        except InvalidDataError:
            yield None
