"""Cutting a long source into parts that a model reads side by side."""

import math
import re

from shotcaller.domain.routing.lexicon import fold
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.pointing.marks import HEADING
from shotcaller.domain.scripts.text import check_length

_CHUNK = 6000
_PLAY = 1000
# Where to cut, the best first.
_BREAKS = tuple(
    lazy(pattern, re.M)
    for pattern in (rf"\n(?={HEADING.pattern})", r"\n[ \t\r]{0,8}\n", r"\n", r"[。!?.][”\" ]|。", r"\s")
)


def chunks(text: str) -> list[range]:
    """Even parts that cover the text: 7 at most, of 8,000 characters at most."""
    check_length(text)
    folded, count = fold(text), math.ceil(len(text) / _CHUNK)
    cuts = [_cut(folded, len(text) * nth // count) for nth in range(1, count)]
    return [range(start, end) for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _cut(folded: str, aim: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(folded, aim - _PLAY, aim + _PLAY)]:
            return min(ends, key=lambda end: abs(end - aim))
    return aim
