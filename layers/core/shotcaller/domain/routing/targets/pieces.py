"""A remake request in pieces, one thing in each, with whether that thing is to change or to stay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from shotcaller.domain.routing.decision import Target
from shotcaller.domain.routing.tokens import EDGE, Token, Tokens, all_are, any_is, at, position, preceding

Stance = Literal["change", "keep"]
NOUNS = ("target", "attribute", "someone", "soundtrack")
_SEEN = ("someone", "character", "clothing", "background", "atmosphere")
_TARGETS = frozenset(get_args(Target))
_OPPOSITE: dict[Stance | None, Stance | None] = {"keep": "change", "change": "keep", None: None}
_CHANGING = ("replace", "remove", "add", "dress", "causing", "retouch")


@dataclass(frozen=True, slots=True)
class Piece:
    words: Tokens
    stance: Stance | None


def read_pieces(clauses: list[Tokens]) -> list[Piece]:
    """A bare noun shares a neighbour's verb, in its own clause if it can. "Except" turns it round."""
    parted = [list(_parts(clause)) for clause in clauses]
    pieces = [piece for parts in parted for piece in parts]
    within = [stance for parts in parted for stance in _shared(parts, list(map(_stance, parts)))]
    return [
        Piece(words, _OPPOSITE[stance] if any_is(words[:2], "except") and not _stance(words) else stance)
        for words, stance in zip(pieces, _shared(pieces, within), strict=True)
    ]


def _parts(clause: Tokens) -> Iterator[Tokens]:
    """A clause parts at "and", and where a second verb starts."""
    start = 0
    for index, token in enumerate(clause):
        if token.is_a("and") or (index > start and _starts_another(clause, start, index)):
            yield clause[start:index]
            start = index + token.is_a("and")
    yield clause[start:]


def _starts_another(clause: Tokens, start: int, index: int) -> bool:
    token, before = clause[index], clause[index - 1]
    if token.latin:
        opens = token.is_a("replace", "remove", "add", "keeping", "except", "negator")
        adverb = before.is_a("idle") and not before.is_a("only")
        as_noun = token.is_a("target") and before.is_a("determiner", "earlier", "other")
        return opens and not before.is_a("negator") and not adverb and not as_noun
    earlier = clause[max(start, index - 8) : index]
    if not any_is(earlier, "replace", "remove", "keep") or before.is_a("replace", "remove", "keep"):
        return False
    if token.is_a("target"):
        # 场景换成办公室衣服换成西装, but not the 人 of 换人换衣服
        verb = next(
            (one for one in clause[index + 1 : index + 4] if not one.is_a("filler", "everything")), EDGE
        )
        return verb.is_a("replace", "remove", "keep", "cancel")
    takes_object = token.is_a("replace", "remove") and not token.is_a("becoming_verb")
    return takes_object and before.is_a("target") and at(clause, index + 1).is_a("target")


def _shared(pieces: list[Tokens], stances: list[Stance | None]) -> list[Stance | None]:
    """The verb before comes first: "change A and B". Else the one after: 把A和B换掉."""
    listed = [_stance(piece) is None and _is_listed(piece) for piece in pieces]
    for index in range(1, len(pieces)):
        if listed[index] and not stances[index] and (listed[index - 1] or _verb_leads(pieces[index - 1])):
            stances[index] = stances[index - 1]
    for index in reversed(range(len(pieces) - 1)):
        if listed[index] and not stances[index]:
            stances[index] = stances[index + 1]
    return stances


def _is_listed(piece: Tokens) -> bool:
    # "The product from pic 2" says where the new one is.
    old = piece[: position(piece, "becoming")]
    old = old[:-3] if at(old, len(old) - 2).is_a("image") and old[-1].is_a("number") else old
    plain = all_are(old, *NOUNS, "around_target")
    return plain and any_is(old, *NOUNS) and not any_is(old[:1], "indefinite")


def _verb_leads(piece: Tokens) -> bool:
    verb, noun = position(piece, *_CHANGING, "keep", "using"), position(piece, *NOUNS, "everything")
    return verb is not None and noun is not None and verb < noun and not piece[verb].is_a("becoming_verb")


def _stance(piece: Tokens) -> Stance | None:
    if sets_manner(piece):
        return None
    changes = any(is_change(piece, index) for index in range(len(piece)))
    denied = any_is(piece, "negator", "not")
    if denied and directs(piece):
        # 别让他挥手了 leads up to what he is to do.
        return None
    if changes and denied:
        return "keep"
    if any_is(piece, "keep"):
        # 人物换掉背景不变 has both, and no mark between them.
        return None if changes and any_is(piece, "target") else "keep"
    if _stays(piece, changes=changes):
        return "keep"
    if not _names_something(piece):
        return None
    return "change" if changes or is_unwanted(piece) or _is_wished(piece) else None


def _stays(piece: Tokens, *, changes: bool) -> bool:
    """As in 衣服还穿原来那身 and "the girl is perfect"."""
    if any_is(piece, "unchanged") and not any_is(piece, "replace", "remove", "add", "owner", "comparative"):
        return True
    liked = any_is(piece[-2:], "praise", "assent") and not any_is(piece, "not", "negator", "comparative")
    return liked and not changes


