"""Draft routing cases, for operators."""

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.encoding import digest
from shotcaller.services.harvest import DraftCase, harvest
from shotcaller_functions.http.injected import Api, Cursor, Limit, require_operator
from shotcaller_functions.http.views.base import Omitted, View

router = APIRouter(dependencies=[Depends(require_operator)])


class SituationView(View):
    images: int
    videos: int
    has_script: bool
    pending_plan: bool
    last_task: str | None


class VerdictView(View):
    action: str | None
    task_type: Omitted[str]
    task_mode: Omitted[str]


class TiersView(View):
    rules: VerdictView
    fast_model: Omitted[VerdictView]
    model: Omitted[VerdictView]


class CaseView(View):
    """`expect` is left empty: what the tiers said is in doubt, and is no label."""

    id: str
    message: str
    skills: list[str]
    context: SituationView
    why: list[str]
    tiers: TiersView
    expect: dict[str, object] = Field(default_factory=dict)


class CaseList(View):
    cases: list[CaseView]
    next_cursor: str | None


@router.get("/admin/harvest")
def list_cases(deps: Api, limit: Limit = 50, cursor: Cursor = None) -> CaseList:
    page = harvest(deps, limit, cursor)
    return CaseList(cases=list(map(_view, page.items)), next_cursor=page.next_cursor)


def _view(case: DraftCase) -> CaseView:
    return CaseView(
        id=f"draft-{digest(case.run_id)[:10]}",
        message=case.message,
        skills=list(case.skill_ids),
        context=SituationView.model_validate(case.routing.situation),
        why=list(case.lessons),
        tiers=TiersView.model_validate(case.routing),
    )
