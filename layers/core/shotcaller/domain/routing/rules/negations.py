"""Messages that say not to make something, or not yet."""

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.revisions import asks_change
from shotcaller.domain.routing.rules.verbless import brief
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is


def holding_back(reading: Reading) -> Route | None:
    """Saying not to make something is a refusal, unless the message asks for something else instead."""
    if not _says_no(reading) or (reading.situation.videos and reading.has("script", "structure")):
        return None
    if _wants_script(reading):
        return routes.UNSURE if "script" in reading.declined else routes.SCRIPT
    if reading.has_work and asks_change(reading) and not reading.orders:
        return routes.revision("change")
    if _wants_instead(reading):
        return None
    if reading.situation.pending_plan and _may_cancel(reading):
        return routes.UNSURE
    if reading.has_draft and "script" in reading.declined:
        # "I don't want a voiceover"
        return routes.UNSURE
    if reading.orders:
        return routes.chat("negated") if reading.on_hold and not _ends_with_order(reading) else routes.UNSURE
    return routes.UNSURE if _names_another(reading) else routes.chat("negated")


def _may_cancel(reading: Reading) -> bool:
    """As in 不做这个视频了 and "no, don't go ahead", which mean the plan and do not say "not yet"."""
    pointed = reading.has("cancel", "pointer", "pronoun", "definite", "approval")
    answers = any(all_are(clause, "no") for clause in reading.clauses)
    return (pointed or answers) and not reading.has("hold", "nothing")


def _ends_with_order(reading: Reading) -> bool:
    """As in 视频先不做，画张封面: what is held back may be something else."""
    start = reading.orders[-1].clause[0].start
    since = [token for token in reading.tokens if token.start >= start]
    return not any_is(since, "negator", "not", "hold", "cancel", "postponing", "no")


def _wants_instead(reading: Reading) -> bool:
    another = not reading.on_hold and any(act.makes not in reading.declined for act in reading.orders)
    studied = reading.ordered("analyse", "extract", "edit", "remake") or reading.has("looking", "inspired")
    return another or bool(studied)


def _wants_script(reading: Reading) -> bool:
    ordered = any(act.makes == "script" for act in reading.orders)
    return ordered or reading.wants_only_script or (brief(reading) or routes.UNSURE).reason == "script"


def _says_no(reading: Reading) -> bool:
    negated = (act for act in reading.acts if act.mood == "negated")
    unwanted = any((act.is_ours and act.thing.firm) or act.verb.is_a("remake") for act in negated)
    return reading.on_hold or bool(reading.declined) or (unwanted and not reading.orders)


def _names_another(reading: Reading) -> bool:
    """Whether a clause that says no to nothing names something to make: 不要视频，要图片."""
    clauses = (one for one in reading.statements if not any_is(one, "negator", "not", "hearsay", "past"))
    return any(
        any_is(one, "script") or (_may_order(one) and not any_is(one, "hold", "postponing"))
        for one in clauses
    )


def _may_order(clause: Tokens) -> bool:
    """The "still" of "I'm still waiting" names nothing."""
    named = any(
        token.is_a("output", "make", "write", "draw") and not token.is_a("homonym") for token in clause
    )
    offered = any_is(clause, "instead", "only") or any_is(clause[:2], "indefinite")
    return named or (
        offered and any_is(clause, "unknown", "homonym") and not any_is(clause, "speaker", "copula")
    )
