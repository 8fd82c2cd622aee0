"""Learning a clip from its packets' times and its first frame, without decoding the rest."""

import zlib
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from shotcaller.adapters.media.editing import h264
from shotcaller.adapters.media.editing.inputs import DAMAGED, exact, open_picture, open_sound
from shotcaller.adapters.media.editing.look import Look, look_of
from shotcaller.adapters.media.editing.pace import frame_rate
from shotcaller.adapters.media.editing.soundtrack import Sound, sound_of
from shotcaller.adapters.media.videos import is_cut_short, moving_picture
from shotcaller.ports.media import Unreadable

HIDDEN = -1


@dataclass(frozen=True, slots=True)
class Source:
    """`order` gives each packet's place on screen, or HIDDEN if it is never shown.

    `entry` is the first packet from which it can be copied, if its frames are evenly spaced.
    `extradata` holds its encoder's settings, and `opening` is the `fingerprint` of its first frame.
    """

    path: Path
    look: Look
    start: Fraction
    seconds: Fraction
    order: Sequence[int]
    entry: int | None
    extradata: bytes
    opening: int
    sound: Sound | None
    tags: dict[str, str]


@dataclass(slots=True)
class _Scan:
    times: list[int | None] = field(default_factory=list)
    end: int | None = None
    entry: int | None = None
    first: av.VideoFrame | None = None


def read_source(path: Path) -> Source:
    with open_picture(path) as (container, stream):
        scan, tick, codec = _scan(container, stream), exact(stream.time_base), stream.codec_context
        if scan.first is None or scan.first.pts is None or scan.first.is_corrupt:
            raise Unreadable(DAMAGED)
        shown = sorted(time for time in scan.times if time is not None and time >= scan.first.pts)
        if not (shown and tick) or scan.end is None:
            raise Unreadable(DAMAGED)
        rate, even = frame_rate(shown, scan.end, tick, exact(stream.guessed_rate))
        seconds = len(shown) / rate if even else max((scan.end - shown[0]) * tick, 1 / rate)
        places: dict[int | None, int] = {time: place for place, time in enumerate(shown)}
        return Source(
            path,
            look_of(scan.first, codec.codec.canonical_name, rate, exact(stream.sample_aspect_ratio)),
            shown[0] * tick,
            seconds,
            array("i", (places.get(time, HIDDEN) for time in scan.times)),
            scan.entry if even and all(a < b for a, b in pairwise(shown)) else None,
            codec.extradata or b"",
            fingerprint(scan.first),
            sound_of(container, path, shown[0] * tick),
            dict(container.metadata),
        )


def find_sound(path: Path) -> Sound | None:
    """Of a video, or of a file with no picture, which starts where its sound does."""
    with open_sound(path) as container:
        if moving_picture(container) is None:
            if is_cut_short(path, container):
                raise Unreadable(DAMAGED)
            if not container.streams.audio:
                raise Unreadable("the file has no sound and no picture")
            first = container.streams.audio[0]
            return sound_of(container, path, (first.start_time or 0) * exact(first.time_base))
    return read_source(path).sound


def fingerprint(frame: av.VideoFrame) -> int:
    """Of some rows of its brightness, without the padding that decoders leave unset."""
    plane = frame.planes[0]
    view, rows = memoryview(plane), range(0, plane.height, 8)
    return zlib.crc32(b"".join(view[row * plane.line_size :][: plane.width] for row in rows))


def _scan(container: InputContainer, stream: VideoStream) -> _Scan:
    scan = _Scan()
    for packet in container.demux(stream):
        _note(scan, packet, stream)
    return scan


def alone(packet: "av.Packet[Any]", stream: VideoStream) -> list[av.VideoFrame]:
    """A keyframe's picture, which the decoder would otherwise hold back for several more packets."""
    frames = [*stream.decode(packet), *stream.decode(None)]
    stream.codec_context.flush_buffers()
    return frames


def _note(scan: _Scan, packet: "av.Packet[Any]", stream: VideoStream) -> None:
    if scan.first is None:
        # A recording may begin with frames that need earlier ones.
        with suppress(av.InvalidDataError):
            frames = alone(packet, stream) if packet.size and not scan.times else []
            scan.first = next(iter(frames or stream.decode(packet)), None)
    if not packet.size:
        return
    if packet.is_corrupt or packet.pts is None:
        raise Unreadable(DAMAGED)
    if not packet.is_discard:
        end = packet.pts + (packet.duration or 0)
        scan.end = end if scan.end is None else max(scan.end, end)
        seeking = scan.entry is None and packet.is_keyframe
        if seeking and h264.starts_afresh(stream.codec_context.name, memoryview(packet)):
            scan.entry = len(scan.times)
    scan.times.append(None if packet.is_discard else packet.pts)
