"""Small, real media files."""

import io
from functools import cache

import av
from PIL import Image

FPS = 24
SAMPLE_RATE = 16_000
COLOUR = (40, 90, 160)


def _shrunk(width, height):
    scale = 72 / min(width, height)
    return 2 * round(width * scale / 2), 2 * round(height * scale / 2)


@cache
def jpeg(width, height):
    """A tiny picture in the shape of `width` by `height`."""
    content = io.BytesIO()
    Image.new("RGB", _shrunk(width, height), COLOUR).save(content, "JPEG")
    return content.getvalue()


@cache
def mp4(seconds, ratio="16:9", audio=True):
    """H.264 with tiny frames, and silence in AAC."""
    content = io.BytesIO()
    size = _shrunk(*map(int, ratio.split(":")))
    with av.open(content, "w", format="mp4") as container:
        picture = container.add_stream("libx264", rate=FPS, options={"preset": "ultrafast", "threads": "1"})
        picture.codec_context.width, picture.codec_context.height = size
        sound = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono") if audio else None
        frame = av.VideoFrame.from_image(Image.new("RGB", size, COLOUR)).reformat(format="yuv420p")
        for index in range(seconds * FPS):
            frame.pts = index
            container.mux(picture.encode(frame))
        container.mux(picture.encode())
        if sound:
            container.mux(sound.encode(_silence(seconds)))
            container.mux(sound.encode())
    return content.getvalue()


def _silence(seconds):
    frame = av.AudioFrame(format="fltp", layout="mono", samples=seconds * SAMPLE_RATE)
    frame.planes[0].update(bytes(frame.planes[0].buffer_size))
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    return frame
