"""The object of a verb."""

from dataclasses import dataclass
from typing import Literal

from shotcaller.domain.routing.decision import Output
from shotcaller.domain.routing.tokens import Token, Tokens, any_is, at

Product = Output | Literal["other"]
# No noun stands further than this many tokens from its verb.
_REACH = 48
# 写一个生成视频的提示词 has one.
_NESTED_VERBS = 3


@dataclass(frozen=True, slots=True)
class Thing:
    """`words` run from the verb to the head noun. It is not `firm` where the phrase may go on after that."""

    product: Product | None
    words: Tokens
    end: int
    firm: bool = False

    @property
    def definite(self) -> bool:
        opening = next((word for word in self.words if not word.is_a("idle")), None)
        return opening is not None and opening.is_a("definite", "pointer", "pronoun")

    @property
    def generic(self) -> bool:
        """Videos as such, and no one in particular."""
        return not any_is(self.words[:4], "determiner", "classifier", "number", "recipient", "several")


def read_thing(clause: Tokens, start: int) -> Thing:
    """The head is the last noun of a compound: a video script is a script, and a video call no video."""
    found, verbs = Thing(None, (), start), 0
    for index in range(start, min(len(clause), start + _REACH)):
        token = clause[index]
        verbs += token.is_a("make")
        if verbs > _NESTED_VERBS or (token.latin and _leaves_phrase(clause, index, start)):
            break
        if not token.is_a("output", "elsewhere", "version"):
            continue
        if _only_modifies(clause, index):
            if token.is_a("programming"):
                found = Thing("other", clause[start : index + 1], index + 1)
            continue
        words = clause[start : index + 1]
        found = Thing(
            _product(words, found), words, index + 1, _closes(clause, index) and not _has_other_head(words)
        )
        if found.firm and token.is_a("output"):
            break
    return found


def _leaves_phrase(clause: Tokens, index: int, start: int) -> bool:
    token, before = clause[index], at(clause, index - 1)
    if token.is_a("of") and before.is_a("version"):
        return False
    if token.is_a("preposition") and before.is_a("unknown"):
        # The "up" of "a pop up video"
        return not token.is_a("particle")
    nested = token.is_a("determiner") and any_is(clause[start:index], "unknown", "elsewhere", "pronoun")
    leaves = token.is_a("prepositional", "copula") and not token.is_a("filler", "output", "wish")
    return leaves or nested or token.is_a("sequel")


def _only_modifies(clause: Tokens, index: int) -> bool:
    following, further = at(clause, index + 1), at(clause, index + 2)
    if following.is_a("output", "elsewhere") and not following.is_a("showing"):
        return not following.is_a("wish") or further.is_a("output") or clause[index].is_a("elsewhere")
    if following.is_a("gerund"):
        # "A video streaming site"
        return further.is_a("other_thing")
    if following.is_a("de"):
        return not further.is_a("edge", "idle", "query", "tag")
    # 视频推广方案, 视频用的提示词, 电影推荐
    joins = not following.latin and following.is_a("showing", "coverb", "make")
    ends = following.is_a("errand") and further.is_a("edge")
    return joins and (ends or further.is_a("de", "foreign", "script"))


def _closes(clause: Tokens, index: int) -> bool:
    following = at(clause, index + 1)
    if following.is_a("comparative") and following.latin:
        return following.text == "instead"
    participle = following.latin and (following.text.endswith("ed") or following.is_a("copula"))
    if not following.latin and following.is_a("pointer"):
        return False
    parted = clause[index].end < following.start and not following.latin
    # "A prompt I can paste"
    qualified = following.latin and clause[index].is_a("script") and following.is_a("speaker", "hearsay")
    return participle or parted or qualified or following.is_a("edge", "after_noun")


def _has_other_head(words: Tokens) -> bool:
    """做一期播客聊聊短视频 makes a podcast."""
    return (
        not words[-1].latin
        and any_is(words[:-2], "foreign")
        and not any_is(words, "de")
        and words[-2].is_a("unknown", "chatter")
    )


def _product(words: Tokens, earlier: Thing) -> Product | None:
    head = words[-1]
    if head.is_a("version") and not head.is_a("output"):
        return earlier.product or next((named(word) for word in reversed(words) if word.is_a("output")), None)
    program = head.is_a("script") and any_is(words, "programming") and not any_is(words[-2:], "video")
    if not head.is_a("output") or program:
        return "other"
    return named(head)


def named(noun: Token) -> Output:
    return "script" if noun.is_a("script") else "image" if noun.is_a("image") else "video"
