"""Messages that only answer: a greeting, "start over", a yes or a no."""

from itertools import pairwise

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.surroundings import only_cancels
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Token, any_is


def greeting(reading: Reading) -> Route | None:
    """Thanks end a conversation, also after an "ok". After "looks good" they may approve a plan."""
    if not reading.has("greeting") or not reading.only("greeting_only"):
        return None
    approves = any(token.is_a("assent") and " " in token.text for token in reading.tokens)
    return routes.UNSURE if approves and reading.situation.pending_plan else routes.GREETING


def starting_over(reading: Reading) -> Route | None:
    if reading.has("start_over") and reading.only("opener", "reference", "cancel"):
        return routes.chat("start_over")
    undoes = reading.has("undo") and reading.only("undoing_only") and not reading.has("no")
    return routes.revision("undo") if undoes and reading.has_draft else None


def cancelling(reading: Reading) -> Route | None:
    if reading.has("query", "yet") or _keeps_going(reading):
        return None
    if not reading.only("cancelling_only"):
        return routes.CANCEL if reading.situation.pending_plan and _cancels_with_reason(reading) else None
    if reading.has("cancel") and (reading.has_work or not reading.has("make", "output")):
        return routes.CANCEL
    if reading.has("no") and reading.only("no", "idle", "greeting"):
        return routes.CANCEL if reading.situation.pending_plan else routes.chat("nothing_pending")
    return None


def _cancels_with_reason(reading: Reading) -> bool:
    """A clause that only cancels, and others that ask for nothing in the plan's place."""
    reasons = [clause for clause in reading.clauses if not only_cancels(clause)]
    if len(reasons) == len(reading.clauses) or not reading.has("outright"):
        return False
    asks = reading.questions or reading.has("wants_otherwise") or reading.ordered("verb")
    return not asks and all(
        any_is(one, "speaker", "hearsay", "past", "price", "not", "someday") for one in reasons
    )


def _keeps_going(reading: Reading) -> bool:
    """As in "don't cancel" and "cancel that and generate it", but not 取消生成."""
    if any(
        one.is_a("negator") and not one.is_a("cancel") and two.is_a("cancel")
        for one, two in pairwise(reading.tokens)
    ):
        return True
    return bool(reading.orders) or any(not any_is(act.lead[-1:], "cancel") for act in reading.ordered("make"))


def approving(reading: Reading) -> Route | None:
    if reading.questions or not reading.has("approval", "praise") or not reading.only("approving_only"):
        return None
    situation = reading.situation
    if situation.pending_plan:
        return routes.CONFIRM if _is_firm(reading) else routes.UNSURE
    if reading.has("go") and situation.has_script and situation.workflow == "script_to_video":
        return routes.FROM_SCRIPT if _is_firm(reading) else routes.UNSURE
    # "Do this one for me too" may ask for a remake.
    if (
        reading.has("go")
        and situation.videos
        and (situation.remake_route or situation.workflow or reading.has("one"))
    ):
        return None
    return routes.chat("nothing_pending" if reading.has("approval") else "remark")


def _is_firm(reading: Reading) -> bool:
    """Praise alone spends nothing, and nor does a "maybe"."""
    if reading.has("hedging") or _trails_off(reading):
        return False
    if any(_means_otherwise(reading, before, token) for before, token in pairwise(reading.tokens)):
        return False
    approves = any(token.is_a("approval") and not token.is_a("copula") for token in reading.tokens)
    return approves or reading.only("consent", "idle")


def _means_otherwise(reading: Reading, before: Token, token: Token) -> bool:
    """A word of approval may concede (好是好), report (开始了), or be said of someone (我可以)."""
    concedes = before.is_a("assent") and token.text == "是"
    reports = before.is_a("go") and token.is_a("past") and not reading.has("modal")
    reports |= before.is_a("speaker", "copula") and token.text.endswith("ed")
    of_someone = before.is_a("speaker", "hearer") and token.is_a("go" if token.latin else "assent")
    return concedes or reports or of_someone or (before.is_a("hearer") and token.is_a("consent"))


def _trails_off(reading: Reading) -> bool:
    """As in "ok...", "okay so", "sure it is", "send it to me" and 开始之前."""
    tokens = reading.tokens
    last = next(token for token in reversed(tokens) if not token.is_a("mark") or token.is_a("approval"))
    if last.is_a("speaker", "hearer", "recipient"):
        return not reading.has("greeting") and not (last.is_a("recipient") and reading.has("assent"))
    dots = tokens[-1].text == "…" or [token.text for token in tokens[-2:]] == [".", "."]
    return (
        dots
        or last.is_a("and", "earlier", "auxiliary")
        or (last.is_a("preposition") and not last.is_a("reference"))
    )
