"""Reading a joined video back before it is published: every packet's time, and the frame after each join."""

from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from shotcaller.adapters.media.editing.inputs import exact, open_picture
from shotcaller.adapters.media.editing.sources import alone, fingerprint
from shotcaller.adapters.media.editing.timeline import Part, Timeline
from shotcaller.ports.editing import FailedCheck
from shotcaller.ports.media import Unreadable

_SOUND_SLACK_SECONDS = 0.025


def check(path: Path, timeline: Timeline, *, has_sound: bool) -> None:
    try:
        with open_picture(path) as (container, stream):
            _check_picture(container, stream, timeline)
            _check_sound(container, timeline, has_sound)
    except Unreadable as error:
        raise FailedCheck(f"the joined video failed its check: {error}") from error


def _check_picture(container: InputContainer, stream: VideoStream, timeline: Timeline) -> None:
    step = 1 / timeline.canvas.rate / exact(stream.time_base)
    joins, times, last = {part.at: part for part in timeline.parts}, [], None
    for turn, packet in enumerate(packet for packet in container.demux(stream) if packet.size):
        if packet.pts is None or packet.dts is None or (last is not None and packet.dts <= last):
            raise Unreadable("its times do not rise")
        last = packet.dts
        times.append(packet.pts)
        if turn in joins:
            _check_join(stream, packet, joins[turn], timeline)
    if len(times) != sum(timeline.lengths):
        raise Unreadable(f"it has {len(times)} frames, not {sum(timeline.lengths)}")
    if sorted(times) != list(range(0, len(times) * int(step), int(step))):
        raise Unreadable("its frames are not evenly spaced from zero")


def _check_join(stream: VideoStream, packet: "av.Packet[Any]", part: Part, timeline: Timeline) -> None:
    """A frame decoded with the wrong settings may raise no error, so it is compared with its source's."""
    frames, canvas = alone(packet, stream), timeline.canvas
    sizes = [(frame.width, frame.height) for frame in frames if not frame.is_corrupt]
    opens_clip = part.copied and not part.frames.start
    if sizes != [(canvas.width, canvas.height)] or (
        opens_clip and fingerprint(frames[0]) != part.source.opening
    ):
        raise Unreadable(f"the frame at {float(part.at / canvas.rate):.2f} s does not decode as it should")


def _check_sound(container: InputContainer, timeline: Timeline, expected: bool) -> None:
    if bool(container.streams.audio) != expected:
        raise Unreadable("its sound is missing")
    for stream in container.streams.audio:
        seconds = (stream.duration or 0) * exact(stream.time_base)
        if stream.start_time or abs(seconds - timeline.seconds) > _SOUND_SLACK_SECONDS:
            raise Unreadable("its sound does not start and end with its picture")
