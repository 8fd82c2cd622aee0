"""The questions that code asks, and what their answers change.

A question's `about` is `intent`, `remake`, `source`, `change:{target}`, `input:{input}:{skill}`, or
`conflict:` and each option's skills.
"""

import re
from dataclasses import replace

from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.runs import Interrupt
from shotcaller.domain.prompts.entries import Input, Skill
from shotcaller.domain.prompts.selection import Selection, missing_inputs, question_for
from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Route, Situation, Target
from shotcaller.domain.routing.lexicon import fold
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.turns.readings import route
from shotcaller.domain.turns.turn import Answer, Turn
from shotcaller.domain.turns.written import Written

# The options of a card, by their ids.
_CARDS: dict[str, dict[str, Route]] = {
    "intent": {
        "video": routes.VIDEO,
        "image": routes.IMAGE,
        "script": routes.SCRIPT,
        "chat": routes.chat("option"),
    },
    "remake": {
        "original": routes.video_edit("original"),
        "flexible": routes.video_edit("flexible"),
        "script": routes.REMAKE_SCRIPT,
        "generate": routes.INSPIRED,
    },
}
_LIST_MARK = re.compile(r"[,;，；、\n]")


def option_card(about: str, language: Language) -> Written:
    """Asks which `intent` was meant, or which `remake`."""
    ids, prefix = tuple(_CARDS[about]), "remake_" if about == "remake" else ""
    options = tuple(say(f"question.{prefix}{name}", language) for name in ids)
    return Written(
        "clarify", say(f"question.{about}", language), options=options, option_ids=ids, about=about
    )


def option_picked(answer: Answer, language: Language) -> str | None:
    """The id of the card's option that the answer names, by its label or by that id."""
    card, said = option_card(answer.about, language), fold(answer.answer.strip())
    options = zip(card.option_ids, card.options, strict=True)
    return next((name for name, label in options if said in (name, fold(label))), None)


def about_change(target: Target, language: Language) -> Written:
    return Written("clarify", say(f"question.new_{target}", language), about=f"change:{target}")


def about_skills(selection: Selection, have: set[Input], language: Language) -> Written | None:
    if selection.conflict:
        groups: dict[str | None, list[Skill]] = {}
        for skill in selection.conflict:
            groups.setdefault(skill.video_type, []).append(skill)
        options = tuple(" + ".join(skill.name.of(language) for skill in group) for group in groups.values())
        ids = ",".join("+".join(skill.id for skill in group) for group in groups.values())
        question = say("question.conflict", language, skills=" / ".join(options))
        return Written("clarify", question, options=options, about=f"conflict:{ids}")
    for skill, needed in missing_inputs(selection.skills, have):
        without = (say("question.without_skill", language),)
        about = f"input:{needed}:{skill.id}"
        return Written("clarify", question_for(skill, needed, language), options=without, about=about)
    return None


def is_option(message: str, question: Interrupt) -> bool:
    return fold(message.strip()) in (fold(option.label) for option in question.options)


def chosen_route(turn: Turn) -> Route | None:
    """What the user said that they meant, when asked."""
    for answer in reversed(turn.answers):
        if answer.about in _CARDS:
            typed = route(answer.answer, Situation(images=1, videos=int(answer.about == "remake")))
            name = option_picked(answer, turn.language) or typed.remake_route or typed.reason
            chosen = _CARDS[answer.about].get(name)
            return chosen and replace(chosen, confidence=1.0)
    return None


def with_answer(turn: Turn, question: Interrupt, answer: str) -> Turn:
    """An answer that settles nothing changes nothing, so the question is asked again."""
    turn = replace(turn, answers=(*turn.answers, Answer(question.question, answer, question.about)))
    topic, _, detail = question.about.partition(":")
    if topic == "conflict":
        groups = [group.split("+") for group in detail.split(",")]
        said = [
            fold(answer.strip()) in fold(one.label) or fold(one.label) in fold(answer)
            for one in question.options
        ]
        if said.count(True) == 1:
            return _without(
                turn, [one for group, kept in zip(groups, said, strict=True) if not kept for one in group]
            )
    if topic == "input":
        needed, _, skill_id = detail.partition(":")
        return (
            _without(turn, [skill_id])
            if is_option(answer, question)
            else _supplied(turn, needed, answer.strip())
        )
    return turn


def _without(turn: Turn, skill_ids: list[str]) -> Turn:
    return replace(turn, skill_ids=tuple(one for one in turn.skill_ids if one not in skill_ids))


def _supplied(turn: Turn, needed: str, text: str) -> Turn:
    match needed:
        case "product":
            return replace(turn, product=replace(turn.product, product_name=text))
        case "audience":
            return replace(turn, product=replace(turn.product, audience=text))
        case "selling_points":
            points = tuple(filter(None, map(str.strip, _LIST_MARK.split(text))))
            return replace(turn, product=replace(turn.product, selling_points=points))
        case "spoken_script" if not parse_script(text).shots:
            lines = tuple(Line("", line.strip()) for line in text.splitlines() if line.strip())
            return replace(turn, script=render_script(Script((Shot(lines=lines),)), turn.language))
        case "script" | "spoken_script":
            return replace(turn, script=text)
    return turn
