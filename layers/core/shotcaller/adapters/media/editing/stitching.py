"""Joining clips: read, lay out, write, check, publish."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import av
from av.stream import Stream

from shotcaller.adapters.media.editing.check import check
from shotcaller.adapters.media.editing.output import open_labelled, published
from shotcaller.adapters.media.editing.picture import add_picture, picture_packets
from shotcaller.adapters.media.editing.sound import Span, add_sound
from shotcaller.adapters.media.editing.sources import find_sound, read_source
from shotcaller.adapters.media.editing.threads import in_parallel
from shotcaller.adapters.media.editing.timeline import Timeline, kept_seconds, lay_out
from shotcaller.ports.editing import Clip
from shotcaller.ports.media import MediaInfo


@dataclass(frozen=True, slots=True)
class Joined:
    """`copied` and `encoded` count frames."""

    info: MediaInfo
    has_sound: bool
    copied: int
    encoded: int


def join(clips: Sequence[Clip], target: Path, sound: Path | None, *, reencode: bool) -> Joined:
    """With `reencode` nothing is copied, for players that cannot follow a change of encoder settings."""
    if not clips:
        raise ValueError("there are no clips to join")
    sources = list(in_parallel(read_source, (clip.path for clip in clips)))
    kept = [kept_seconds(source, clip.seconds) for source, clip in zip(sources, clips, strict=True)]
    timeline = lay_out(sources, kept, reencode=reencode)
    ends = (frames / timeline.canvas.rate for frames in accumulate(timeline.lengths))
    own = [(source.sound, end) for source, end in zip(sources, ends, strict=True)]
    spans = [(find_sound(sound), timeline.seconds)] if sound else own
    has_sound = any(heard for heard, _ in spans)
    with published(target) as draft:
        _write(draft, timeline, spans)
        check(draft, timeline, has_sound=has_sound)
    info = MediaInfo("video/mp4", *timeline.canvas.upright_size, round(float(timeline.seconds), 3))
    copied = sum(len(part.frames) for part in timeline.parts if part.copied)
    return Joined(info, has_sound, copied, sum(timeline.lengths) - copied)


def _write(path: Path, timeline: Timeline, spans: Sequence[Span]) -> None:
    with open_labelled(path, timeline.parts[0].source.tags) as output, ExitStack() as stack:
        tracks = [
            _timed(add_picture(output, timeline), stack.enter_context(closing(picture_packets(timeline))))
        ]
        if sound := add_sound(output, spans):
            tracks.append(_timed(sound[0], stack.enter_context(closing(sound[1]))))
        output.start_encoding()
        for _, packet in heapq.merge(*tracks, key=lambda timed: timed[0]):
            output.mux_one(packet)


def _timed(stream: Stream, packets: Iterator["av.Packet[Any]"]) -> Iterator[tuple[float, "av.Packet[Any]"]]:
    for packet in packets:
        packet.stream = stream
        yield (packet.dts or 0) * float(packet.time_base), packet
