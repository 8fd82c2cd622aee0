"""Questions about the price, about us or about anything else, which ask for no work."""

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.analysis import (
    about_us,
    asks_for_its_prompt,
    is_work,
    looks_inside,
    points_at_material,
    refers_to_material,
)
from shotcaller.domain.routing.tokens import Tokens, any_is

# A message of more clauses than this is a brief, whose questions and remarks are part of the film.
CONVERSATIONAL = 5


def price_question(reading: Reading) -> Route | None:
    """Asking what it would cost is not asking for it."""
    if not any(any_is(question, "price") for question in reading.questions) or reading.ordered("analyse"):
        return None
    if reading.has_in_hand and looks_inside(reading.tokens):
        return None
    if reading.orders and len(reading.clauses) > CONVERSATIONAL:
        return None
    mixed = reading.ordered("edit") or any(act.makes == "script" for act in reading.orders)
    return routes.UNSURE if mixed else routes.chat("question")


def question(reading: Reading) -> Route | None:
    if not reading.questions or reading.orders or (len(reading.statements) > 2 and reading.has("wish")):
        return None
    if reading.ordered("write", "make", "animate"):
        return None
    if asks_for_its_prompt(reading):
        return routes.SCRIPT
    if _may_be_request(reading):
        return None
    if not reading.has_in_hand:
        return routes.chat("question")
    if reading.ordered("edit", "remake", "extract") or any(act.verb.is_a("analyse") for act in reading.acts):
        return None
    return routes.chat("question") if _is_general(reading) else None


def _may_be_request(reading: Reading) -> bool:
    """As in "could I get three ads?" and "can you cancel it?". Asking what we can do is none."""
    in_general = any(act.is_ours and act.thing.words and act.thing.generic for act in reading.acts)
    if reading.has("price", "ability", "duration", "service") or (in_general and not reading.has_subject):
        return False
    if reading.situation.pending_plan and reading.has("approval", "cancel", "wish"):
        return True
    if reading.ordered("want") or (reading.names_new_output and reading.has("owner")):
        return True
    if any(any_is(one, "depicting", "commerce") for one in reading.statements) or _doubts_the_draft(reading):
        return True
    if any(token.is_a("wh") and not token.is_a("looking") for token in reading.tokens):
        return False
    goes_on = reading.has_work and reading.has("polite", "modal", "doing", "motion", "wish")
    wants = reading.has("entreating") and (reading.has_in_hand or reading.has("output"))
    goes_on |= bool(reading.situation.videos) and reading.has("edit")
    return goes_on or wants or reading.names_new_output or reading.has("trade")


def _doubts_the_draft(reading: Reading) -> bool:
    """As in "why is there no logo?" and "can it rhyme?"."""
    how_to = reading.has("wh") and not reading.has("not", "negator", "pronoun")
    return reading.has_draft and not how_to


def _is_general(reading: Reading) -> bool:
    """Whether a question is surely not about what is in hand, and no aside to a yes."""
    asks_us_to = reading.has("remake") or any(map(is_work, reading.acts))
    if any(map(points_at_material, reading.questions)) and not asks_us_to:
        return reading.has("service", "ability", "price") and not reading.has("inside")
    if reading.has("our_service"):
        return True
    return not _follows_up(reading) and not any(_may_want_work(reading, one) for one in reading.questions)


def _follows_up(reading: Reading) -> bool:
    named = any(points_at_material(one) or any_is(one, "looking") for one in reading.statements)
    remarked = named and not any(map(about_us, reading.questions))
    approves = reading.situation.pending_plan and reading.has("consent", "go") and not reading.has("query")
    return remarked or approves


def _may_want_work(reading: Reading, question: Tokens) -> bool:
    """A question about a shot may be a wish to have it judged, or changed."""
    if any_is(question, "part", "comparative", "target", "soundtrack") and not any_is(question, "edit"):
        return True
    how_to = any_is(question, "wh", "asking") and any_is(question, "doing", "edit", "errand", "speaker")
    return refers_to_material(reading, question) and not how_to
