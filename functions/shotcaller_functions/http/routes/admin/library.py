"""An operator's routes for skills and category packs."""

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.language import Language, say
from shotcaller.domain.prompts.editing import entry_of
from shotcaller.domain.prompts.entries import Category, Library, Skill, Words
from shotcaller.domain.prompts.limits import MOST_ENTRIES
from shotcaller.services import library
from shotcaller_functions.http.bodies import Body, Id
from shotcaller_functions.http.injected import Api, Cursor, Limit, require_operator
from shotcaller_functions.http.language import Accepted
from shotcaller_functions.http.library_bodies import CategoryChanges, NewCategory, NewSkill, SkillChanges
from shotcaller_functions.http.paging import paged
from shotcaller_functions.http.views.admin_library import FullCategory, FullSkill, full_view
from shotcaller_functions.http.views.base import View

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])


class OrderBody(Body):
    ids: list[Id] = Field(max_length=max(MOST_ENTRIES.values()))


class FullSkills(View):
    skills: list[FullSkill]
    schema_version: int
    next_cursor: str | None


class FullCategories(View):
    categories: list[FullCategory]
    schema_version: int
    next_cursor: str | None


class SavedSkill(View):
    skill: FullSkill
    stripped: int


class SavedCategory(View):
    category: FullCategory
    stripped: int


class Order(View):
    ids: list[str]


class Deleted(View):
    deleted: str


@router.get("/skills")
def list_full_skills(deps: Api, language: Accepted, limit: Limit = 1000, cursor: Cursor = None) -> FullSkills:
    stored = library.current(deps)
    skills, after = paged(stored.skills, limit, cursor)
    views = [full_view(FullSkill, stored, skill, language) for skill in skills]
    return FullSkills(skills=views, schema_version=stored.schema_version, next_cursor=after)


@router.post("/skills")
def add_skill(deps: Api, language: Accepted, body: NewSkill) -> SavedSkill:
    blank = Skill(id=body.id, name=Words(), group=Words(), prompt_template=Words())
    own = {"en": say("library.own_group", "en"), "zh": say("library.own_group", "zh")}
    return _saved_skill(*library.add(deps, blank, {"group": own, **body.given()}), body.id, language)


@router.patch("/skills/{skill_id}")
def edit_skill(deps: Api, language: Accepted, skill_id: str, body: SkillChanges) -> SavedSkill:
    return _saved_skill(*library.edit(deps, "skill", skill_id, body.given()), skill_id, language)


@router.post("/skills/reorder")
def reorder_skills(deps: Api, body: OrderBody) -> Order:
    return Order(ids=[skill.id for skill in library.reorder(deps, "skill", body.ids).skills])


@router.delete("/skills/{skill_id}")
def delete_skill(deps: Api, skill_id: str) -> Deleted:
    library.remove(deps, "skill", skill_id)
    return Deleted(deleted=skill_id)


@router.get("/categories")
def list_full_categories(
    deps: Api, language: Accepted, limit: Limit = 1000, cursor: Cursor = None
) -> FullCategories:
    stored = library.current(deps)
    categories, after = paged(stored.categories, limit, cursor)
    views = [full_view(FullCategory, stored, category, language) for category in categories]
    return FullCategories(categories=views, schema_version=stored.schema_version, next_cursor=after)


@router.post("/categories")
def add_category(deps: Api, language: Accepted, body: NewCategory) -> SavedCategory:
    blank = Category(id=body.id, name=Words())
    return _saved_category(*library.add(deps, blank, body.given()), body.id, language)


@router.patch("/categories/{category_id}")
def edit_category(deps: Api, language: Accepted, category_id: str, body: CategoryChanges) -> SavedCategory:
    return _saved_category(*library.edit(deps, "category", category_id, body.given()), category_id, language)


@router.post("/categories/reorder")
def reorder_categories(deps: Api, body: OrderBody) -> Order:
    return Order(ids=[category.id for category in library.reorder(deps, "category", body.ids).categories])


@router.delete("/categories/{category_id}")
def delete_category(deps: Api, category_id: str) -> Deleted:
    library.remove(deps, "category", category_id)
    return Deleted(deleted=category_id)


def _saved_skill(saved: Library, stripped: int, skill_id: str, language: Language) -> SavedSkill:
    skill = entry_of(saved, "skill", skill_id)
    return SavedSkill(skill=full_view(FullSkill, saved, skill, language), stripped=stripped)


def _saved_category(saved: Library, stripped: int, category_id: str, language: Language) -> SavedCategory:
    category = entry_of(saved, "category", category_id)
    return SavedCategory(category=full_view(FullCategory, saved, category, language), stripped=stripped)
