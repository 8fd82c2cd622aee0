"""Whether a verb gives an order, or is negated, asked about or only told of."""

from itertools import pairwise, takewhile
from typing import Literal

from shotcaller.domain.routing.grammar.objects import Thing
from shotcaller.domain.routing.tokens import Token, Tokens, all_are, any_is, at, position, preceding

# `told` is somebody's story, a habit or the past.
Mood = Literal["order", "negated", "asked", "told", "unclear"]
# How many tokens around a verb bear on it.
NEAR = 12


class Lead:
    """What a clause has said so far. It is `clean` while an English imperative could still follow."""

    def __init__(self) -> None:
        self.clean = True
        self._classes: set[str] = set()
        self._in_phrase = False

    def has(self, *names: str) -> bool:
        return not self._classes.isdisjoint(names)

    def add(self, clause: Tokens, index: int) -> None:
        token = clause[index]
        self._classes = self._classes - self._ended_by(clause, index) | self._brought_by(clause, index)
        opens = self.clean and token.is_a("preposition", "using") and not token.is_a("to")
        self._in_phrase |= opens or token.is_a("coverb") or (token.is_a("causing") and not token.latin)
        afresh = not token.latin or token.is_a("polite", "and", "sequel", "only")
        self.clean = afresh or (self.clean and (self._in_phrase or token.is_a("opener")))

    def _ended_by(self, clause: Tokens, index: int) -> set[str]:
        """A message without punctuation starts afresh at "please", "and", "just" or 你帮我."""
        token, before = clause[index], at(clause, index - 1)
        ended = set()
        if token.is_a("polite") and not before.is_a("hearsay", "musing"):
            ended |= {"hearsay", "musing", "foreign"}
        if index > 2 and token.is_a("polite") and not token.latin and before.is_a("hearer"):
            ended |= {"wh", "negator"}
        if index > 2 and token.is_a("only") and token.latin:
            ended |= {"negator"}
        if token.is_a("and") and not self._in_phrase:
            ended |= {"errand"}
        return ended

    def _brought_by(self, clause: Tokens, index: int) -> set[str]:
        token, following = clause[index], at(clause, index + 1)
        classes = set(token.classes)
        owns = following.is_a("de") or (
            token.is_a("someone") and following.is_a("pointer", "target", "inside")
        )
        if self._in_phrase or owns:
            # 给她做个视频, 她的裙子换掉
            classes -= {"hearsay", "errand", "foreign", "musing", "negator"}
        if token.is_a("auxiliary") and self.clean and not self._in_phrase:
            classes.add("asking")
        if token.is_a("polite") and not token.latin:
            classes.add("entreaty")
        return classes


def mood_of(clause: Tokens, index: int, thing: Thing, lead: Lead) -> Mood:
    verb, tail = clause[index], clause[thing.end : thing.end + NEAR]
    # 分析它适不适合投放 says what to find out.
    embedded = verb.is_a("analyse") and not any_is(tail, "our_service")
    if lead.has("wh", "asking") or (_asks_after(tail) and not embedded) or _asks_how_many(thing, lead):
        return "asked"
    makes_none = verb.latin and verb.is_a("make") and at(clause, index + 1).is_a("not")
    if makes_none or _is_negated(preceding(clause, index, NEAR)):
        return "negated"
    asks = any_is(clause[-3:], "query") or lead.has("either") or _is_possibility(verb, lead)
    if asks and (mood := _under_question(clause, index, thing, lead)) != "order":
        return mood
    if _is_told(clause, index, thing, lead):
        return "told"
    sure = not _is_doubted(clause, index, thing, lead) and _is_imperative(clause, index, thing, lead)
    return "order" if sure else "unclear"


def _is_doubted(clause: Tokens, index: int, thing: Thing, lead: Lead) -> bool:
    if lead.has("musing", "condition", "postponing", "negator", "foreign"):
        return True
    tail = clause[thing.end : thing.end + NEAR]
    priced = any_is(tail, "price") and any_is(tail, "wh", "modal")
    put_off = thing.product != "script" and any_is(tail, "postponing")
    return priced or put_off or _has_denial(preceding(clause, index, NEAR))


def _is_possibility(verb: Token, lead: Lead) -> bool:
    return lead.has("modal") and (verb.latin or lead.has("ability"))


def _asks_how_many(thing: Thing, lead: Lead) -> bool:
    """Chinese often asks with no mark: 能做几条视频, 做多少条视频."""
    count = thing.words[:1]
    doubted = lead.has("modal", "ability") and not lead.has("polite")
    return any_is(count, "wh") or (doubted and any(token.text == "几" for token in count))


def _asks_after(tail: Tokens) -> bool:
    """做个视频要多久 asks; 做个视频讲讲为什么失眠 does not."""
    words = [token for token in tail if not token.is_a("result")]
    index = position(words, "wh", "asking", "showing", "quoted", "becoming_verb")
    return index is not None and words[index].is_a("wh", "asking") and not words[index].latin


