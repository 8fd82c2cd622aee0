"""Lost orders, reconciling and pruning, for operators."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Path
from pydantic import Field, model_validator

from shotcaller.domain.ledger.searches import Finding, Search, search_id
from shotcaller.domain.ledger.tasks import SegmentStatus, Task
from shotcaller.domain.problems import Problem
from shotcaller.ports.ledger import Page
from shotcaller.ports.maintenance import Ruling
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing
from shotcaller.services.recovery.lost import lost_order
from shotcaller.services.recovery.searches import holding
from shotcaller_functions.http.bodies import Body
from shotcaller_functions.http.injected import Api, Cursor, Limit, UserId, require_operator
from shotcaller_functions.http.views.base import Omitted, View

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])

# Leaves room for one slow call within API Gateway's 29 seconds.
_PASS_SECONDS = 12
_PAGE = 100


class RulingBody(Body):
    provider_id: str | None = Field(None, pattern=r"^[!-~]{1,200}$")
    release: bool = Field(False, strict=True)
    note: str = Field("", max_length=500)

    @model_validator(mode="after")
    def _one_of_the_two(self) -> Self:
        if self.release == bool(self.provider_id):
            raise ValueError("give either providerId, or release: true")
        return self


class ResolutionView(View):
    by: str
    at: datetime
    provider_id: Omitted[str]
    operator: Omitted[str]
    note: str


class OrderView(View):
    """What to look for in the provider's console."""

    model: str
    seconds: int
    ratio: str
    resolution: str
    end_user: str


class LostView(View):
    task_id: str
    index: int
    user_id: str
    provider: str
    status: SegmentStatus
    credits: int
    since: datetime
    sent_at: Omitted[datetime]
    order: Omitted[OrderView]
    finding: Finding
    candidates: list[str]
    made_at: dict[str, datetime]
    resolutions: list[ResolutionView]


class LostList(View):
    segments: list[LostView]
    next_cursor: str | None


class ReconciledView(View):
    live_tasks: int
    started: int
    restarted: int
    recovered: int
    given_up: int
    arrived_late: int
    runs_closed: int
    uncertain: int
    oldest_uncertain_seconds: int
    postponed: int
    failures: int


class PrunedView(View):
    runs: int
    events: int
    failures: int
    more: bool


@router.get("/uncertain")
def list_uncertain(deps: Api, limit: Limit = 50, cursor: Cursor = None) -> LostList:
    return _list(deps, holding(deps, min(limit, _PAGE), cursor))


@router.get("/uncertain/resolved")
def list_resolved(deps: Api, limit: Limit = 50, cursor: Cursor = None) -> LostList:
    return _list(deps, deps.ledger.flagged(Search, min(limit, _PAGE), cursor))


@router.post("/uncertain/{task_id}/segments/{index}/resolve")
def resolve_uncertain(
    deps: Api, operator: UserId, task_id: str, index: Annotated[int, Path(ge=0)], body: RulingBody
) -> LostView:
    deps.maintenance.resolve(Ruling(task_id, index, operator, body.provider_id, body.note))
    return _view(deps, existing(deps, Search, search_id(task_id, index)), existing(deps, Task, task_id))


@router.post("/reconcile")
def reconcile_now(deps: Api) -> ReconciledView:
    return ReconciledView.model_validate(deps.maintenance.reconcile(_PASS_SECONDS, eager=True))


@router.post("/prune")
def prune_now(deps: Api) -> PrunedView:
    return PrunedView.model_validate(deps.maintenance.prune(_PASS_SECONDS))


def _list(deps: Deps, page: Page[Search]) -> LostList:
    tasks = ((search, deps.ledger.get(Task, search.task_id)) for search in page.items)
    return LostList(
        segments=[_view(deps, search, task) for search, task in tasks if task], next_cursor=page.next_cursor
    )


def _view(deps: Deps, search: Search, task: Task) -> LostView:
    segment = task.segments[search.index]
    try:
        order = OrderView.model_validate(lost_order(deps, task, search.index).order)
    except Problem:
        order = None
    return LostView(
        task_id=task.id,
        index=segment.index,
        user_id=task.owner,
        provider=task.provider,
        status=segment.status,
        credits=segment.credits,
        since=search.created_at,
        sent_at=segment.claim.made_at if segment.claim else None,
        order=order,
        finding=search.finding,
        candidates=list(dict.fromkeys((*search.leads, *search.candidates))),
        made_at=search.made_at,
        resolutions=list(map(ResolutionView.model_validate, segment.resolutions)),
    )
