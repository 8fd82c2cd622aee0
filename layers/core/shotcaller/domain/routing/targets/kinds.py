"""Which kind of thing one piece of a request changes. None where that is not certain."""

from typing import get_args

from shotcaller.domain.routing.decision import Target
from shotcaller.domain.routing.targets.pieces import NOUNS, is_change, role_in
from shotcaller.domain.routing.tokens import Token, Tokens, all_are, any_is, at, position, preceding


def changed_in(piece: Tokens) -> str | None:
    """The old thing decides. Where it has no name that we know, the new one may."""
    if role := role_in(piece):
        return class_of(role)
    verbs = [index for index in range(len(piece)) if is_change(piece, index)]
    # The 穿 of 把穿红衣服的女生换掉 only describes her.
    index = next((index for index in verbs if not piece[index].is_a("dress")), verbs[0] if verbs else None)
    if index is None:
        return _wished(piece)
    verb, before, after = piece[index], piece[:index], piece[index + 1 :]
    if sum(token.is_a("replace", "remove") and not token.latin for token in piece) > 1:
        return None
    if verb.is_a("target"):
        return _old_or_new(after) if verb.is_a("replace") and after else class_of(verb)
    if verb.is_a("dress") or (verb.is_a("causing") and any_is(after[:4], "dress")):
        return "clothing"
    if verb.is_a("causing"):
        return _caused(after)
    if verb.is_a("placing"):
        return _placed(after)
    if verb.latin:
        return _old_or_new(after) if after and not any_is(before, "target") else _head(before)
    return _in_chinese(verb, before, after)


def _wished(piece: Tokens) -> str | None:
    """With no verb the first noun decides, unless something is asked of a person: "she should be dancing"."""
    ought = position(piece, "ought")
    if ought is None or not any_is(preceding(piece, ought, 1), "someone", "character"):
        return _head(_noun_phrase(piece[position(piece, "target", "attribute", "soundtrack") or 0 :]))
    asked = [word for word in piece[ought + 1 :] if not word.is_a("to", "copula", "locating")]
    if any_is(asked[:1], "dress"):
        return "clothing"
    if len(asked) == 1 and not asked[0].is_a("target"):
        return "action" if asked[0].is_a("gerund") else "character"
    return _head(_noun_phrase(asked))


def _in_chinese(verb: Token, before: Tokens, after: Tokens) -> str | None:
    if any_is(before[: position(before, "origin")], *NOUNS):
        # 动作从坐着改成站着, 产品用我的替换
        before = before[: position(before, "origin")]
    if verb.is_a("becoming_verb"):
        return _exchanged(before, after)
    if any_is(after[:2], "garment_classifier"):
        return "clothing"
    return _head(after[: position(after, "becoming")]) or _head(before)


def _old_or_new(after: Tokens) -> str | None:
    turn = position(after, "becoming")
    if turn is None:
        # "Change my phone" is about none in the video.
        owned = any_is(after[:1], "owner") and not any_is(after, "preposition")
        # "Turn the man around" replaces no one.
        turned = after[-1].is_a("preposition") and not after[-1].is_a("particle")
        return None if turned or (owned and _head(after) == "product") else _head(_noun_phrase(after))
    return _exchanged(_noun_phrase(after), _noun_phrase(after[turn + 1 :]))


def _exchanged(old: Tokens, new: Tokens) -> str | None:
    was, becomes = _head(old), _head(new)
    if (was, becomes) == ("background", "atmosphere") and not any_is(new, "background", "unknown"):
        # "Change the scene to night"
        return None
    # 把女生换成红裙子 and "move him to a beach" keep the person.
    return becomes if was == "character" and becomes in ("clothing", "background") else was or becomes


def _caused(after: Tokens) -> str | None:
    """The dress is meant in "make the dress red", and what she does in "make her wave"."""
    index = position(after, *NOUNS)
    if index is None:
        return None
    noun, rest = after[index], after[index + 1 :]
    if noun.is_a("someone", "character"):
        owns = any_is(rest[:1], "target", "de") and not any_is(rest[1:2], "determiner")
        if any_is(rest[:1], "action") and any_is(rest, "background", "clothing"):
            return None
        if owns:
            return _head([word for word in rest if not word.is_a("de")][:1])
        return "action" if _is_deed(rest) else None
    lit = noun.is_a("background") and any_is(rest, "atmosphere")
    return None if lit else _head([noun])


def _is_deed(words: Tokens) -> bool:
    """As in "pour the coffee" and 拿起杯子, but not "older" or "hold my flask"."""
    if not words or any_is(words, "owner", "clothing", "background", "replace", "appearing", "image"):
        return False
    if words[0].latin:
        return words[0].is_a("unknown", "target") and any_is(words[1:2], "definite", "pronoun", "particle")
    return not any_is(words, "comparative")


def _placed(after: Tokens) -> str | None:
    """The suit is meant in "put her in a suit", and the mug in "put my mug in her hand"."""
    turn = position(after, "preposition", "instead")
    moved, place = _head(after[:turn]), after[turn:] if turn is not None else ()
    if len(place) == 1 and place[0].is_a("particle") and not place[0].is_a("locating"):
        # "Put the phone down"
        return None
    if any_is(place, "instead") and any_is(after[:1], "owner"):
        return moved if moved != "character" else None
    where = _head(_noun_phrase(place[1:]))
    if moved in (None, "character") and all_are(after[:turn], "reference", "someone", "target", "everything"):
        return where if where in ("background", "clothing", "atmosphere") else None
    return moved if where in (None, moved, "character") else None


def _noun_phrase(tokens: Tokens) -> Tokens:
    """An English phrase up to its first preposition. In "the colour of her dress" the dress counts."""
    for index, token in enumerate(tokens):
        before = at(tokens, index - 1)
        ends = token.is_a("preposition") or (before.is_a("target") and token.is_a("after_target"))
        if token.latin and ends and not (token.is_a("of") and before.is_a("attribute", "everything")):
            return tokens[:index]
    return tokens


def _head(phrase: Tokens) -> str | None:
    """The last noun's class, unless an unknown word after it is the true head."""
    nouns = [index for index, token in enumerate(phrase) if token.is_a(*NOUNS)]
    owners = [index for index in nouns if not phrase[index].is_a("attribute")]
    if not owners:
        return "atmosphere" if nouns and not any_is(phrase, "unknown") else None
    if any_is(phrase[owners[-1] + 1 :], "unknown", "plain"):
        return None
    return class_of(phrase[owners[-1]])


def class_of(noun: Token) -> str:
    return next((name for name in (*get_args(Target), "soundtrack") if noun.is_a(name)), "character")
