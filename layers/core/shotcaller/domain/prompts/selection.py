"""The skills and the category that a turn uses, and how they steer it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from shotcaller.domain.language import Language, say
from shotcaller.domain.params import ProductContext
from shotcaller.domain.policy import Mode
from shotcaller.domain.prompts.detection import detect
from shotcaller.domain.prompts.entries import Category, EntryT, Input, Kind, Library, Skill, Words, find
from shotcaller.domain.prompts.variables import values_of
from shotcaller.domain.prompts.warnings import PromptWarning, warning
from shotcaller.domain.routing.decision import RemakeRoute, Workflow

NO_CATEGORY = "none"
CategorySource = Literal["chosen", "detected"]

_FACTS: dict[str, Input] = {
    "productName": "product",
    "sellingPoints": "selling_points",
    "audience": "audience",
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Where skills prefer different things, the one chosen first has its way."""

    skills: tuple[Skill, ...] = ()
    category: Category | None = None
    category_source: CategorySource | None = None
    warnings: tuple[PromptWarning, ...] = ()

    def mode_with(self, asked: Mode | None) -> Mode | None:
        """`story` wins a conflict; failing that, the mode asked for."""
        modes = [mode for mode in (asked, *(skill.preferred_mode for skill in self.skills)) if mode]
        return "story" if "story" in modes else next(iter(modes), None)

    @property
    def workflow(self) -> Workflow | None:
        return next((skill.preferred_workflow for skill in self.skills if skill.preferred_workflow), None)

    @property
    def remake_route(self) -> RemakeRoute | None:
        return next((skill.remake_route for skill in self.skills if skill.remake_route), None)

    @property
    def conflict(self) -> tuple[Skill, ...]:
        """The skills that have a video type, unless they agree on it."""
        typed = tuple(skill for skill in self.skills if skill.video_type)
        return typed if len({skill.video_type for skill in typed}) > 1 else ()


def select(
    library: Library,
    skill_ids: Iterable[str],
    category_id: str | None,
    product: ProductContext,
    subject: str,
) -> Selection:
    """Without a `category_id` the category is detected. `subject` is the product as the message names it.

    Names match in both languages, whatever the turn's is.
    """
    skills, warnings = _usable("skill", library.skills, skill_ids)
    source: CategorySource = "detected" if category_id is None else "chosen"
    if category_id is None:
        enabled = tuple(category for category in library.categories if category.enabled)
        found = (detect(enabled, name) for name in (product.category, product.product_name, subject))
        category = next(filter(None, found), None)
    else:
        chosen, refused = _usable("category", library.categories, {category_id} - {NO_CATEGORY})
        category, warnings = next(iter(chosen), None), warnings + refused
    if category:
        misfits = (skill for skill in skills if skill.applies_to and category.id not in skill.applies_to)
        warnings += [warning("other_category", skill, category.id) for skill in misfits]
    return Selection(tuple(skills), category, source if category else None, tuple(warnings))


def inputs_in(product: ProductContext) -> set[Input]:
    values = values_of(product, "en")
    return {given for variable, given in _FACTS.items() if values[variable]}


def missing_inputs(skills: Iterable[Skill], have: set[Input]) -> list[tuple[Skill, Input]]:
    return [(skill, needed) for skill in skills for needed in skill.required_inputs if needed not in have]


def question_for(skill: Skill, needed: Input, language: Language) -> str:
    return say(f"library.ask_{needed}", language, skill=skill.name.of(language))


def _usable(
    kind: Kind, entries: Sequence[EntryT], ids: Iterable[str]
) -> tuple[list[EntryT], list[PromptWarning]]:
    usable, warnings = [], []
    for entry_id in dict.fromkeys(ids):
        if (entry := find(entries, entry_id)) is None:
            warnings.append(PromptWarning("unknown", kind, entry_id, Words(entry_id)))
        elif entry.enabled:
            usable.append(entry)
        else:
            warnings.append(warning("disabled", entry))
    return usable, warnings
