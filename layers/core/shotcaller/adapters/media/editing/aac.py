"""Encoding one AAC track on several cores.

An AAC packet depends only on the few frames around it. So each stretch is encoded with a margin of its
neighbours' samples, and the packets of the margins are dropped: those that remain join with no seam.
"""

import gc
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import av
from av.audio.codeccontext import AudioCodecContext

from shotcaller.adapters.media.editing.soundtrack import SAMPLE_BYTES, Block, Mix, frame_of
from shotcaller.adapters.media.editing.threads import in_parallel

_FRAME = 1024
_STRETCH, _MARGIN = 192 * _FRAME, 4 * _FRAME
_STRETCHES_PER_SWEEP = 5
_BITS_PER_CHANNEL = 96_000
# Held to a bit rate, the encoder does a frame up to five times over. With `qscale` it aims at it in one go.
_ONE_PASS = {"aac_coder": "fast", "flags": "+qscale", "global_quality": "120"}
# These save bits at low rates. Here they would only cost time.
_TOOLS_OFF = {"aac_pns": "0", "aac_is": "0", "aac_ms": "0", "aac_tns": "0"}


@dataclass(frozen=True, slots=True)
class _Stretch:
    """`channels` begin at sample `at` of the track. Packets that begin in `kept` are its own."""

    channels: list[bytearray]
    at: int
    kept: range


def set_up(codec: AudioCodecContext, mix: Mix) -> None:
    codec.sample_rate, codec.layout, codec.format = mix.rate, mix.layout, "fltp"
    codec.bit_rate, codec.time_base = _BITS_PER_CHANNEL * mix.channels, Fraction(1, mix.rate)
    codec.options = {**_ONE_PASS, **_TOOLS_OFF}


def encoded(samples: Iterable[Block], mix: Mix) -> Generator["av.Packet[Any]", None, None]:
    with closing(in_parallel(partial(_encode, mix), _stretches(samples, mix))) as stretches:
        for count, packets in enumerate(stretches, 1):
            yield from packets
            # Each encoder leaves a filter graph in a reference cycle, whose size Python does not see.
            if count % _STRETCHES_PER_SWEEP == 0:
                gc.collect()


def _stretches(samples: Iterable[Block], mix: Mix) -> Iterator[_Stretch]:
    # The first packet is the encoder's run-up, which an edit list hides.
    at, start, end = 0, -_FRAME, _STRETCH
    waiting = [bytearray() for _ in range(mix.channels)]
    for block in samples:
        for channel, more in zip(waiting, block, strict=True):
            channel += more
        while len(waiting[0]) >= (needed := (end + _MARGIN - at) * SAMPLE_BYTES):
            yield _Stretch([channel[:needed] for channel in waiting], at, range(start, end))
            waiting = [channel[needed - 2 * _MARGIN * SAMPLE_BYTES :] for channel in waiting]
            at, start, end = end - _MARGIN, end, end + _STRETCH
    yield _Stretch(waiting, at, range(start, end + _MARGIN))


def _encode(mix: Mix, stretch: _Stretch) -> list["av.Packet[Any]"]:
    codec = av.CodecContext.create("aac", "w")
    set_up(codec, mix)
    frame = frame_of(stretch.channels, stretch.at, mix)
    return [packet for packet in (*codec.encode(frame), *codec.encode(None)) if packet.pts in stretch.kept]
