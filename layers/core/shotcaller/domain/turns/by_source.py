"""Answers about a source video that follow from its analysis."""

from dataclasses import replace
from typing import Literal

from shotcaller.domain.analysis.model import Analysis, as_script
from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.remakes.asked import Asked, read_asked
from shotcaller.domain.remakes.model import Change, Remake, SourceVideo
from shotcaller.domain.turns.intent import Intent
from shotcaller.domain.turns.questions import about_change, option_card, option_picked
from shotcaller.domain.turns.turn import Turn
from shotcaller.domain.turns.written import Written, refusal


def settled_by_source(turn: Turn, intent: Intent, source: SourceVideo, analysis: Analysis) -> Written | None:
    decided, language = intent.route, turn.language
    if decided.remake_route == "ask" or (decided.action is None and turn.video_id and not turn.answers):
        return option_card("remake", language)
    if decided.remake_route == "script":
        return _extracted(analysis, language)
    return _remake(turn, intent, source, analysis) if decided.edits_source else None


def measured(analysis: Analysis, language: Language) -> Written:
    """What can be said of a video without a model."""
    starts = ", ".join(f"{shot.start:.1f}" for shot in analysis.shots)
    facts = {"seconds": round(analysis.duration, 1), "count": len(analysis.shots), "starts": starts}
    return Written("reply", say("remake.measured", language, **facts))


def asked_of(turn: Turn, intent: Intent) -> Asked:
    answers = {one.about.removeprefix("change:"): one.answer for one in turn.answers}
    if turn.product.product_name:
        answers.setdefault("product", turn.product.product_name)
    # Those that an earlier change stands on are not this message's.
    fresh = len(turn.references) if _earlier(intent) else len(intent.references)
    images = range(len(intent.references) - fresh + 1, len(intent.references) + 1)
    # What is typed in answer to the option card was not routed with the request, so has no targets yet.
    typed = [
        one.answer for one in turn.answers if one.about == "remake" and not option_picked(one, turn.language)
    ]
    return read_asked(
        "\n".join((intent.request, *typed)), () if typed else intent.route.targets, images, answers
    )


def _extracted(analysis: Analysis, language: Language) -> Written:
    if analysis.transcription == "failed":
        return refusal(Problem("remake.not_transcribed"), language)
    reply = say("remake.extracted", language, count=len(analysis.shots))
    return Written("script", reply, (as_script(analysis, language),))


def _remake(turn: Turn, intent: Intent, source: SourceVideo, analysis: Analysis) -> Written:
    asked, earlier, language = asked_of(turn, intent), _earlier(intent), turn.language
    if asked.vague:
        return about_change(asked.vague[0], language)
    route: Literal["original", "flexible"] = (
        "flexible" if intent.route.remake_route == "flexible" else "original"
    )
    if earlier and asked.changes and route == "original":
        route = earlier.route
    outdated = {*asked.kept, *(change.target for change in asked.changes)} - {None}
    still = (
        [one for one in earlier.changes if one.target not in outdated and not one.auto_derived]
        if earlier
        else []
    )
    changes = _distinct([*still, *asked.changes])
    cited = {number for change in changes for number in change.images}
    if loose := tuple(
        number for number in range(1, len(intent.references) + 1) if number not in cited and not earlier
    ):
        changes += (Change("images", None, say("remake.use_images", language), loose),)
    script = (
        intent.script
        if intent.script and (earlier or intent.brought_script)
        else as_script(analysis, language)
    )
    reply = say(f"remake.{route}", language, seconds=round(source.seconds, 1))
    written = Written("video_edit", reply, (script,), remake=Remake(source, route, changes))
    if intent.route.allow_execution:
        return written
    listed = "\n".join(dict.fromkeys(f"- {change.description}" for change in changes))
    return replace(written, action="script", reply=say("remake.revised", language, changes=listed))


def _earlier(intent: Intent) -> Remake | None:
    """The remake that this message goes on with."""
    return intent.work.remake if intent.work and intent.follows_up else None


def _distinct(changes: list[Change]) -> tuple[Change, ...]:
    ids = [change.id for change in changes]
    return tuple(
        replace(one, id=f"{one.id}-{at + 1}") if one.id in ids[:at] else one for at, one in enumerate(changes)
    )
