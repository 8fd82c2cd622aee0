"""Opening the files to be edited, so that a fault names its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from shotcaller.adapters.media.videos import Playback, open_as, open_video
from shotcaller.ports.editing import BadFile
from shotcaller.ports.media import Unreadable

DAMAGED = "the file is damaged or cut short"


def exact(ratio: Any) -> Fraction:
    """PyAV's ratios differ in type between versions. An unknown one, such as 0/0, is 0."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio and ratio.denominator else Fraction()


@contextmanager
def open_picture(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """Refuses a file that is cut short. Like a player, its decoder goes on after a flawed frame."""
    with _blaming(path), open_video(path) as container:
        yield container, Playback(path, container, forgiving=True).stream


@contextmanager
def open_sound(path: Path) -> Iterator[InputContainer]:
    """A video, or a file of sound alone."""
    with _blaming(path), path.open("rb") as file:
        try:
            opened = open_as(file, "mp3,wav,flac,ogg,aac")
        except (av.FFmpegError, OSError):
            with open_video(path) as container:
                yield container
        else:
            with opened:
                yield opened


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        # Opening a pipe would wait for ever.
        if path.exists() and not path.is_file():
            raise Unreadable("it is not a file")
        yield
    except Unreadable as error:
        raise BadFile(path, str(error)) from error
    except av.FFmpegError as error:
        raise BadFile(path, DAMAGED) from error
    except OSError as error:
        raise BadFile(path, (error.strerror or "it cannot be read").lower()) from error
