"""Where a file's sound is, and reading it as samples that keep time with its picture."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from av import AudioFrame, AudioResampler, FFmpegError
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition

from shotcaller.adapters.media.editing.inputs import open_sound

# Times in Matroska are whole milliseconds, so a smaller gap than this is only rounding.
GAP_SECONDS = 0.01
# Folding 5.1 into stereo must not clip.
_MIXING = {"rematrix_maxval": "1"}
_FORGIVEN_PACKETS = 10
_SILENCE_BLOCK = 1 << 15

# The samples of each channel, as 32-bit floats: what AAC decodes to and encodes from.
Block = Sequence[bytes]
SAMPLE_BYTES = 4


@dataclass(frozen=True, slots=True)
class Sound:
    """`start` is the file's time at the picture's first frame. An unknown codec has no `rate`."""

    path: Path
    index: int
    start: Fraction
    rate: int
    channels: int


@dataclass(frozen=True, slots=True)
class Mix:
    rate: int
    channels: int

    @property
    def layout(self) -> str:
        return "stereo" if self.channels == 2 else "mono"


def sound_of(container: InputContainer, path: Path, start: Fraction) -> Sound | None:
    """A phone may put a spatial track that nothing decodes beside the plain one."""
    streams = container.streams.audio
    usable = [each for each in streams if each.codec_context and each.codec_context.sample_rate]
    if not usable:
        return Sound(path, streams[0].index, start, 0, 0) if streams else None
    stream = max(usable, key=lambda each: bool(each.disposition & Disposition.default))
    codec = stream.codec_context
    return Sound(path, stream.index, start, codec.sample_rate, codec.layout.nb_channels)


def samples(sound: Sound | None, count: int, mix: Mix) -> Generator[Block, None, None]:
    """Exactly `count`, in blocks. Silence fills a late start, a gap and an early end."""
    done = 0
    if sound:
        with open_sound(sound.path) as container:
            for block in _placed(_converted(container, sound, mix), count, mix):
                done += len(block[0]) // SAMPLE_BYTES
                yield block
    yield from _silence(count - done, mix)


def frame_of(channels: Sequence[bytes | bytearray], at: int, mix: Mix) -> AudioFrame:
    """For an encoder. It begins at sample `at`."""
    frame = AudioFrame("fltp", mix.layout, len(channels[0]) // SAMPLE_BYTES)
    frame.sample_rate, frame.pts, frame.time_base = mix.rate, at, Fraction(1, mix.rate)
    for plane, channel in zip(frame.planes, channels, strict=True):
        memoryview(plane)[: len(channel)] = channel
    return frame


def stream_of(container: InputContainer, sound: Sound) -> AudioStream:
    return next(each for each in container.streams.audio if each.index == sound.index)


def _converted(container: InputContainer, sound: Sound, mix: Mix) -> Iterator[tuple[int | None, AudioFrame]]:
    """Each frame with the sample of the result at which it belongs."""
    start, decoded = float(sound.start), _decoded(container, stream_of(container, sound))
    for _, frames in groupby(decoded, lambda each: (each.format.name, each.layout.name, each.sample_rate)):
        resampler = AudioResampler("fltp", mix.layout, mix.rate, options=_MIXING)
        for frame in frames:
            for each in resampler.resample(frame):
                yield None if each.time is None else round((each.time - start) * mix.rate), each
        yield from ((None, each) for each in resampler.resample(None))


def _decoded(container: InputContainer, stream: AudioStream) -> Iterator[AudioFrame]:
    """A few flawed packets only leave gaps, as in a player."""
    flaws = 0
    for packet in container.demux(stream):
        try:
            yield from stream.decode(packet)
        except FFmpegError:
            if (flaws := flaws + 1) > _FORGIVEN_PACKETS:
                raise


def _placed(frames: Iterable[tuple[int | None, AudioFrame]], count: int, mix: Mix) -> Iterator[Block]:
    done = 0
    for at, frame in frames:
        late = 0 if at is None or (done and abs(at - done) < GAP_SECONDS * mix.rate) else at - done
        if late > 0:
            yield from _silence(min(late, count - done), mix)
            done = min(done + late, count)
        skip = max(-late, 0)
        take = min(frame.samples - skip, count - done)
        if take > 0:
            yield [bytes(plane)[skip * SAMPLE_BYTES : (skip + take) * SAMPLE_BYTES] for plane in frame.planes]
            done += take
        if done == count:
            return


def _silence(count: int, mix: Mix) -> Iterator[Block]:
    for at in range(0, count, _SILENCE_BLOCK):
        yield [bytes(min(_SILENCE_BLOCK, count - at) * SAMPLE_BYTES)] * mix.channels