def _names_something(piece: Tokens) -> bool:
    if any_is(piece, "flexible") and not any_is(piece, "target"):
        return False
    return any_is(piece, *NOUNS, "becoming_verb", "remove", "unknown", "format")


def _is_wished(piece: Tokens) -> bool:
    """As in "a different actor", "the light should be warmer" and "with my product"."""
    if prescribes(piece) or (role_in(piece) and any_is(piece, "remake")):
        return True
    if not any_is(piece, "target") or any_is(piece[:1], "instead"):
        return False
    own = any_is(piece, "using") and any_is(piece, "owner", "speaker", "image")
    differs = own or any_is(piece, "other", "comparative")
    # "Remake it with a cat on a beach" names two things in one breath.
    kinds = {token.classes & _TARGETS for token in piece if token.is_a("target", "dress")}
    if any_is(piece, "remake"):
        return len(kinds) == 1 and (differs or _is_remade_with(piece))
    contrasts = piece[0].is_a("contrast") and len(kinds) == 1 and _is_remade_with(piece)
    return differs or contrasts or any_is(piece, "ought")


def role_in(piece: Tokens) -> Token | None:
    """The last word of "with a beach as the background" and "use a forest for the setting"."""
    words = [word for word in piece if not word.is_a("idle", "other", "query")]
    if not any_is(words[:-3], "using") or any_is(words, "replace", "remove", "negator"):
        return None
    joint, article, role = words[-3:]
    return role if joint.text in ("as", "for") and article.is_a("definite") and role.is_a("target") else None


def prescribes(piece: Tokens) -> bool:
    """An order with no verb of changing: "different actor", "use my model", 背景用海边."""
    words = [word for word in piece if not word.is_a("filler", "polite", "contrast", "indefinite", "query")]
    first, rest = at(words, 0), words[1:]
    if first.is_a("other"):
        # "New product" and "different model" may be about the goods.
        return bool(rest) and all_are(rest, *_SEEN) and not any_is(rest, "service")
    if first.is_a("using") and first.latin:
        own = any_is(rest, "owner", "image") and any_is(rest, "target") and not first.is_a("preposition")
        return own or role_in(piece) is not None
    if first.is_a("background") and not first.latin:
        return any_is(rest[:1], "using") and any_is(rest, "target") and all_are(rest[1:], "target", "owner")
    return first.is_a("definite", "someone", "theirs") and _says_how_to_be(piece)


def _says_how_to_be(piece: Tokens) -> bool:
    """As in "she should be in a dress". "She must be a model" may only guess."""
    ought = position(piece, "ought")
    if ought is None or piece[ought].is_a("guessing"):
        return False
    return at(piece, ought - 1).is_a(*_SEEN) and any_is(piece[ought + 1 :], "target", "indefinite", "dress")


def _is_remade_with(piece: Tokens) -> bool:
    """As in "remake it with a beach background", "at night" and "without subtitles"."""
    turn = position(piece, "preposition")
    if turn is None or not all_are(piece[:turn], "remaking_only") or any_is(piece[turn + 1 :], "preposition"):
        return False
    joint, new = piece[turn], piece[turn + 1 :]
    if joint.is_a("negator"):
        return any_is(new, "subtitle")
    if any_is(new, "definite", "pointer") and not joint.is_a("locating"):
        return False
    return joint.is_a("using") or (joint.is_a("locating") and any_is(new, "background", "atmosphere"))


def sets_manner(piece: Tokens) -> bool:
    """A pace, a finish or a limit, which changes no thing: 节奏快一点, "not too bright"."""
    if any_is(piece, *NOUNS):
        return False
    limits = any_is(piece, "negator", "not") and any_is(piece[-3:-1], "excess")
    return limits or (any_is(piece, "pace", "finish") and all_are(piece, "manner_only"))


def directs(piece: Tokens) -> bool:
    """As in "have the girl jump" and 让她跳舞."""
    words = [token for token in piece if not token.is_a("idle", "definite", "negator", "earlier")]
    return any_is(words[:1], "causing") and any_is(words[1:2], "someone", "character")


def is_unwanted(piece: Tokens) -> bool:
    """As in 不要字幕."""
    denied = any_is(piece, "negator", "not", "cancel") and any_is(piece, "subtitle")
    return denied and all_are(piece, "negator", "not", "cancel", "subtitle", "want", "around_target")


def is_change(piece: Tokens, index: int) -> bool:
    token, following = piece[index], at(piece, index + 1)
    if token.is_a("causing") and token.latin:
        aimed = following.is_a("pronoun", "definite") and any_is(piece, "target")
        return aimed or following.is_a("someone")
    if token.latin:
        as_noun = token.is_a("third_person") or any_is(
            preceding(piece, index, 1), "determiner", "earlier", "other"
        )
        describes = token.is_a("dress") and token.is_a("gerund")
        return token.is_a(*_CHANGING) and not as_noun and not describes
    return token.is_a(*_CHANGING) and not following.is_a("de")
