"""How many videos are ordered. A count of anything else is no batch."""

from itertools import pairwise
from typing import Literal

from shotcaller.domain.routing.grammar.objects import Thing
from shotcaller.domain.routing.tokens import EDGE, Tokens, all_are, any_is, at, position, preceding

Amount = Literal["one", "many", "unclear"]


def amount_ordered(statements: list[Tokens], thing: Thing, clause: Tokens) -> Amount:
    if any_is(clause[: position(clause, "output")], "bulk") or any(map(_orders_several, statements)):
        return "many"
    amount = _in_phrase(thing.words)
    return "unclear" if amount == "one" and _hints_at_more(statements, thing) else amount


def _hints_at_more(statements: list[Tokens], thing: Thing) -> bool:
    counted = any(any_is(one, "bulk") or _ends_in_count(one) for one in statements)
    introduced = sum(_introduces_video(one, index) for one in statements for index in range(len(one)))
    paired = (
        any(map(_names_formats, statements)) or _names_both_shapes(statements) or _pairs_articles(thing.words)
    )
    return counted or paired or introduced > 1 or any_is(thing.words[:3], "collective")


def _names_formats(clause: Tokens) -> bool:
    """As in "a 15s and a 30s ad", or "English and Spanish versions"."""
    words = [word for word in clause if not word.is_a("indefinite", "classifier", "de", "one", "platform")]
    versions = any(
        word.is_a("plural") and word.is_a("version") and not word.is_a("duration") for word in words
    )
    return versions or any(
        word.is_a("and")
        and any(
            at(words, index - 1).is_a(kind) and at(words, index + 1).is_a(kind)
            for kind in ("ratio", "seconds")
        )
        for index, word in enumerate(words)
    )


def _names_both_shapes(statements: list[Tokens]) -> bool:
    wanted = [word for clause in statements if not any_is(clause, "negator", "not") for word in clause]
    return any_is(wanted, "tall") and any_is(wanted, "wide")


def _pairs_articles(words: Tokens) -> bool:
    """As in "a funny and a serious ad"."""
    return any(one.is_a("and") and two.is_a("indefinite") for one, two in pairwise(words))


def _introduces_video(clause: Tokens, index: int) -> bool:
    """As in "a boots ad", 一条袜子视频 and "and another"."""
    token, before = clause[index], at(clause, index - 1)
    if before.is_a("and") and (token.is_many or token.is_a("indefinite")):
        return token.is_a("again") or any_is(clause[index + 1 : index + 4], "version", "video")
    if before.is_a("topic"):
        # "A video for a vacuum ad" is one.
        return False
    opens = token.is_a("indefinite") or (token.is_a("classifier") and not before.is_a("pointer", "earlier"))
    ahead = clause[index + 1 : index + 6]
    return opens and any_is(ahead[: position(ahead, "preposition", "determiner", "classifier")], "video")


def _ends_in_count(clause: Tokens) -> bool:
    """As in 视频×3 and "an ad, 3 of them"."""
    words = [
        word for word in clause if not word.is_a("idle", "classifier", "of", "pronoun", "alike", "times")
    ]
    counted = bool(words) and words[-1].is_many
    return counted and (len(words) == 1 or words[-2].is_a("output", "doing") or words[-2].text == "x")


def _in_phrase(words: Tokens) -> Amount:
    head = at(words, len(words) - 1)
    index = position(words, "number", "several", "unknown", "coverb", "pointer")
    if index is None or not words[index].is_many or at(words, index - 1).is_a("rank"):
        return "unclear" if head.is_a("plural") and not head.is_a("wish") else "one"
    if head.latin and not any_is(words, "classifier"):
        return "many" if head.is_a("plural") else "one"
    return _by_classifier(words[index:])


def _by_classifier(words: Tokens) -> Amount:
    """In 两个女孩跳舞的视频 the number counts girls."""
    classifier, counted = at(words, 1), at(words, 2)
    if not classifier.is_a("video_classifier", "loose_classifier", "version"):
        return "many" if words[0].is_a("several") and len(words[0].text) > 1 else "one"
    between = [word for word in words[2:-1] if not word.is_a("manner")]
    if counted.is_a("counted", "character"):
        return "one" if any_is(between, "de") else "unclear"
    if not classifier.is_a("loose_classifier") or not any_is(between, "de") or len(between) <= 2:
        return "many"
    return "many" if counted.is_a("manner", "wish", "coverb", "version", "number") else "unclear"


def _orders_several(clause: Tokens) -> bool:
    return any(
        _for_each(clause, index) if token.is_a("each") else token.is_many and _counts_versions(clause, index)
        for index, token in enumerate(clause)
    )


def _counts_versions(clause: Tokens, index: int) -> bool:
    """As in "3 versions", or 来三条 in a clause of its own."""
    ahead = clause[index + 1 : index + 5]
    counted = next(
        (word for word in ahead if not word.is_a("loose_classifier", "manner", "wish", "de")), EDGE
    )
    if any_is(preceding(clause, index, 1), "pointer", "rank", "copula"):
        return False
    if counted.is_a("version"):
        owned = any_is(ahead, "de") and not any_is(clause[index:][:8], "output")
        return counted.is_a("plural") if counted.latin else not owned
    return counted.is_a("video_classifier") and len(clause) < 12 and all_are(clause, "formal")


def _for_each(clause: Tokens, index: int) -> bool:
    """As in "one for each colour" and 每款做一条."""
    ahead = clause[index + 1 : index + 9]
    if clause[index].latin:
        distributed = any_is(preceding(clause, index, 2), "video", "one") and clause[index].text != "every"
        return distributed and not any_is(ahead[:2], "unit", "part")
    verb = position(ahead, "make", "want")
    counted = ahead[0 if verb is None else verb + 1 :][:3]
    made = verb is not None or any_is(counted, "video_classifier")
    one_each = any_is(counted, "number") and any_is(counted, "classifier")
    return made and one_each and not any_is(ahead, "part", "unit", "counted")


def counts_several(tokens: Tokens) -> bool:
    return any(
        token.is_a("bulk") or (token.is_many and _is_amount(tokens, index))
        for index, token in enumerate(tokens)
    )


def _is_amount(tokens: Tokens, index: int) -> bool:
    """Not the 3 of 第3个 or "3 seconds"."""
    return not at(tokens, index - 1).is_a("rank") and not at(tokens, index + 1).is_a("unit", "wish")
