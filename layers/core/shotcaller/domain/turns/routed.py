"""The rule tier's decision, with what only a conversation knows: its mode, its task, and our questions."""

from dataclasses import replace

from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.routing.decision import RemakeRoute, Route, Situation
from shotcaller.domain.routing.routes import UNSURE
from shotcaller.domain.turns.answering import is_bare_yes_or_no
from shotcaller.domain.turns.batching import as_batch
from shotcaller.domain.turns.heard import Heard
from shotcaller.domain.turns.questions import chosen_route
from shotcaller.domain.turns.readings import is_nod, mentions, read_brief, route
from shotcaller.domain.turns.screening import screened
from shotcaller.domain.turns.turn import Context, Turn

_CHAT = Route("reply", "chat", "new", False, 1.0, "mode")
_SCRIPT = Route("script", "prompt_only", "new", False, 1.0, "mode")
_WRITING = (None, "generate", "script", "batch", "video_edit")


def routed(turn: Turn, context: Context, heard: Heard, situation: Situation) -> Route:
    decided = route(heard.said, situation) if heard.said else replace(_SCRIPT, reason="pasted script")
    # A request and its answers may each be harmless alone.
    texts = (*(one.answer for one in turn.answers), heard.request) if turn.answers else ()
    if refused := next(
        (one for one in (decided, *(route(t, situation) for t in texts)) if one.refusal), None
    ):
        return refused
    if decided.task_type == "greeting" and not (turn.answers or turn.variants):
        return decided
    if turn.plain or (turn.mode == "conversation" and not turn.batch):
        return _CHAT
    if chosen := chosen_route(turn):
        decided = replace(chosen, targets=decided.targets)
    decided = _in_conversation(decided, turn, context, heard, situation)
    decided = as_batch(decided, turn, context, heard) or decided
    if decided.action in _WRITING and (refused := _screened(decided, turn, context, heard)):
        return refused
    if (
        turn.mode == "script"
        and not turn.batch
        and decided.action in (None, "generate", "batch", "video_edit")
    ):
        source: RemakeRoute | None = "script" if decided.action == "video_edit" else decided.remake_route
        return replace(_SCRIPT, task_mode=decided.task_mode or "new", remake_route=source)
    return decided


def _in_conversation(
    decided: Route, turn: Turn, context: Context, heard: Heard, situation: Situation
) -> Route:
    work = context.work
    if (context.just_asked or turn.answers) and is_bare_yes_or_no(decided, heard.said):
        return UNSURE
    if decided.task_mode == "confirm" and context.digressed and is_nod(heard.said):
        return replace(_CHAT, reason="plan_waiting")
    if decided.reason == "no_subject" and _may_know_subject(turn, context, heard):
        made = "image" if decided.task_type == "execution_image" else "video"
        return replace(decided, action="generate", allow_execution=True, reason=made)
    if work and work.remake and not turn.video_id and decided.reason in ("video_edit", "change", "unsure"):
        return _further_change(decided, heard.said, situation)
    decided = _new_order(decided, context, heard) or decided
    has_storyboard = heard.brought or (work and work.kind == "video")
    if decided.reason == "video" and heard.refers_back and has_storyboard:
        return replace(decided, task_mode="continue")
    return decided


def _may_know_subject(turn: Turn, context: Context, heard: Heard) -> bool:
    if turn.product.product_name or turn.additions or heard.stated.over(heard.standing) != Params():
        return True
    last_talk = () if context.focus.starts_over else context.history[-1:]
    return any(read_brief(one.user, ProductContext()).subject for one in last_talk)


def _new_order(decided: Route, context: Context, heard: Heard) -> Route | None:
    """A bare "make a 10s ad" goes on with the work in hand, unless that is of another thing or kind."""
    work, topic = context.work, context.focus.topic
    if (
        not (work and topic)
        or heard.brought
        or decided.reason not in ("parameters", "from_script", "confirm")
    ):
        return None
    alone = route(heard.said, Situation(images=1))
    if alone.reason not in ("video", "image"):
        return None
    other_kind = alone.reason != work.kind and decided.reason != "from_script"
    other_images = heard.uploads and topic.plan_run_id and not mentions(heard.said)
    return alone if other_kind or other_images or heard.other_product else None


def _further_change(decided: Route, said: str, situation: Situation) -> Route:
    """The script in hand is the source's, so a change to what it shows is one more edit of the source."""
    alone = route(said, replace(situation, has_script=False, pending_plan=False))
    edit = decided if decided.edits_source else alone
    if not edit.edits_source:
        return decided
    return replace(
        decided if decided.action else edit,
        task_mode="revise",
        remake_route=edit.remake_route,
        targets=edit.targets,
    )


def _screened(decided: Route, turn: Turn, context: Context, heard: Heard) -> Route | None:
    """The user's script in hand is read again before it is planned: it may have come in by an edit."""
    if heard.brought:
        return screened(turn.product, heard.brought.script)
    planning_own = (
        decided.allow_execution and decided.task_mode != "new" and context.work and context.work.own
    )
    return screened(turn.product, context.script if planning_own else None)
