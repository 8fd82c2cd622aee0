"""From the rules' reading of a turn to its outcome: the model tiers, the writer, the checks and the price."""

import asyncio
from dataclasses import dataclass, replace

from shotcaller.domain.language import say
from shotcaller.domain.ledger.health import Source
from shotcaller.domain.ledger.runs import Routing, Verdict
from shotcaller.domain.prompts.warnings import PromptWarning
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.turns.by_model import model_route
from shotcaller.domain.turns.checks import checked
from shotcaller.domain.turns.events import Emit
from shotcaller.domain.turns.intent import Intent, understand
from shotcaller.domain.turns.outcome import Outcome, conclude
from shotcaller.domain.turns.turn import Turn
from shotcaller.domain.turns.written import Written
from shotcaller.services.models.calls import Calls
from shotcaller.services.models.health import resting_after, spare_models
from shotcaller.services.models.routing import fast_route
from shotcaller.services.review.chat import handed_to_review
from shotcaller.services.scripts.claims import claims_to_check
from shotcaller.services.turn.authoring import author
from shotcaller.services.turn.deps import TurnDeps
from shotcaller.services.turn.lease import Ours

_LAST_REPLY_CHARS = 300


@dataclass(frozen=True, slots=True)
class Decided:
    intent: Intent
    outcome: Outcome
    routing: Routing
    prompt_warnings: tuple[PromptWarning, ...]


async def decide(deps: TurnDeps, ours: Ours, emit: Emit) -> Decided:
    turn, rules, calls = ours.turn, ours.intent.route, Calls(deps, ours.health)
    if handed := await handed_to_review(deps, ours, emit):
        outcome = conclude(handed, turn, ours.intent, deps.catalogue)
        return Decided(ours.intent, outcome, Routing(ours.intent.situation, _verdict(rules)), ())
    asks_fast = rules.action is None and deps.chat is not None
    fast = await _fast(calls, ours) if asks_fast else None
    # A user who was asked once what they meant is not asked again: the full model reads their answer.
    if fast and not (fast.reason == "low_confidence" and turn.answers):
        ours = replace(ours, intent=understand(turn, ours.context, deps.catalogue, fast))

    written, prompt_warnings = await author(deps, calls, ours, emit)
    intent, claimed = ours.intent, written.claimed
    if intent.route.action is None and claimed:
        intent = understand(turn, ours.context, deps.catalogue, model_route(written, intent.situation))
    told = (
        *calls.warnings(turn.language),
        *written.warnings,
        *(one.worded(turn.language) for one in prompt_warnings),
    )
    written = replace(written, usage=calls.usage, route_degraded=asks_fast and fast is None, warnings=told)
    outcome = await asyncio.to_thread(_priced, deps, written, turn, intent)
    routing = Routing(
        intent.situation,
        _verdict(rules),
        _verdict(fast) if fast else None,
        Verdict(claimed.action) if claimed else None,
    )
    return Decided(intent, outcome, routing, prompt_warnings)


async def _fast(calls: Calls, ours: Ours) -> Route | None:
    history = ours.intent.memory.history
    earlier = history[-1].assistant[-_LAST_REPLY_CHARS:] if history else ""
    request = ours.intent.request
    answers = (one.answer for one in ours.turn.answers if one.about in ("", "intent"))
    message = "\n".join((request, *(answer for answer in answers if answer not in request.splitlines())))
    return await fast_route(calls, message, ours.intent.situation, earlier)


def _priced(deps: TurnDeps, written: Written, turn: Turn, intent: Intent) -> Outcome:
    if written.scripts:
        written = checked(written, intent, claims_to_check(deps), turn.language)
    outcome = conclude(written, turn, intent, deps.catalogue)
    source = Source(outcome.plan.model, outcome.plan.provider) if outcome.plan else None
    mishap = resting_after(deps, source) if source else None
    if mishap is None:
        return outcome
    # A model that the user named is never swapped.
    for spare in spare_models(deps) if outcome.kind == "video" and not intent.stated.model else ():
        other = conclude(
            written, turn, replace(intent, params=replace(intent.params, model=spare)), deps.catalogue
        )
        if other.plan:
            return _warned(
                other, say("models.planned_on_fallback", turn.language, model=source, fallback=spare)
            )
    return _warned(outcome, say("models.failing", turn.language, model=source, cause=mishap.message))


def _warned(outcome: Outcome, warning: str) -> Outcome:
    return replace(outcome, written=replace(outcome.written, warnings=(*outcome.written.warnings, warning)))


def _verdict(decided: Route) -> Verdict:
    return Verdict(decided.action, decided.task_type, decided.task_mode, decided.reason)
