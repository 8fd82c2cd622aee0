"""What a message says about earlier work."""

from shotcaller.domain.routing.decision import Mention
from shotcaller.domain.routing.grammar.objects import named
from shotcaller.domain.routing.lexicon import fold, tidy, unquoted
from shotcaller.domain.routing.tokens import Token, Tokens, any_is, at, preceding, tokenise

# A noun stands within this many tokens of the word that points at it.
_REACH = 6
_BETWEEN = ("pointer", "earlier", "classifier", "de", "number", "manner", "format", "unit", "past", "doing")


def mentions(message: str) -> tuple[Mention, ...]:
    """In the order of the message, each once."""
    tokens = _tokens(message)
    found: list[Mention] = []
    index = 0
    while index < len(tokens):
        mention, index = _mention_at(tokens, index)
        if mention:
            found.append(mention)
    return tuple(dict.fromkeys(found))


def starts_over(message: str) -> bool:
    tokens = _tokens(message)
    return any(
        token.is_a("start_over") and not any_is(preceding(tokens, index, 3), "negator", "hearsay")
        for index, token in enumerate(tokens)
    )


def _tokens(message: str) -> Tokens:
    return tokenise(unquoted(fold(tidy(message))))


def _mention_at(tokens: Tokens, index: int) -> tuple[Mention | None, int]:
    """The mention that starts here, if any, and where to read on."""
    token, following = tokens[index], at(tokens, index + 1)
    if token.is_a("pronoun"):
        return Mention(), index + 1
    if token.is_a("image", "video") and _is_label(tokens, index + 1):
        return Mention(named(token), int(following.value)), index + 2
    ordinal, start = _ordinal(tokens, index)
    definite = token.is_a("definite") and following.is_a("output")
    if ordinal is None and not token.is_a("pointer") and not definite:
        return None, index + 1
    return _pointed_at(tokens, start, ordinal)


def _is_label(tokens: Tokens, index: int) -> bool:
    """The 2 of "image 2" and 图2, but not of "a video 2 minutes long"."""
    number = at(tokens, index)
    measures = at(tokens, index + 1).is_a("unit", "classifier", "plural")
    return number.text.isdecimal() and 0 < number.value < 10 and not measures


def _ordinal(tokens: Tokens, index: int) -> tuple[int | None, int]:
    token, before, following = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.is_a("rank") and following.is_a("number") and following.value >= 1:
        return int(following.value) * (-1 if before.is_a("from_end") else 1), index + 2
    if token.is_a("ordinal") and not before.is_a("number", "indefinite", "owner"):
        if following.is_a("from_end") or following.text == "last":
            return -int(token.value), index + 2
        return int(token.value), index + 1
    return (-1 if token.is_a("earlier") else None), index + 1


def _pointed_at(tokens: Tokens, start: int, ordinal: int | None) -> tuple[Mention | None, int]:
    end = start
    while end < start + _REACH and _stands_between(tokens, end):
        end += 1
    while at(tokens, end).is_a("output") and at(tokens, end + 1).is_a("output"):
        end += 1
    phrase, noun = tokens[start - 1 : end], at(tokens, end)
    if noun.is_a("part", "counted") and (not noun.is_a("script") or (ordinal or 0) > 0):
        return None, end + 1
    if noun.is_a("output"):
        return Mention(named(noun), ordinal), end + 1
    if noun.is_a("one", "version"):
        return Mention(None, ordinal), end + 1
    if any_is(phrase, "image_classifier") and not noun.is_a("unknown"):
        return Mention("image", ordinal), end
    if any_is(phrase, "unit") or not _stands_alone(phrase, noun):
        return None, start
    return Mention("video" if any_is(phrase, "video_classifier") else None, ordinal), end


def _stands_between(tokens: Tokens, index: int) -> bool:
    """The verb of 刚才生成的图 describes the noun, and that of 第三张做视频 starts something new."""
    token = at(tokens, index)
    if token.is_a("doing") and not token.latin and not any_is(tokens[index + 1 : index + 3], "de"):
        return False
    return token.is_a(*_BETWEEN) and not token.is_a("output", "one")


def _stands_alone(phrase: Tokens, following: Token) -> bool:
    """就要第二个 and "animate this" point back; 那就 and "this flask" do not."""
    if phrase[0].latin:
        return phrase[0].is_a("pointer") and following.is_a("edge", "mark", "filler", "into", "again")
    return any_is(phrase, "classifier", "de") and not following.is_a("unknown", "plain", "target")
