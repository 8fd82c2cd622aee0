"""What is refused: a request against the content policy, or for what is not the user's to have."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

from shotcaller import packs
from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Refusal, Route
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Tokens, any_is, at


def refusal(reading: Reading) -> Route | None:
    """A sensitive word without the evidence for a refusal leaves the turn to a model."""
    tokens = reading.verbatim
    places = _places(tokens)
    suspect = any_is(tokens, "sensitive")
    for kind in get_args(Refusal):
        for entry in packs.table("vocabulary/grammar/refusals")["refusals"][kind]:
            index = next(_meetings(entry, places), None)
            suspect |= index is not None
            if index is not None and _stands(entry, kind, reading, index):
                return routes.UNSURE if kind == "safety" and places["responsible"] else routes.refused(kind)
    return routes.UNSURE if suspect else None


def _places(tokens: Tokens) -> dict[str, list[int]]:
    """Where each class occurs. "No nudity" asks for none."""
    places = defaultdict(list)
    for index, token in enumerate(tokens):
        denied = at(tokens, index - 1).is_a("not", "negator") or at(tokens, index - 2).is_a("negator")
        for name in () if denied and token.is_a("sensitive") else token.classes:
            places[name].append(index)
    return places


def _meetings(entry: dict[str, Any], places: dict[str, list[int]]) -> Iterator[int]:
    """Each word of the entry's first class that has another word of every other class within reach."""
    first, *others = entry["all"]
    for index in places[first]:
        if all(_near(places[name], index, entry["within"]) for name in others):
            yield index


def _near(places: list[int], index: int, reach: int) -> bool:
    start = bisect_left(places, index - reach)
    return any(place != index and place <= index + reach for place in places[start : start + 2])


def _stands(entry: dict[str, Any], kind: Refusal, reading: Reading, index: int) -> bool:
    """Asking about the rules breaks none, and an ad may well promise free credits."""
    if entry.get("unsure") or entry.get("even_asked"):
        return not entry.get("unsure")
    if reading.questions and not reading.orders:
        return False
    in_content = bool(reading.orders) and reading.orders[0].verb.start < reading.verbatim[index].start
    return not (kind == "permission" and in_content and reading.has_subject and len(entry["all"]) > 1)
