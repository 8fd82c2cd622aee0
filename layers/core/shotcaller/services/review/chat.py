"""The way in from chat: a turn that asks for a review answers that one has begun."""

import asyncio

from shotcaller.domain.language import say
from shotcaller.domain.review import readings
from shotcaller.domain.review.briefing import asks_for_review, asks_only_for_timing, mentions
from shotcaller.domain.turns.events import Emit, recite
from shotcaller.domain.turns.written import Written
from shotcaller.ports.errors import Unavailable
from shotcaller.services.models.slots import ChatDeps
from shotcaller.services.review.reads import latest_runs, tasks_of
from shotcaller.services.turn.lease import Ours


async def handed_to_review(deps: ChatDeps, ours: Ours, emit: Emit) -> Written | None:
    """An order, a refusal and a plain question keep the way that routing gave them."""
    turn, decided, request = ours.turn, ours.intent.route, ours.intent.request
    if not ours.lease or turn.plain or turn.answers or turn.video_id or decided.refusal:
        return None
    if decided.action not in ("reply", "script", None) or decided.task_mode in ("confirm", "cancel"):
        return None
    has_script = bool(ours.intent.script or ours.context.script)
    if not (
        asks_for_review(request, has_script=has_script)
        # With a model, that is a revision. Without one, only a review has an answer.
        or (has_script and not deps.chat and asks_only_for_timing(request))
        or (
            mentions("asks_what_happened", request)
            and await asyncio.to_thread(_just_failed, deps, ours.owner, ours.lease.conversation_id)
        )
    ):
        return None
    written = Written("reply", turn.in_own_script(say("review.started", turn.language)), starts_review=True)
    recite(written, turn.language, emit)
    return written


def _just_failed(deps: ChatDeps, user_id: str, conversation_id: str) -> bool:
    """Whether the conversation's latest run did, or with none there, the user's."""
    try:
        runs = latest_runs(deps, user_id, conversation_id)
        return any(any(readings.failures(run, tasks_of(deps, run), "en")) for run in runs[:1])
    except Unavailable:
        return False
