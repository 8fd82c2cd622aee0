"""Telling words that name something to film from words that are said to us about the work."""

from shotcaller.domain.draft.passage import Passage
from shotcaller.domain.routing.tokens import Token, Tokens, all_are, any_is, at

_POINTING = ("pointer", "earlier", "ordinal", "rank", "pronoun", "source")
# A passage made of these alone names nothing.
_BLANK = (
    *("formal", "part", "structure", "soundtrack", "subtitle", "comparative", "keep", "result", "inspired"),
    *("source", "alike", "inside", "from_end", "each", "times", "looking", "not", "negator", "everything"),
    *("remake", "exact", "flexible", "handing_over", "date", "cancel", "instead", "ought", "other"),
)
# One of these anywhere shows that a clause is talk.
_TALK = (
    *("speaker", "hearer", "recipient", "polite", "fronting", "wh", "asking", "query", "tag"),
    *("negator", "excess"),
    *("soundtrack", "subtitle", "part", "earlier", "rank", "becoming_verb", "price", "remake", "extract"),
)
# So does one of these as its first word.
_OPENS_TALK = (
    *("verb", "approval", "comparative", "keep", "looking", "inspired", "basis", "except", "not", "hold"),
    *("pronoun", "copula", "condition", "cancel", "undo", "start_over", "ought", "again", "coverb"),
    *("hearsay", "praise"),
)


def is_blank(passage: Passage) -> bool:
    """Whether it only points, counts or says what kind of film is wanted: "the second one", 搞笑的."""
    tokens = passage.tokens
    return all(token.is_a(*_BLANK) and not _is_goods(token, tokens) for token in tokens)


def says_something(passage: Passage) -> bool:
    """A quotation does, though it is blank in the folded form."""
    return bool(passage) and ("_" in passage.folded or not passage.is_only("nothing"))


def points_back(tokens: Tokens) -> bool:
    return any_is(_words(tokens), *_POINTING, "definite")


def is_talk(clause: Passage) -> bool:
    words = _words(clause.tokens)
    first = next(
        (word for word in words if not word.is_a("filler", "mark", "and", "sequel", "contrast")), None
    )
    if first is None or (first.latin and first.text in ("a", "an")):
        return False
    opens = first.is_a(*_OPENS_TALK) and not first.is_a("gerund", "manner")
    # 解析度改, once the new value is taken out
    closes = not first.latin and any_is([word for word in words if not word.is_a("mark")][-1:], "replace")
    return opens or closes or any_is(words, *_TALK) or clause.has("aside")


def is_change(clause: Passage) -> bool:
    """Whether it tells us to alter or to look into what exists. Its nouns then order nothing."""
    words = _words(clause.tokens)
    for index, word in enumerate(words):
        if word.is_a("edit", "analyse") and not word.is_a("gerund", "showing", "past"):
            return not word.latin or all_are(words[:index], "opener", "except")
    return False


def _is_goods(token: Token, tokens: Tokens) -> bool:
    """People sell stickers and clips, too."""
    return token.is_a("overlay", "homonym") and all_are(tokens[:1], "owner") and len(tokens) == 2


def _words(tokens: Tokens) -> list[Token]:
    """A lone character beside an unknown one is likely half of a word: the 镜 of 眼镜, the 调 of 空调."""
    return [
        Token(token.text, frozenset({"unknown"}), token.start, token.end)
        if _is_half(tokens, index)
        else token
        for index, token in enumerate(tokens)
    ]


def _is_half(tokens: Tokens, index: int) -> bool:
    token, before, following = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.latin or len(token.text) > 1 or token.is_a("speaker", "hearer", "pointer", "rank", "query"):
        return False
    if token.is_a("fronting", "excess", "negator"):
        return before.is_a("unknown")
    return any_is((before, following), "unknown", "target")
