"""Where a message asks for a video, an image or a script, as the router's grammar reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shotcaller.domain.draft.passage import Passage
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import read
from shotcaller.domain.routing.lexicon import fold, term, tidy
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, at
from shotcaller.domain.routing.wishes import MARK

Span = tuple[int, int]
_QUOTED_END = re.compile(r'[.!?]["”] (?=[A-Z])')
_COUNTING = ("one", "number", "classifier", "idle", "again", "manner", "wish", "de")


@dataclass(frozen=True, slots=True)
class Ask:
    """The noun's phrase `opens` at the verb's end, or after "… into". Some verbs need no noun: "draw"."""

    verb: Span
    opens: int
    noun: Span

    @property
    def has_noun(self) -> bool:
        return self.noun[0] < self.noun[1]


def find_asks(message: str) -> list[Ask]:
    """In order, with positions in the tidied message."""
    asks: list[Ask] = []
    # The 做 of 我们做家具的 tells the user's trade.
    trades = {label.end() for label in term("wares_label").finditer(fold(tidy(message)))}
    for act in read(message).acts:
        ask = _ask(act) if act.verb.is_a("doing") and (act.verb.latin or act.verb.end not in trades) else None
        if ask and (not asks or asks[-1].noun[1] <= ask.verb[0]):
            asks.append(ask)
    return asks


def clause_spans(message: Passage, asks: list[Ask]) -> Iterator[Span]:
    """Each clause with the mark that ends it. The comma in "make a fun, upbeat ad" ends none."""
    inside = {place for ask in asks for place in range(ask.verb[0], ask.noun[1])}
    marks = (*term("clause_break").finditer(message.folded), *_QUOTED_END.finditer(message.written))
    ends = sorted(mark.end() for mark in marks if mark.start() not in inside)
    start = 0
    for end in (*ends, len(message.folded)):
        if message.folded[start:end].strip():
            yield start, end
        start = end


def first_noun(passage: Passage) -> Span | None:
    """The first whole name of something that we make, such as "video script"."""
    tokens = passage.tokens
    for index, token in enumerate(tokens):
        if _is_noun(passage, index) and not _is_noun(passage, index + 1):
            return _compound(tokens, index), token.end
    return None


def _is_noun(passage: Passage, index: int) -> bool:
    """A photo frame is none, nor is a sticker that nobody points at."""
    token, before, following = (at(passage.tokens, index + step) for step in (0, -1, 1))
    if token.is_a("verb") and following.is_a("pronoun"):
        return False
    if token.is_a("overlay") or (token.is_a("homonym") and (token.latin or len(token.text) == 1)):
        return before.is_a("pointer", "classifier", "output") or before.text == MARK or following.is_a("of")
    # 发抖音 and "for TikTok" say where it goes.
    if token.is_a("platform") and before.is_a("preposition", "showing"):
        return False
    return token.is_a("output") and not following.is_a("other_thing")


def _ask(act: Act) -> Ask | None:
    verb, words = (act.verb.start, act.verb.end), act.thing.words
    if act.is_ours and words and words[-1].is_a("output", "version") and words[-1].start >= verb[1]:
        opens = words[0].start if act.clause[act.index + 1] is not words[0] else verb[1]
        return Ask(verb, opens, (_compound(words, len(words) - 1), words[-1].end))
    # "Do one for my lamp", 给台灯做一条
    counted = act.rest[:1] if act.verb.latin else act.rest
    another = any_is(counted, "one", "classifier") and all_are(counted, *_COUNTING)
    if act.is_ours or (another and not act.makes):
        end = counted[-1].end if another else verb[1]
        return Ask(verb, end, (end, end))
    # A form can stand for the film: 做一条保温杯的口播.
    last = at(act.rest, len(act.rest) - 1)
    if (
        not act.makes
        and any_is(act.rest[:2], "classifier", "indefinite")
        and term("genre").fullmatch(last.text)
    ):
        return Ask(verb, verb[1], (last.start, last.end))
    return None


def _compound(tokens: Tokens, head: int) -> int:
    """Where the nouns that end at `head` begin. A doubtful one is part of the subject: 薯片广告."""
    while at(tokens, head - 1).is_a("output") and not tokens[head - 1].is_a("homonym", "overlay"):
        head -= 1
    # 成长视频 holds no 长视频.
    inside_word = term("lengthy").match(at(tokens, head - 1).text[-1:] + tokens[head].text)
    return tokens[head].start + bool(inside_word)
