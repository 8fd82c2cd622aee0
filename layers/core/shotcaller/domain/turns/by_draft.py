"""The draft planner's answer, where no model gives one."""

from dataclasses import replace

from shotcaller.domain.analysis.model import Analysis
from shotcaller.domain.chinese import in_traditional
from shotcaller.domain.draft.beats import Beat
from shotcaller.domain.draft.still import draft_image_prompt
from shotcaller.domain.draft.storyboard import draft_script
from shotcaller.domain.language import say
from shotcaller.domain.params import Params
from shotcaller.domain.planning import MAX_SECONDS
from shotcaller.domain.prompts.limits import SKILLS_PER_SIDE
from shotcaller.domain.routing.follow_ups import asks_rewrite
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.turns.by_rule import unchanged
from shotcaller.domain.turns.by_source import measured
from shotcaller.domain.turns.intent import Intent
from shotcaller.domain.turns.turn import Turn
from shotcaller.domain.turns.written import Written

_USUAL_SECONDS = 15


def drafted(turn: Turn, intent: Intent, source: Analysis | None) -> Written:
    """It keeps the turn's kind, and writes only what was clearly asked for."""
    action, language = intent.route.action, turn.language
    if action == "clarify":
        return Written("clarify", say("turn.what_subject", language))
    if action not in ("generate", "script"):
        analysis = intent.route.task_type == "analysis_only"
        if analysis and source:
            return measured(source, language)
        return Written("reply", say("turn.cannot_analyse" if analysis else "turn.only_drafts", language))
    other_kind = intent.work is not None and intent.work.kind != intent.kind
    if intent.script and (intent.follows_up or intent.brought_script) and not other_kind:
        return _instead_of_rewriting(turn, intent)
    if not intent.brief.subject and not intent.references:
        return Written("clarify", say("turn.what_subject", language))
    written = _image(turn, intent) if intent.kind == "image" else drafted_video(turn, intent, source)
    return replace(
        written,
        action=action,
        scripts=tuple(in_users_characters(one, turn, intent) for one in written.scripts),
    )


def _instead_of_rewriting(turn: Turn, intent: Intent) -> Written:
    """A user's script, for which only skills were to be applied, is still good as it is."""
    if intent.brought_script and intent.selection.skills and not asks_rewrite(intent.request):
        written = unchanged(turn, intent)
        if written and intent.route.task_mode != "revise":
            return replace(written, warnings=(*written.warnings, say("turn.skills_unused", turn.language)))
    return Written("reply", say("turn.cannot_revise", turn.language))


def _image(turn: Turn, intent: Intent) -> Written:
    prompt = draft_image_prompt(
        intent.brief,
        language=turn.language,
        images=len(intent.references),
        skills=intent.selection.skills[:SKILLS_PER_SIDE],
        category=intent.selection.category,
    )
    return Written("script", say("turn.drafted_image", turn.language), (Script(notes=prompt),))


def drafted_video(turn: Turn, intent: Intent, source: Analysis | None, hook: Beat | None = None) -> Written:
    asked, language = intent.params.seconds, turn.language
    usual = max(round(source.duration), intent.model.min_seconds) if source else _USUAL_SECONDS
    seconds = min(max(round(asked or usual), 1), MAX_SECONDS)
    script = draft_script(
        intent.brief,
        seconds=seconds,
        language=language,
        images=len(intent.references),
        skills=intent.selection.skills[:SKILLS_PER_SIDE],
        category=intent.selection.category,
        hook=hook,
    )
    reply = say("turn.drafted", language, seconds=seconds)
    warnings = () if asked == seconds else (say("turn.length_chosen", language, seconds=seconds),)
    return Written("script", reply, (script,), params=Params(seconds=seconds), warnings=warnings)


def in_users_characters(script: Script, turn: Turn, intent: Intent) -> Script:
    """Traditional, if the user writes those. Their own words stay as they wrote them."""
    if not turn.traditional:
        return script
    brief = intent.brief
    own = (brief.request, brief.subject, brief.slogan, brief.setting, *brief.points)
    return parse_script(in_traditional(render_script(script, "zh"), own))
