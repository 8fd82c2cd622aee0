"""Answers that need no model."""

from dataclasses import replace
from typing import cast

from shotcaller.domain.draft.notes import with_note
from shotcaller.domain.language import Language, say
from shotcaller.domain.planning import check_params
from shotcaller.domain.plans import MAX_ITEMS
from shotcaller.domain.problems import Problem
from shotcaller.domain.routing.follow_ups import adds_direction
from shotcaller.domain.turns.intent import Intent
from shotcaller.domain.turns.questions import about_skills, option_card
from shotcaller.domain.turns.readings import mentions
from shotcaller.domain.turns.turn import Context, Turn
from shotcaller.domain.turns.written import Written, refusal

# Every answer is kept in its run, which must fit one ledger item.
_MOST_ANSWERS = 7
_PHRASES = {"start_over": "turn.started_over", "plan_waiting": "turn.plan_waiting"}


def settled_by_rule(turn: Turn, intent: Intent, context: Context, provider: str) -> Written | None:
    """The whole answer, where a model could add nothing to it."""
    decided, language = intent.route, turn.language
    if decided.refusal:
        return refusal(Problem(f"turn.{decided.refusal}"), language)
    if phrase := _stock_phrase(intent, context):
        return Written("reply", say(phrase, language))
    if len(turn.answers) > _MOST_ANSWERS:
        return Written("reply", say("turn.too_many_questions", language))
    if decided.action == "generate" and intent.kind != intent.model.kind:
        return refusal(Problem("provider.no_images", provider=provider), language)
    if question := _not_found(turn, intent, context) or _question(turn, intent):
        return question
    if intent.several and intent.several.count > MAX_ITEMS:
        return refusal(Problem("batch.too_many", count=intent.several.count, most=MAX_ITEMS), language)
    if decided.action in ("generate", "batch"):
        try:
            each = replace(intent.params, count=None) if intent.several else intent.params
            check_params(intent.model, each, len(intent.references))
        except Problem as problem:
            return objection(problem, language)
    return unchanged(turn, intent) if intent.as_written else None


def unchanged(turn: Turn, intent: Intent) -> Written | None:
    """The script in hand. Whatever else the request says joins its notes, so that it is not lost."""
    script, language, decided = intent.script, turn.language, intent.route
    if script is None or decided.action is None:
        return None
    warnings: tuple[str, ...] = ()
    if decided.reason not in ("parameters", "undo") and adds_direction(intent.request):
        script = with_note(script, say("script.request", language, text=intent.brief.request))
        warnings = (say("turn.added_to_notes", language),)
    degraded = intent.work is not None and intent.work.degraded
    reply = say("turn.undone" if decided.reason == "undo" else "turn.as_written", language)
    remake = intent.work.remake if intent.work and intent.kind == "video" else None
    action = "video_edit" if remake and decided.action == "generate" else decided.action
    return Written(action, reply, (script,), remake=remake, degraded=degraded, warnings=warnings)


def objection(problem: Problem, language: Language) -> Written:
    """A question where the problem has choices, else a plain refusal."""
    choices = tuple(cast(list[str], problem.facts.get("choices", [])))
    return Written("clarify" if choices else "reply", problem.worded(language).message, options=choices)


def _not_found(turn: Turn, intent: Intent, context: Context) -> Written | None:
    """Where the message counts to an image or a script that is not there, no other stands in for it."""
    decided, focus = intent.route, context.focus
    action = "generate" if decided.reason == "no_subject" else decided.action
    if action not in ("generate", "script", "video_edit", None) or intent.video_id:
        return None
    counted = {one.what: one.ordinal for one in mentions(intent.heard.said) if one.ordinal not in (None, -1)}
    # Without a task, "the first poster" may be one that is still to be drawn.
    animates = action == "generate" and intent.kind == "video" and not intent.brought_script
    image = focus.picture.ordinal if focus.picture else counted.get("image") if animates else None
    if image and image != -1 and not (context.pictures or turn.references):
        return Written("reply", say("turn.no_such_image", turn.language, number=abs(image)))
    if action != "generate" or intent.brought_script:
        return None
    number = abs(focus.choice or counted.get("script") or 0)
    scripts = sum(topic.revision > 0 for topic in context.topics)
    missing = context.no_such_choice if focus.choice else number > scripts
    return Written("reply", say("turn.no_such_script", turn.language, number=number)) if missing else None


def _question(turn: Turn, intent: Intent) -> Written | None:
    decided, language = intent.route, turn.language
    if decided.reason == "low_confidence":
        return option_card("intent", language)
    if decided.reason == "no_subject":
        return Written("clarify", say("turn.what_subject", language))
    if decided.reason == "no_source" or (decided.action == "video_edit" and not intent.video_id):
        return Written("clarify", say("question.source", language), about="source")
    if decided.action not in ("generate", "script", "video_edit", None):
        return None
    if intent.as_written or intent.follows_up:
        return None
    return about_skills(intent.selection, intent.inputs(turn.product), language)


def _stock_phrase(intent: Intent, context: Context) -> str | None:
    decided = intent.route
    if decided.task_type == "greeting":
        return "turn.greeting"
    if decided.task_mode == "confirm" or decided.reason == "nothing_pending":
        return "turn.confirm" if intent.pending else "turn.nothing_to_confirm"
    if decided.task_mode == "cancel":
        return "turn.cancelled" if intent.pending or context.asking else "turn.nothing_to_cancel"
    if decided.reason == "undo" and not intent.as_written:
        return "revision.nothing_to_undo"
    return _PHRASES.get(decided.reason)
