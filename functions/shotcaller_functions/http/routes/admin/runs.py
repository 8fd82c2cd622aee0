"""Any user's run as a timeline with its costs, for operators. It has none of the user's words."""

from collections.abc import Iterable
from datetime import datetime

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.ledger.runs import Event, Run, RunStatus, Step, StepKind, StepStatus
from shotcaller.domain.ledger.tasks import Segment, SegmentStatus, Task
from shotcaller.services.records import existing, log_after
from shotcaller.services.sign_ins import account_of
from shotcaller_functions.http.injected import Api, Cursor, Limit, require_operator
from shotcaller_functions.http.views.base import FailureView, Omitted, View
from shotcaller_functions.http.views.runs import UsageView

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])

_EVENTS_AT_A_TIME = 1000


class CostView(View):
    held: int
    spent: int
    returned: int


class SegmentView(View):
    index: int
    status: SegmentStatus
    since: datetime
    credits: int
    provider_id: Omitted[str]
    error: Omitted[FailureView]


class AttemptView(View):
    task_id: str = Field(validation_alias="id")
    attempt: int
    status: str
    provider: str
    created_at: datetime
    segments: list[SegmentView]


class StepView(View):
    id: str
    kind: StepKind
    status: StepStatus
    started_at: datetime
    finished_at: datetime | None
    error: Omitted[FailureView]
    usage: Omitted[UsageView]
    credits: CostView | None = None
    tasks: list[AttemptView] = Field(default_factory=list)


class EventView(View):
    seq: int
    at: datetime
    type: str
    data: dict[str, object]


class RunLine(View):
    agent_run_id: str = Field(validation_alias="id")
    user_id: str = Field(validation_alias="owner")
    conversation_id: str
    status: RunStatus
    created_at: datetime
    last_event_seq: int


class Timeline(RunLine):
    credits: CostView
    input_tokens: int
    output_tokens: int
    steps: list[StepView]
    events: list[EventView]


class RunList(View):
    runs: list[RunLine]
    next_cursor: str | None


@router.get("/users/{user_id}/runs")
def list_runs(deps: Api, user_id: str, limit: Limit = 20, cursor: Cursor = None) -> RunList:
    page = deps.ledger.owned(Run, account_of(deps, user_id).id, limit, cursor)
    return RunList(runs=list(map(RunLine.model_validate, page.items)), next_cursor=page.next_cursor)


@router.get("/runs/{run_id}")
def read_timeline(deps: Api, run_id: str) -> Timeline:
    run = existing(deps, Run, run_id)
    tasks = {task_id: existing(deps, Task, task_id) for step in run.steps for task_id in step.task_ids}
    usages = [step.usage for step in run.steps if step.usage]
    return Timeline(
        **dict(RunLine.model_validate(run)),
        credits=_cost(tasks.values()),
        input_tokens=sum(usage.input_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        steps=[_step_view(step, [tasks[task_id] for task_id in step.task_ids]) for step in run.steps],
        events=list(map(EventView.model_validate, log_after(deps, Event, run.id, 0, _EVENTS_AT_A_TIME))),
    )


def _step_view(step: Step, tasks: list[Task]) -> StepView:
    view = StepView.model_validate(step)
    view.credits, view.tasks = _cost(tasks), list(map(AttemptView.model_validate, tasks))
    return view


def _cost(tasks: Iterable[Task]) -> CostView:
    segments: list[Segment] = [segment for task in tasks for segment in task.segments]
    held = sum(segment.credits for segment in segments if segment.open)
    spent = sum(segment.credits for segment in segments if segment.status == "delivered")
    return CostView(held=held, spent=spent, returned=sum(one.credits for one in segments) - held - spent)
