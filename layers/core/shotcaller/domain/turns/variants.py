"""One script of a batch: what its writer is told, the draft planner's, and whether it is like another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shotcaller.domain.analysis.model import Analysis
from shotcaller.domain.draft.angles import Angle, angle_of, direction_note
from shotcaller.domain.draft.notes import request_in, with_note
from shotcaller.domain.language import Language
from shotcaller.domain.params import Params
from shotcaller.domain.scripts.likeness import bag, likeness
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.scope import shots_named
from shotcaller.domain.turns.batching import Several
from shotcaller.domain.turns.by_draft import drafted_video, in_users_characters
from shotcaller.domain.turns.intent import Intent
from shotcaller.domain.turns.readings import read_brief
from shotcaller.domain.turns.turn import Turn

_SAME_OPENING = 0.9
_OPENING_CHARS = 300
_ANGLES = 20


@dataclass(frozen=True, slots=True)
class Job:
    """The script at `place` is to be written. `intent` is for that one video."""

    turn: Turn
    intent: Intent
    several: Several
    place: int

    @property
    def held(self) -> Variant | None:
        return self.several.held[self.place] if self.several.held else None

    @property
    def description(self) -> str:
        return self.several.each[self.place] if self.several.each else ""

    def angle(self, further: int = 0) -> Angle:
        number = len(self.several.earlier) + self.place + further
        return angle_of(self.intent.brief, number, self.turn.language)

    def facts(self, avoid: Sequence[Script]) -> dict[str, object]:
        """A rewrite keeps its own angle."""
        facts: dict[str, object] = {"number": self.place + 1, "of": self.several.count}
        if not (self.held or self.description):
            angle = self.angle()
            facts |= {
                "hook": angle.hook
                and angle.hook.action.format(subject="the subject", where="in the setting"),
                "sellingPoint": next(iter(angle.brief.points), None) if angle.brief.is_ad else None,
                "setting": angle.brief.setting,
            }
        facts |= {"description": self.description, "avoid": [opening(one)[:_OPENING_CHARS] for one in avoid]}
        return {name: value for name, value in facts.items() if value}

    def named(self, script: Script, name: str) -> Variant:
        """A rewritten script keeps its name and its id."""
        if self.held:
            return Variant(script, self.held.name, self.held.id)
        return Variant(script, self.description or name)


def job_of(turn: Turn, intent: Intent, several: Several, place: int) -> Job:
    script = several.held[place].script if several.held else intent.script
    # A draft's notes say what it was written from, which "three more" and "livelier" do not.
    asked = request_in(script, turn.language) if script and intent.follows_up else ""
    usual = Params(seconds=script.seconds if script and not several.held else None)
    one = replace(
        intent,
        route=replace(intent.route, action="generate", task_mode="revise" if several.held else "new"),
        brief=read_brief(asked, turn.product) if asked else intent.brief,
        params=replace(intent.params.over(usual), count=None),
        script=script,
        shots=shots_named(intent.heard.said, len(script.shots)) if script and several.held else None,
    )
    return Job(turn, one, several, place)


def opening(script: Script) -> str:
    first = script.shots[0] if script.shots else None
    return " ".join((first.visual, *(line.text for line in first.lines))) if first else script.notes


def is_like(script: Script, others: Sequence[Script]) -> bool:
    return any(likeness(bag(opening(script)), bag(opening(other))) >= _SAME_OPENING for other in others)


def drafted_variant(
    job: Job, others: Sequence[Script], source: Analysis | None
) -> tuple[Variant, str | None]:
    """The variant, and the phrase of any warning. It opens unlike the `others`, if an angle is left."""
    held, language = job.held, job.turn.language
    asked = job.turn.message if held else job.description
    if held and not request_in(held.script, language):
        return replace(held, script=_directed(held.script, asked, language), doubts=()), "batch.only_noted"
    params = job.intent.params.over(Params(seconds=held.script.seconds if held else None))
    for further in range(_ANGLES):
        angle = job.angle(further)
        intent = replace(job.intent, brief=angle.brief, params=params)
        script = in_users_characters(
            drafted_video(job.turn, intent, source, angle.hook).scripts[0], job.turn, intent
        )
        if script.shots[0].title not in {one.shots[0].title for one in others if one.shots}:
            break
    name = job.turn.in_own_script(angle.name)
    variant = job.named(_directed(script, asked, language), name)
    return (replace(variant, name=name), "batch.redrafted") if held else (variant, None)


def kept_variant(turn: Turn, several: Several, place: int) -> Variant:
    """Whatever else the request says joins its notes, so that it is not lost."""
    held = several.held[place]
    return replace(held, script=_directed(held.script, several.request, turn.language))


def _directed(script: Script, direction: str, language: Language) -> Script:
    return with_note(script, direction_note(direction, language)) if direction else script
