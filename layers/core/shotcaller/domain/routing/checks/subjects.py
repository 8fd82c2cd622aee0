"""Whether an order says what is to be shown.

A word that we do not know may as well be praise or haste, so it counts only where a subject stands.
"""

from collections.abc import Iterator

from shotcaller.domain.routing.grammar.objects import Thing
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Token, Tokens, any_is, at, position

_ADJECTIVE_ENDINGS = ("ful", "ive", "ous", "ish", "less", "able", "ible", "ly", "ing", "ed", "est", "worthy")
_QUALITY_ENDINGS = ("感", "风", "性", "级", "范", "范儿")
# With this many things named, words describe a scene wherever they stand.
_SCENE = 3


def may_have_subject(reading: Reading) -> bool:
    told = any(token.is_a("gerund") and not token.is_a("manner") for token in reading.tokens)
    return told or any(map(_is_matter, reading.tokens))


def shows_subject(reading: Reading, thing: Thing, clause: Tokens) -> bool:
    if reading.has("portrait", "quoted") or any(map(_holds_subject, _slots(thing, clause))):
        return True
    colon = next((token.start for token in reading.tokens if token.text == ":"), None)
    return any(
        _presents(other, announced=_is_announced(other, clause, colon))
        for other in reading.clauses
        if other is not clause
    )


def _slots(thing: Thing, clause: Tokens) -> Iterator[Tokens]:
    """As in "a boots ad", "an ad for boots", 给靴子做广告 and "I sell boots and need an ad"."""
    before, after = clause[: max(thing.end - len(thing.words), 0)], clause[thing.end :]
    yield thing.words
    yield _from(after, "introduces") if thing.words else after
    yield (
        before
        if any_is(before, "trade", "concrete", "output")
        else _from(before, "coverb", "topic", "de", "owner")
    )


def _from(tokens: Tokens, *names: str) -> Tokens:
    index = position(tokens, *names)
    return () if index is None else tokens[index:]


def _holds_subject(words: Tokens) -> bool:
    """It takes more where the words may tell of an effect or a finish: "that goes viral", 让人眼前一亮."""
    named = _named(words)
    doubtful = any_is(words, "effect") or any_is(words[:1], "using", "locating", "relative")
    return _is_scene(named) if doubtful and not any_is(words[:1], "coverb", "topic") else bool(named)


def _is_announced(other: Tokens, order: Tokens, colon: int | None) -> bool:
    """It follows a colon, or opens a brief that has no verb."""
    return other[0].start > colon if colon is not None else not any_is(order, "doing")


def _presents(other: Tokens, *, announced: bool) -> bool:
    """Another clause tells of a trade, or of a scene."""
    named = _named(other)
    trades = any_is(other, "trade") or (any_is(other[:1], "motive", "speaker") and any_is(other[-1:], "de"))
    if trades or any_is(other, "showing", "camera_work") or any_is(named, "concrete"):
        return bool(named)
    if any_is(other, "aside", "urgency", "greeting", "effect"):
        return False
    return bool(named) and (announced or any_is(other[:2], "indefinite", "classifier") or _is_scene(named))


def _is_scene(named: list[Token]) -> bool:
    return any_is(named, "concrete") or len(named) >= _SCENE


def _named(words: Tokens) -> list[Token]:
    places = [index for index, word in enumerate(words) if _is_matter(word) and not _qualifies(words, index)]
    return [] if len(places) == 1 and _is_fragment(words, places[0]) else [words[index] for index in places]


def _is_fragment(words: Tokens, index: int) -> bool:
    """A lone character that we do not know may be half of any word, unless it is someone's."""
    word = words[index]
    placed = at(words, index - 1).is_a("owner", "de")
    return len(word.text) == 1 and not word.is_a("concrete", "counted") and not placed


def _is_matter(token: Token) -> bool:
    return token.is_a("portrait") or (token.is_a("matter") and not token.is_a("formal", "subtitle"))


def _qualifies(words: Tokens, index: int) -> bool:
    """It says how good, how soon or for whom: "a dazzling ad", 很炸的视频, "for my boss"."""
    word, following = words[index], at(words, index + 1)
    if word.is_a("purpose", "urgency", "aspect", "effect", "trade") or following.is_a("aspect"):
        return not word.is_a("goods") and not (word.is_a("target") and not word.is_a("aspect", "purpose"))
    if word.is_a("concrete", "quoted"):
        return False
    if at(words, index - 1).is_a("degree"):
        return True
    if not word.latin:
        return word.text.endswith(_QUALITY_ENDINGS) or following.is_a("comparative")
    # Both halves of "jaw-dropping", but not the last word of "an ad for bedding"
    modifies = any_is(words[index + 1 : index + 4], "output")
    is_adjective = word.text.endswith(_ADJECTIVE_ENDINGS) and (modifies or not word.is_a("gerund"))
    return is_adjective or (modifies and following.is_a("gerund") and not following.is_a("concrete"))
