"""The verbs of a clause, each with its object and its mood."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from shotcaller.domain.routing.grammar.moods import NEAR, Lead, Mood, mood_of
from shotcaller.domain.routing.grammar.objects import Product, Thing, named, read_thing
from shotcaller.domain.routing.tokens import Token, Tokens, all_are, any_is, at, position, preceding


@dataclass(frozen=True, slots=True)
class Act:
    """The verb at `index` in its clause. `thing` is its object."""

    clause: Tokens
    index: int
    mood: Mood
    thing: Thing

    @property
    def verb(self) -> Token:
        return self.clause[self.index]

    @property
    def lead(self) -> Tokens:
        """The words just before the verb."""
        return preceding(self.clause, self.index, NEAR)

    @property
    def rest(self) -> Tokens:
        """The words just after the verb."""
        return self.clause[self.index + 1 : self.index + 1 + NEAR]

    @property
    def tail(self) -> Tokens:
        """The words just after the object."""
        return self.clause[self.thing.end : self.thing.end + NEAR]

    @property
    def makes(self) -> Product | None:
        return self.thing.product if self.verb.is_a("doing") else None

    @property
    def is_ours(self) -> bool:
        return self.makes not in (None, "other")


def read_acts(clause: Tokens) -> Iterator[Act]:
    """After an order to make something, the rest of the clause is its content until an "and" or the like."""
    lead, resume = Lead(), 0
    for index, token in enumerate(clause):
        joined = index == resume or at(clause, index - 1).is_a("and", "again", "filler", "negator", "not")
        if (not resume or (index >= resume and joined)) and _is_verb(clause, index):
            thing = _object(clause, index)
            act = Act(clause, index, mood_of(clause, index, thing, lead), thing)
            yield act
            if token.is_a("doing") and thing.product:
                resume = thing.end
                yield from _second_object(act)
        if index >= resume or token.is_a("errand"):
            lead.add(clause, index)


def _is_verb(clause: Tokens, index: int) -> bool:
    token, before, following = clause[index], at(clause, index - 1), at(clause, index + 1)
    if not token.is_a("verb") or token.is_a("wish") or following.is_a("de") or following.text == token.text:
        return False
    if token.latin and _is_noun(before, token, following):
        return False
    if token.is_a("want") and not token.is_a("make", "edit"):
        counted = following.is_a("indefinite", "number", "classifier", "several", "wish")
        counted |= following.is_a("script") or (following.is_a("definite") and _names_script(clause, index))
        counted |= before.is_a("bulk")
        return counted or (token.latin and following.is_a("manner", "plural") and not token.is_a("light"))
    return True


def _names_script(clause: Tokens, index: int) -> bool:
    """As in "give me the prompt". The video of "give me the video" exists already."""
    return at(clause, index + 2).is_a("script") and not clause[index].is_a("light")


def _is_noun(before: Token, token: Token, following: Token) -> bool:
    """Many English words are both: "a design", "shot 2", "this script"."""
    if before.is_a("indefinite", "definite", "owner", "de", "wish", "excess"):
        return True
    if token.is_a("target") and before.is_a("earlier", "other", "keeping"):
        return True
    if token.is_a("part") and following.is_a("number"):
        return not before.is_a("speaker")
    return token.is_a("output") and not following.is_a("determiner", "recipient", "pronoun", "number", "wish")


def _object(clause: Tokens, index: int) -> Thing:
    verb, ahead = clause[index], clause[index + 1 : index + NEAR]
    into = position(ahead, "into") if verb.is_a("make", "convert") else None
    if into is not None and (verb.is_a("convert") or any_is(ahead[:1], "reference", "owner")):
        return read_thing(clause, index + into + 2)
    if not verb.is_a("doing", "remake") or (verb.is_a("convert") and verb.latin):
        return Thing(None, (), index + 1)
    thing = read_thing(clause, index + 1)
    product = _implied(verb, thing, ahead)
    if product != thing.product:
        return replace(thing, product=product, firm=thing.firm or not thing.product or verb.is_a("animate"))
    return thing if product or not verb.is_a("make", "want", "write") else _fronted(clause, index) or thing


def _implied(verb: Token, thing: Thing, ahead: Tokens) -> Product | None:
    """Some verbs say what is made: one writes a script and draws an image."""
    if verb.is_a("animate"):
        return "video"
    if verb.is_a("write") and thing.product in ("video", "image"):
        return (
            "other" if any_is(thing.words, "programming") else "script" if thing.product == "video" else None
        )
    if verb.is_a("want") and any_is(thing.words[-1:], "loose_video") and not any_is(ahead, "wish"):
        return None
    if thing.product:
        return thing.product
    if verb.is_a("output") and (not verb.latin or verb.is_a("write")):
        return named(verb)
    drawn = verb.is_a("draw") and any_is(ahead[:2], "indefinite", "number", "classifier")
    counted = (
        verb.is_a("make", "want") and any_is(ahead[:2], "image_classifier") and not any_is(ahead, "output")
    )
    return "image" if drawn or counted else None


def _fronted(clause: Tokens, index: int) -> Thing | None:
    """A Chinese object may stand before its verb: 牙刷的视频来一个."""
    rest = clause[index + 1 : index + NEAR]
    if (
        clause[index].latin
        or not rest
        or not all_are(rest, "idle", "number", "classifier", "version", "query", "tag")
    ):
        return None
    before = [token for token in preceding(clause, index, NEAR) if not token.is_a("idle", "modal")]
    exists = any_is(before, "basis", "pointer", "earlier") and not clause[index].is_a("write")
    if exists or any_is(rest[-1:], "past") or not any_is(before[-1:], "output"):
        return None
    counted = [token for token in rest if token.is_a("number", "classifier", "version")]
    return Thing(named(before[-1]), (*counted, before[-1]), index + 1 + len(rest), firm=True)


def _second_object(act: Act) -> Iterator[Act]:
    """The video of "make a script and a video"."""
    if any_is(act.tail[:1], "and") and not any_is(act.tail[1:4], "verb") and not act.verb.is_a("write"):
        thing = read_thing(act.clause, act.thing.end + 1)
        if thing.product:
            yield replace(act, thing=thing)
