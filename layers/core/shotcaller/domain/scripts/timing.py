"""Sharing a video's seconds among its shots."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.model import LONGEST_SHOT, Script
from shotcaller.domain.scripts.pace import spoken_in

UNSTATED_SECONDS = 5

_SHORTEST_TENTHS = 10


def allocate(weights: Sequence[float | None], seconds: float) -> list[float]:
    """Proportional shares in tenths of a second, each 1 s at least, that add up exactly."""
    total = round(seconds * 10)
    if total < _SHORTEST_TENTHS * len(weights):
        raise Problem("script.too_many_shots", shots=len(weights), seconds=seconds)
    exact = [Fraction(str(weight or UNSTATED_SECONDS)) for weight in weights]
    whole = sum(exact)
    ideal = [weight * total / whole for weight in exact]
    tenths = [max(_SHORTEST_TENTHS, int(share)) for share in ideal]
    neediest = sorted(range(len(tenths)), key=lambda at: tenths[at] - ideal[at])
    for at in neediest[: max(0, total - sum(tenths))]:
        tenths[at] += 1
    return [share / 10 for share in _trimmed(tenths, [_SHORTEST_TENTHS] * len(tenths), total)]


def windows(script: Script, seconds: float | None) -> list[float]:
    """Each shot's share of the seconds ordered, or with no order its own."""
    if seconds is None or not script.shots:
        return [shot.seconds or UNSTATED_SECONDS for shot in script.shots]
    return allocate([shot.seconds for shot in script.shots], seconds)


def retimed(script: Script, seconds: float) -> Script:
    """The script with its shots filling exactly `seconds`."""
    return _timed(script, windows(script, seconds))


def fitted(script: Script, seconds: float | None) -> Script | None:
    """The script re-timed as little as lets every line be spoken, or None if no timing does.

    Time moves from the shots with the most to spare. With no `seconds` ordered, and too little to spare,
    the crowded shots grow and the others stay, to a total of whole seconds, as videos are ordered.
    """
    least = _least_tenths(script)
    if seconds is not None and sum(least) > round(seconds * 10):
        return None
    now = windows(script, seconds)
    total = round(sum(now) * 10)
    tenths = [max(math.ceil(round(share * 10, 6)), need) for share, need in zip(now, least, strict=True)]
    if sum(least) > total:
        tenths[tenths.index(min(tenths))] += -sum(tenths) % 10
        total = sum(tenths)
    shares = [share / 10 for share in _trimmed(tenths, least, total)]
    if any(need > 10 * max(old, LONGEST_SHOT) for old, need in zip(now, least, strict=True)):
        return None
    return _timed(script, shares)


def seconds_to_fit(script: Script) -> int:
    """The shortest order, in whole seconds, that has room for every line."""
    return math.ceil(sum(_least_tenths(script)) / 10)


def _least_tenths(script: Script) -> list[int]:
    return [max(_SHORTEST_TENTHS, math.ceil(spoken_in(shot) * 10)) for shot in script.shots]


def _trimmed(tenths: list[int], least: list[int], total: int) -> list[int]:
    """Down to `total`, each tenth from the shot that is then the furthest above its least."""
    spare = [(need - share, at) for at, (share, need) in enumerate(zip(tenths, least, strict=True))]
    heapq.heapify(spare)
    for _ in range(sum(tenths) - total):
        heapq.heapreplace(spare, (spare[0][0] + 1, spare[0][1]))
    return [least[at] - below for below, at in sorted(spare, key=lambda entry: entry[1])]


def _timed(script: Script, shares: Sequence[float]) -> Script:
    shots = (replace(shot, seconds=share) for shot, share in zip(script.shots, shares, strict=True))
    return replace(script, shots=tuple(shots))
