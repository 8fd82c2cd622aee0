"""What a turn is, from its words and the conversation's state.

The first rule that speaks decides. A rule that meets its kind of message and cannot read it says `UNSURE`,
so that no later rule mistakes the message for its own.
"""

from shotcaller.domain.routing.decision import Route, Situation
from shotcaller.domain.routing.grammar.reading import Reading, read
from shotcaller.domain.routing.routes import UNSURE
from shotcaller.domain.routing.rules import (
    analysis,
    answers,
    continuing,
    image_edits,
    negations,
    orders,
    questions,
    refusals,
    remakes,
    revisions,
    small_talk,
    verbless,
)
from shotcaller.domain.routing.tokens import any_is
from shotcaller.domain.routing.wishes import read_params

_RULES = (
    refusals.refusal,
    answers.greeting,
    answers.starting_over,
    answers.cancelling,
    answers.approving,
    negations.holding_back,
    questions.price_question,
    remakes.with_source,
    analysis.analysis,
    revisions.parameters,
    continuing.more_of_the_same,
    continuing.from_script,
    remakes.without_source,
    orders.ordered,
    image_edits.image_edit,
    revisions.change,
    verbless.brief,
    questions.question,
    small_talk.small_talk,
)


def route(message: str, situation: Situation) -> Route:
    reading = read(message, situation)
    decided = next(filter(None, (rule(reading) for rule in _RULES)), UNSURE)
    if decided.allow_execution and (_vetoed(reading, decided) or _is_miscounted(message, reading, decided)):
        return UNSURE
    return decided


def _vetoed(reading: Reading, decided: Route) -> bool:
    """The last gate before spending, whichever rule allowed it."""
    product = "image" if decided.task_type == "execution_image" else "video"
    return reading.on_hold or product in reading.declined or _is_delicate(reading)


def _is_delicate(reading: Reading) -> bool:
    """It speaks of paying or of an account, or has a photo that may be of someone known."""
    acquaintance = reading.situation.images > 0 and any_is(reading.verbatim, "private_person")
    return acquaintance or any_is(reading.verbatim, "payment", "credits") or reading.has("account")


def _is_miscounted(message: str, reading: Reading, decided: Route) -> bool:
    """The grammar and the parameters must agree on how many videos there are."""
    count = read_params(message).count
    if decided.action == "batch":
        open_ended = reading.has("bulk", "several") and not reading.has("each")
        return count is None and not open_ended
    return decided.reason == "video" and (count or 1) > 1 and not reading.has("image")