def _is_negated(before: Tokens) -> bool:
    for distance, token in enumerate(reversed(before)):
        if token.is_a("negator") or (token.is_a("not", "hold") and (distance < 2 or not token.latin)):
            return True
        if not token.is_a("idle", "intent", "want", "only"):
            break
    # 不要给保温杯做视频
    return any(one.is_a("negator", "hold") and two.is_a("coverb") for one, two in pairwise(before))


def _has_denial(before: Tokens) -> bool:
    """As in "under no circumstances". A message without commas starts afresh at "just" or "please"."""
    since = takewhile(lambda token: not token.is_a("only", "polite", "de"), reversed(before))
    return any_is(since, "not", "negator")


def _under_question(clause: Tokens, index: int, thing: Thing, lead: Lead) -> Mood:
    """A question may be a polite order: "can you make me an ad?", but not "can you make ads?"."""
    verb, tail = clause[index], clause[thing.end : thing.end + NEAR]
    if lead.has("ability") or (verb.is_a("doing") and any_is(tail[:3], "ability")):
        return "asked"
    if (
        verb.is_a("entreating")
        and any_is(tail[:1], "topic")
        and any_is(tail[1:2], "owner")
        and not thing.generic
    ):
        return "order"
    if not lead.has("modal", "polite"):
        return "unclear" if verb.latin or any_is(tail, "modal") else "asked"
    if lead.has("entreaty", "fronting"):
        return "order"
    if thing.product and thing.words:
        return "asked" if thing.generic else "order"
    particular = ("determiner", "pronoun", "classifier", "number", "comparative", "wish", "someone")
    return "order" if verb.is_a("becoming_verb") or any_is(tail, *particular) else "unclear"


def _is_told(clause: Tokens, index: int, thing: Thing, lead: Lead) -> bool:
    verb = clause[index]
    if lead.has("hearsay", "errand", "programming"):
        return True
    if verb.latin:
        habit = at(clause, index - 1).is_a("speaker", "hearer") and not verb.is_a("want")
        return (
            habit
            or verb.is_a("past", "third_person")
            or (verb.is_a("gerund") and not lead.has("polite", "ought"))
        )
    judged = thing.product is not None and thing.generic and at(clause, thing.end).is_a("verdict")
    done = at(clause, index + 1).is_a("past") and not at(clause, index + 2).is_a("edge", "filler")
    # 我要换手机了
    announces = lead.has("speaker") and at(clause, index - 1).is_a("want") and clause[-1].text == "了"
    # 换人了
    announces |= index == 0 and at(clause, 1).is_a("target") and [word.text for word in clause[2:]] == ["了"]
    # 我换了个手机
    announces |= at(clause, index - 1).is_a("speaker") and done
    return judged or announces or at(clause, index + 1).is_a("experienced") or (done and _reports(verb))


def _reports(verb: Token) -> bool:
    """做了 tells of the past, and 删了 is as often an order."""
    return verb.is_a("doing", "errand", "remake", "analyse")


def _is_imperative(clause: Tokens, index: int, thing: Thing, lead: Lead) -> bool:
    verb, before = clause[index], at(clause, index - 1)
    if verb.latin:
        own_wish = before.is_a("speaker") and not lead.has("relative", "make", "write")
        addressed = lead.clean or own_wish or at(clause, index + 1).is_a("recipient") or verb.is_a("result")
        return addressed and not (verb.is_a("want") and _exists_already(clause[thing.end : thing.end + 2]))
    if (
        verb.is_a("make", "write")
        and lead.has("delegating")
        and not lead.has("hearer", "entreaty", "pointer")
    ):
        return False
    own_doing = before.text == "我" and not verb.is_a("want")
    return not own_doing and not (verb.is_a("doing") and _is_topic(clause, index, thing, lead))


def _exists_already(tail: Tokens) -> bool:
    """As in "I need a video to watch" and "a photo printed"."""
    purpose = any_is(tail[:1], "to") and any_is(tail[1:], "errand")
    return purpose or (any_is(tail[:1], "errand") and any_is(tail[:1], "past"))


def _is_topic(clause: Tokens, index: int, thing: Thing, lead: Lead) -> bool:
    """做视频 may be what a sentence is about, most of all with no 个 and no 帮我."""
    tail = clause[thing.end : thing.end + NEAR]
    if any_is(tail[:2], "condition", "predicate") and not any_is(tail[:2], "wish", "manner", "showing"):
        return not lead.has("polite", "coverb") and not all_are(tail, "idle", "only")
    if not thing.words or not thing.generic or thing.product == "other" or any_is(thing.words, "wish"):
        return False
    if lead.has("polite", "coverb", "bulk", "sequel", "then", "only", "first", "approval", "and"):
        return False
    if not tail:
        return len(clause[index].text) == 1 and len(thing.words) > 1
    return not tail[0].is_a("wish", "and", "doing") and not all_are(tail[:2], "idle", "query", "tag")
