"""Videos from outside, read with PyAV."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from shotcaller.ports.media import MediaInfo, Unreadable

MAX_PIXELS = 8192 * 4320

# PyAV 18 fails on a tag that is not UTF-8 unless told otherwise. Later versions have no such option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
_STILL_BRANDS = ("heic", "heix", "mif1", "avif")
_HEAD_BYTES = 128
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_SLACK_SECONDS = 0.25
_FORGIVEN_SECONDS = 2
FORGIVEN_FRAMES = 3
_DAMAGED = "the video is damaged or cut short"


class AvVideos:
    def inspect(self, path: Path) -> MediaInfo:
        """Decodes every frame. The size is that of the upright picture, and the seconds are the picture's."""
        with open_video(path) as container:
            playback = Playback(path, container)
            for _ in playback:
                pass
            return playback.info


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    """Open an untrusted file. FFmpeg's errors, on opening or later, become `Unreadable`."""
    if not path.stat().st_size:
        raise Unreadable("the file is empty")
    with path.open("rb") as file:
        try:
            container = open_as(file, "mov,matroska")
        except (av.FFmpegError, OSError) as error:
            raise Unreadable(_why_unopened(path)) from error
        with container:
            try:
                yield container
            except av.FFmpegError as error:
                raise Unreadable(_DAMAGED) from error


def open_as(file: IO[bytes], formats: str) -> InputContainer:
    """Left to itself, FFmpeg follows a playlist that is named .mp4 to other files and addresses."""
    self_contained = {"format_whitelist": formats, "protocol_whitelist": "none"}
    container: InputContainer = av.open(file, "r", container_options=self_contained, **_ANY_TAGS)
    return container


class Playback:
    """A video's frames with their times from the first one. Its `info` is known once all have been read.

    A `forgiving` one passes over what players do: frames before the first that decodes, and a few glitches.
    """

    def __init__(self, path: Path, container: InputContainer, *, forgiving: bool = False) -> None:
        self.stream = picture_of(container)
        if not forgiving:
            self.stream.codec_context.options |= {"err_detect": "explode"}
        self._path, self._container, self._forgiving = path, container, forgiving
        self._size: tuple[int, int] | None = None
        self._seconds = self._reached = 0.0
        self._glitches = 0
        if is_cut_short(path, container):
            raise Unreadable(_DAMAGED)

    @property
    def info(self) -> MediaInfo:
        slack = _FORGIVEN_SECONDS if self._forgiving else _SLACK_SECONDS
        if self._size is None or self._reached < (self._container.duration or 0) / av.time_base - slack:
            raise Unreadable(_DAMAGED)
        return MediaInfo(_content_type(self._path, self._container), *self._size, round(self._seconds, 3))

    def __iter__(self) -> Iterator[tuple[float, VideoFrame]]:
        first, time, tick = None, 0.0, float(self.stream.time_base or 0)
        for frame in self._decoded():
            if frame.is_corrupt or frame.time is None:
                self._glitch()
                continue
            if first is None:
                first, self._size = frame.time, self._shown_size(frame)
            step = max(0.0, frame.time - first - time)
            time += step
            # A live recording does not say how long a frame lasts.
            self._seconds = time + (frame.duration * tick or step)
            yield time, frame

    def _decoded(self) -> Iterator[VideoFrame]:
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base:
                end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                self._reached = max(self._reached, end)
            # Not `stream_index`, which is 0 in the empty packet that flushes each stream.
            if packet.stream is not None and packet.stream.index == self.stream.index:
                try:
                    yield from self.stream.decode(packet)
                except av.InvalidDataError:
                    self._glitch()

    def _glitch(self) -> None:
        self._glitches += self._size is not None
        if not self._forgiving or self._glitches > FORGIVEN_FRAMES:
            raise Unreadable(_DAMAGED)

    def _shown_size(self, frame: VideoFrame) -> tuple[int, int]:
        width = max(1, round(frame.width * (self.stream.sample_aspect_ratio or 1)))
        return (frame.height, width) if frame.rotation % 180 == 90 else (width, frame.height)


def picture_of(container: InputContainer) -> VideoStream:
    if container.metadata.get("major_brand") in _STILL_BRANDS:
        raise Unreadable("a still image, not a video")
    stream = moving_picture(container)
    if stream is None:
        raise Unreadable("the file has no picture")
    if not stream.codec_context:
        raise Unreadable("the video's codec is not supported")
    if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
        raise Unreadable("the picture is larger than 8K")
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    return stream


def moving_picture(container: InputContainer) -> VideoStream | None:
    """Cover art is none."""
    return next(
        (one for one in container.streams.video if not one.disposition & Disposition.attached_pic), None
    )


def is_cut_short(path: Path, container: InputContainer) -> bool:
    """Whether an MP4 or MKV is shorter than it says. FFmpeg takes an early end for the real one."""
    if "matroska" in container.format.name:
        return _matroska_bytes(path) > path.stat().st_size
    entries = (entry for stream in container.streams for entry in stream.index_entries)
    promised = max((entry.pos + entry.size for entry in entries), default=0)
    return "mp4" in container.format.name and promised > path.stat().st_size


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _why_unopened(path: Path) -> str:
    head = _head(path)
    if head[4:8] == b"ftyp" or _MATROSKA_SEGMENT in head:
        return "not a whole MP4, MOV, WebM or MKV video (it is damaged or cut short)"
    if min(head) >= ord("\t"):
        return "not a whole MP4, MOV, WebM or MKV video (it holds text or a playlist)"
    return "not a whole MP4, MOV, WebM or MKV video"


def _matroska_bytes(path: Path) -> int:
    with path.open("rb") as file:
        # A live recording's outer elements have no size, so their contents are walked instead.
        while element := _ebml_number(file):
            size = _ebml_number(file)
            unknown = (1 << 7 * len(size)) - 1
            if (length := int.from_bytes(size) & unknown) != unknown:
                file.seek(length, 1)
                if element == _MATROSKA_SEGMENT:
                    break
        return file.tell()


def _ebml_number(file: IO[bytes]) -> bytes:
    """The zeros that lead it count its bytes."""
    first = file.read(1)
    return first + file.read(8 - first[0].bit_length()) if first and first[0] else b""


def _content_type(path: Path, container: InputContainer) -> str:
    if "matroska" in container.format.name:
        return "video/webm" if b"webm" in _head(path) else "video/x-matroska"
    return "video/quicktime" if container.metadata.get("major_brand", "qt").startswith("qt") else "video/mp4"
