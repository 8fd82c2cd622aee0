"""How alike two texts are, and which of many likely pairs keep their order."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.lazy import lazy

_WORD = lazy(rf"{HAN.pattern}|\d+(?:\.\d+)?|(?:(?!{HAN.pattern})[^\W\d_])+|[%$¥€£]")

Bag = frozenset[tuple[str, int]]
Pair = tuple[int, int]


def words(text: str) -> list[str]:
    """Words, Chinese characters and amounts, whatever their case and width."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def bag(text: str) -> Bag:
    """Each word with its repeats numbered, so that set operations count them."""
    return frozenset((word, nth) for word, count in Counter(words(text)).items() for nth in range(count))


def likeness(one: Bag, other: Bag) -> float:
    """From 0, no word in common, to 1, the same words."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def share(part: Bag, whole: Bag) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / (len(part) or 1)


def in_order(pairs: Iterable[tuple[int, int, float]]) -> list[Pair]:
    """Of weighted pairs of places, the heaviest chain that rises on both sides."""
    ordered = sorted(pairs, key=lambda pair: (pair[0], -pair[1]))
    # A Fenwick tree over the second place, of (a chain's weight, its last pair).
    tree = [(0.0, -1)] * (max((pair[1] for pair in ordered), default=0) + 2)
    previous = []
    for index, (_, place, weight) in enumerate(ordered):
        best, at = (0.0, -1), place
        while at:
            best, at = max(best, tree[at]), at & (at - 1)
        previous.append(best[1])
        at = place + 1
        while at < len(tree):
            tree[at], at = max(tree[at], (best[0] + weight, index)), at + (at & -at)
    chain, index = [], max(tree)[1]
    while index >= 0:
        chain.append(ordered[index][:2])
        index = previous[index]
    return chain[::-1]


def gaps(chain: list[Pair], ends: Pair) -> list[tuple[range, range]]:
    """What lies on each side before, between and after the pairs of a chain."""
    stops = zip([(-1, -1), *chain], [*chain, ends], strict=True)
    return [(range(last[0] + 1, then[0]), range(last[1] + 1, then[1])) for last, then in stops]
