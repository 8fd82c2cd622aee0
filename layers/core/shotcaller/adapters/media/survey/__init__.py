"""Surveying a user's video: one decoding pass for its length, cuts and stills, and its sound as a WAV."""

from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from shotcaller.adapters.media.editing.inputs import exact
from shotcaller.adapters.media.editing.soundtrack import Mix, Sound, frame_of, samples, sound_of
from shotcaller.adapters.media.survey.cuts import CutFinder
from shotcaller.adapters.media.survey.stills import StillPool
from shotcaller.adapters.media.videos import Playback, open_video, picture_of
from shotcaller.ports.media import Survey, TooLong, Unreadable

_SPEECH = Mix(rate=16_000, channels=1)


class AvSurveyor:
    def survey(self, path: Path, max_seconds: float) -> Survey:
        with open_video(path) as container:
            playback = Playback(path, container, forgiving=True)
            playback.stream.codec_context.thread_type = "AUTO"
            longest = max_seconds + min(max(1 / float(playback.stream.average_rate or 24), 0.05), 0.5)
            if (stated := _stated_seconds(path, container, playback.stream, longest)) > longest:
                raise TooLong(round(stated, 2))
            finder, pool = CutFinder(), StillPool(stated)
            for time, frame in playback:
                if time > longest:
                    raise TooLong(round(time, 2))
                pool.offer(time, frame, jumped=finder.see(time, frame))
            info, cuts = playback.info, finder.finish()
            if not info.seconds:
                raise Unreadable("a still image, not a video")
            if info.seconds > longest:
                raise TooLong(info.seconds)
            return Survey(info, _sound(path, container) is not None, cuts, pool.choose(cuts, info))

    def extract_sound(self, path: Path, seconds: float, target: Path) -> None:
        with open_video(path) as container:
            sound = _sound(path, container)
        with av.open(str(target), "w", "wav") as output:
            stream, done = output.add_stream("pcm_s16le", _SPEECH.rate, layout=_SPEECH.layout), 0
            for block in samples(sound, round(seconds * _SPEECH.rate), _SPEECH):
                frame = frame_of(block, done, _SPEECH)
                output.mux(stream.encode(frame))
                done += frame.samples
            output.mux(stream.encode(None))


def _stated_seconds(path: Path, opened: InputContainer, stream: VideoStream, longest: float) -> float:
    """The picture's length, without decoding it."""
    tick, whole = float(stream.time_base or 0), (opened.duration or 0) / av.time_base
    if stream.duration or 0 < whole <= longest:
        return stream.duration * tick if stream.duration else whole
    # Matroska states one length for all its tracks, or none. The packets have the picture's own.
    with open_video(path) as container:
        times = (
            packet.pts * tick for packet in container.demux(picture_of(container)) if packet.pts is not None
        )
        first, seconds = next(times, 0), 0.0
        for time in times:
            seconds = max(seconds, time - first)
            if whole and seconds > longest:
                return whole
    return seconds


def _sound(path: Path, container: InputContainer) -> Sound | None:
    """The track that a remake would keep, if it can be decoded."""
    picture = picture_of(container)
    sound = sound_of(container, path, (picture.start_time or 0) * exact(picture.time_base))
    return sound if sound and sound.rate else None
