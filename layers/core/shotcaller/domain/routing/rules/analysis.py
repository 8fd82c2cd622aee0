"""Requests to look at what is in hand: an upload, a source video or the script."""

from itertools import pairwise

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Tokens, any_is, at, preceding


def analysis(reading: Reading) -> Route | None:
    pointed = points_at_material(reading.tokens)
    if not (reading.has_in_hand or pointed) or reading.has("programming"):
        return None
    studying = next(iter(reading.ordered("analyse")), None)
    if reading.orders:
        # Analysis beats execution, but not the writing that follows from it.
        first = reading.orders[0]
        leads = studying is not None and studying.verb.start < first.verb.start
        return routes.ANALYSIS if leads and first.makes != "script" else None
    if reading.ordered("edit", "write", "make"):
        revises = reading.has_draft and reading.ordered("edit") and not reading.situation.videos
        return routes.UNSURE if studying and not revises else None
    if studying:
        return routes.ANALYSIS if pointed or not any_is(studying.tail[:4], "elsewhere") else None
    if not _wonders_about_material(reading) or asks_for_its_prompt(reading):
        return None
    return routes.ANALYSIS if reading.has_in_hand else routes.UNSURE


def _wonders_about_material(reading: Reading) -> bool:
    if not reading.questions:
        looks = any(
            any_is(one, "looking") and not any_is(one, "hearsay", "verdict", "not") for one in reading.clauses
        )
        return (
            looks and refers_to_material(reading, reading.tokens) and not reading.has("comparative", "excess")
        )
    # "Can you change its background?" asks about us, and "what changes?" about the video.
    if reading.has("remake", "condition") or any(
        act.mood == "asked" and is_work(act) for act in reading.acts
    ):
        return False
    if reading.has("entreating") or (reading.names_new_output and not reading.has("wh")):
        # "Can I get this without the watermark?", "could this be a video?"
        return False
    if any(map(_proposes, reading.questions)):
        return False
    refers = any(refers_to_material(reading, question) for question in reading.questions)
    return refers and not any(map(about_us, reading.questions))


def _proposes(question: Tokens) -> bool:
    """As in "could the setting be a farm?", but not "can you read the label?"."""
    modal = question[0].is_a("modal") and not question[0].is_a("looking")
    return modal and at(question, 1).is_a("someone", "definite")


def asks_for_its_prompt(reading: Reading) -> bool:
    """As in "what prompt would make this image?"."""
    return any(
        any_is(one, "script") and any_is(one, "image") and any_is(one, "wh") and any_is(one, "pointer")
        for one in reading.questions
    )


def is_work(act: Act) -> bool:
    done = act.verb.is_a("third_person", "gerund", "past") or any_is(act.rest[:1], "past")
    return act.verb.is_a("doing", "edit", "dress", "errand") and not done


def about_us(question: Tokens) -> bool:
    personal = any_is(question, "hearer", "speaker") and not any_is(question, "looking")
    return personal or any_is(question, "our_service", "chatter") or _is_elsewhere(question)


def _is_elsewhere(question: Tokens) -> bool:
    """Anything may be asked about if it is "in this video"."""
    inside = any(one.text == "in" and two.is_a("pointer", "definite") for one, two in pairwise(question))
    return any_is(question, "elsewhere") and not (inside and points_at_material(question))


def points_at_material(tokens: Tokens) -> bool:
    return any(
        token.is_a("output")
        and any_is(preceding(tokens, index, 3), "pointer", "owner", "definite")
        and not at(tokens, index + 1).is_a("elsewhere")
        for index, token in enumerate(tokens)
    )


def looks_inside(tokens: Tokens) -> bool:
    """As in 视频里."""
    return any(one.is_a("output") and two.is_a("inside") for one, two in pairwise(tokens))


def refers_to_material(reading: Reading, tokens: Tokens) -> bool:
    if points_at_material(tokens) or looks_inside(tokens):
        return True
    uploaded = bool(reading.situation.images or reading.situation.videos)
    its_part = any_is(tokens, "definite") and any_is(
        tokens, "target", "part", "soundtrack", "structure", "appearing", "ordinal"
    )
    pointed = uploaded and (its_part or any_is(tokens, "pointer", "pronoun", "someone", "looking"))
    return pointed or (reading.has_draft and any_is(tokens, "part", "script"))
