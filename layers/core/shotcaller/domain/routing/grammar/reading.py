"""A message, read: its clauses, its verbs, and what it does and does not ask."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from shotcaller.domain.routing.decision import Situation
from shotcaller.domain.routing.grammar import clauses
from shotcaller.domain.routing.grammar.acts import Act, read_acts
from shotcaller.domain.routing.grammar.objects import named
from shotcaller.domain.routing.lexicon import fold, tidy, unquoted
from shotcaller.domain.routing.tokens import EDGE, Tokens, all_are, any_is, position, preceding, tokenise
from shotcaller.domain.routing.vocabulary import policy
from shotcaller.domain.routing.wishes import find_wishes

_WORK = ("prompt_only", "execution_image", "execution_video", "workflow_followup")
# How many tokens may stand between "a" and its noun.
_MODIFIERS = 6
_NOTHING_IN_HAND = Situation()


@dataclass(frozen=True)
class Reading:
    """Quotations give no orders, so `tokens` has them blank. `verbatim` has all, in the policy's words."""

    tokens: Tokens
    verbatim: Tokens
    clauses: tuple[Tokens, ...]
    acts: tuple[Act, ...]
    situation: Situation

    def has(self, *names: str) -> bool:
        return not self._classes.isdisjoint(names)

    def only(self, *names: str) -> bool:
        return all_are(self.tokens, *names)

    def ordered(self, *verbs: str) -> list[Act]:
        return [act for act in self.acts if act.mood == "order" and act.verb.is_a(*verbs)]

    @cached_property
    def _classes(self) -> frozenset[str]:
        return frozenset[str]().union(*(token.classes for token in self.tokens))

    @property
    def has_draft(self) -> bool:
        return self.situation.has_script or self.situation.pending_plan

    @property
    def has_work(self) -> bool:
        """Whether there is a script or a result that a change could be meant for."""
        return self.has_draft or self.situation.last_task in _WORK

    @property
    def has_in_hand(self) -> bool:
        return bool(self.situation.images or self.situation.videos or self.has_work)

    @property
    def has_material(self) -> bool:
        """Whether something in hand says what a new video or image is to be of."""
        held = self.situation
        return bool(held.images or held.videos or held.workflow or self.has_draft)

    @cached_property
    def wants_only_script(self) -> bool:
        return not self.has_draft and any(
            any_is(clause, "script")
            and any_is(clause, "only", "first")
            and not any_is(clause, "negator", "edit")
            for clause in self.statements
        )

    @cached_property
    def orders(self) -> list[Act]:
        """The clear orders to make something that we make."""
        return [act for act in self.ordered("doing") if act.thing.firm and act.is_ours]

    @cached_property
    def questions(self) -> list[Tokens]:
        """The clauses that ask about something, and not politely for it."""
        moods: dict[int, str] = {}
        for act in self.acts:
            moods.setdefault(id(act.clause), act.mood)
        return [clause for clause in self.clauses if _is_question(clause, moods.get(id(clause)))]

    @cached_property
    def statements(self) -> list[Tokens]:
        asked = set(map(id, self.questions))
        return [clause for clause in self.clauses if id(clause) not in asked]

    @cached_property
    def has_subject(self) -> bool:
        """Whether it says anything at all beyond the form of a request."""
        return any(not token.is_a("formal") or token.is_a("portrait") for token in self.tokens)

    @cached_property
    def names_new_output(self) -> bool:
        """Whether it speaks of "a video", "three posters" or 一条广告, with or without a verb."""
        return any(
            token.is_a("video", "image")
            and not token.is_a("overlay")
            and _is_introduced(preceding(clause, index, _MODIFIERS))
            for clause in self.clauses
            for index, token in enumerate(clause)
        )

    @cached_property
    def on_hold(self) -> bool:
        """Whether it says to make nothing at all for now."""
        retracted = len(self.clauses) > 1 and _says_only(self.clauses[-1], "cancel", "postponing", "no")
        return retracted or any(map(_forbids_making, self.acts)) or any(map(_holds, self.clauses))

    @cached_property
    def declined(self) -> set[str]:
        """What it says not to make: "don't make a video", "no images"."""
        negated = (act for act in self.acts if act.mood == "negated" and not _sets_manner(act))
        products = {act.makes for act in negated if act.makes and all_are(act.thing.words, "formal")}
        return {*products, *filter(None, map(_unwanted, self.clauses))}


def read(message: str, situation: Situation = _NOTHING_IN_HAND) -> Reading:
    return Reading(*_parse(message), situation)


@lru_cache(maxsize=8)
def _parse(message: str) -> tuple[Tokens, Tokens, tuple[Tokens, ...], tuple[Act, ...]]:
    """A turn reads its message several times. All of this is immutable, and depends on the words alone."""
    folded = fold(tidy(message))
    text = unquoted(folded)
    tokens = tokenise(text, [wish for wish in find_wishes(text) if wish.param != "count"])
    parts = tuple(map(tuple, clauses.split(tokens)))
    acts = tuple(act for clause in parts for act in read_acts(clause))
    return tuple(tokens), tuple(tokenise(folded, known=policy())), parts, acts


def _is_question(clause: Tokens, first_mood: str | None) -> bool:
    if first_mood in ("asked", "order"):
        return first_mood == "asked"
    opening = next((token for token in clause if not token.is_a("opener")), clause[0])
    if opening.is_a("wh", "asking", "auxiliary") or any(
        not t.latin and t.is_a("wh", "asking") for t in clause
    ):
        return True
    # 能再短一点吗 is a request.
    wishes = first_mood == "unclear" or any_is(clause, "comparative", "wish", "fronting")
    entreats = wishes and any_is(clause, "modal", "polite") and not any_is(clause, "price")
    return any_is(clause, "query") and not entreats


def _is_introduced(lead: Tokens) -> bool:
    if any_is(lead[-2:], "indefinite"):
        return True
    counted = any_is(lead, "indefinite", "number", "several", "classifier")
    return counted and not any_is(lead, "pointer", "rank", "earlier") and not any_is(lead[-2:], "definite")


def _says_only(clause: Tokens, *names: str) -> bool:
    return any_is(clause, *names) and all_are(clause, "opener", "reference", *names)


def _forbids_making(act: Act) -> bool:
    if act.mood != "negated" or not act.verb.is_a("make") or act.thing.product == "other":
        return False
    if any_is(act.tail, "nothing", "postponing") and all_are(act.thing.words, "formal"):
        return True
    return act.thing.product is None and all_are(act.tail, "idle", "reference", "nothing")


def _holds(clause: Tokens) -> bool:
    return any_is(clause, "hold") and all_are(clause, "holding_only")


def _sets_manner(act: Act) -> bool:
    """A short one is wanted in "don't make a long ad"."""
    return any_is(act.thing.words[:-1], "manner", "wish") or not act.thing.firm


def _unwanted(clause: Tokens) -> str | None:
    index = position(clause, "negator", "not")
    if index is None or not all_are(clause[index + 1 :], "declining_only"):
        return None
    noun = next((token for token in clause[index:] if token.is_a("output")), EDGE)
    return named(noun) if noun.is_a("video", "image") and not noun.is_a("overlay") else None
