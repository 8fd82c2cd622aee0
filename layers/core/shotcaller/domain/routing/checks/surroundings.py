"""Whether all that is said around an order belongs to it.

Before the order a message may tell its story, but ask for nothing else. After it, every clause must describe
the film: one that turns to the talk itself, to other people or to another day may take the order back.
"""

from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.objects import Thing
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, position, preceding

# A message of this many clauses is a brief, whose people may say and ask what they like.
_BRIEF = 6


def stands_alone(reading: Reading, thing: Thing, clause: Tokens) -> bool:
    """Whether every other clause is accounted for. An order that gives a length or shape may say more."""
    before = [one for one in reading.clauses if one[0].start < clause[0].start]
    after = reading.clauses[len(before) + 1 :]
    if any(map(_asks_for_more, before)) or any(map(takes_back, after)):
        return False
    if len(reading.clauses) >= _BRIEF:
        return True
    if reading.has("trouble") or not all(map(_asks_only_for_it, reading.questions)):
        return False
    return any_is(thing.words, "wish") or all(map(_describes, after))


def is_only_order(act: Act) -> bool:
    """Whether the rest of the order's own clause is accounted for."""
    return _starts_as_order(act) and _ends_as_order(act)


def _starts_as_order(act: Act) -> bool:
    """A short word that we do not know, just before a Chinese order, may forbid it: 休想生成视频."""
    first = act.clause[0]
    strange = act.index > 0 and first.is_a("unknown") and not first.latin and len(first.text) <= 2
    return not strange or any_is(act.lead, "de", "output", "studio_talk")


def _ends_as_order(act: Act) -> bool:
    """Not as in "make a video is what I typed", "an ad if it's free" or 生成个视频等了半天."""
    tail = act.clause[act.thing.end :]
    frame = tail[: position(tail, "showing", "content_opener", "quoted")]
    if any_is(frame, "condition", "advice", "wording", "someday", "myself", "leaving") or _is_free(act):
        return False
    if act.verb.latin:
        # "Make a photo of my ID smaller"
        resizes = act.verb.is_a("causing") and any_is(frame[-1:], "comparative") and any_is(frame, "owner")
        return not resizes and not any_is(frame, "auxiliary", "their_own")
    following = [token for token in tail if not token.is_a("trailing")][:1]
    return not act.thing.words or all_are(following, "opens_content")


def _is_free(act: Act) -> bool:
    return any_is(act.thing.words[:3], "price")


def takes_back(clause: Tokens) -> bool:
    """The clause reports the order, puts it off, or wants something else first."""
    words = [token for token in clause if not token.is_a("idle", "past")]
    reports = any_is(words[-1:], "quoting") or any_is(clause, "wording") or _translates_it(words)
    withdraws = only_cancels(clause) or (any_is(clause, "hold") and all_are(clause, "holding_only"))
    # 换背景就不用了
    withdraws |= any_is(clause[-1:], "cancel") and any_is(clause, "replace", "doing")
    waits = any_is(clause, "someday", "myself", "advice", "leaving") or _is_conditional(clause)
    return reports or withdraws or waits


def _translates_it(words: Tokens) -> bool:
    return any_is(words[:1], "translating") and not any_is(words, "subtitle", "script", "soundtrack")


def only_judges(clause: Tokens) -> bool:
    """A remake or a change is what the clause is about: 换背景很难, "an exact remake is too dear"."""
    index = position(clause, "remake", "replace", "remove")
    if index is None:
        return False
    said = [token for token in clause[index + 1 :] if not token.is_a("idle")]
    if any_is(said, "trouble", "excuse") or (
        any_is(said[-2:], "verdict") and not any_is(said[-1:], "de", "target")
    ):
        return True
    told = any(token.latin and token.is_a("past") for token in preceding(clause, index, 4))
    return clause[index].is_a("remake") and (told or any_is(said[:1], "auxiliary"))


def only_cancels(clause: Tokens) -> bool:
    return any_is(clause, "cancel") and all_are(clause, "cancelling_only", "opener")


def _is_conditional(clause: Tokens) -> bool:
    return any_is(clause, "condition", "postponing") and any_is(clause, "speaker", "price")


def _asks_for_more(clause: Tokens) -> bool:
    """Before the order: another request to us, or the news that the order is only a sentence."""
    entreats = any_is(clause, "polite") and any_is(clause, "edit", "errand")
    return (entreats and not any_is(clause, "film_talk")) or any_is(clause, "wording")


def _asks_only_for_it(question: Tokens) -> bool:
    """As in "ok?" and "can you do that?"."""
    return all_are(question, "opener", "reference", "query", "tag", "vague") and not any_is(question, "wh")


def _describes(clause: Tokens) -> bool:
    if any_is(clause, "film_talk", "motive") or all_are(clause, "formal"):
        return True
    comments = any_is(clause[:2], "pointer") and any_is(clause[:3], "copula")
    return not comments and not any_is(clause, "aside")
