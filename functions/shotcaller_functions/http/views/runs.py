from datetime import datetime

from pydantic import Field

from shotcaller.domain.ledger.runs import Run, RunKind, RunStatus, Step, StepKind, StepStatus
from shotcaller.domain.ledger.tasks import StoredFile
from shotcaller.domain.turns.result import TurnResult
from shotcaller.domain.turns.turn import Turn
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.plans import offer_of
from shotcaller_functions.http.views.base import FailureView, Omitted, View, link
from shotcaller_functions.http.views.plans import PlanView, plan_view
from shotcaller_functions.http.views.turns import InterruptView, TurnView, turn_view


class UsageView(View):
    model: str
    calls: int
    input_tokens: int
    output_tokens: int


class GivenView(View):
    """The files that a turn's message came with."""

    image_urls: list[str]
    video_id: Omitted[str]


class StepView(View):
    id: str
    key: str
    ordinal: int
    kind: StepKind
    title: str
    status: StepStatus
    attempt: int
    submission: str
    started_at: datetime
    finished_at: datetime | None
    error: Omitted[FailureView]
    usage: Omitted[UsageView]
    task_id: Omitted[str]
    task_ids: list[str]
    batch_id: Omitted[str]
    tool: Omitted[str]
    plan: Omitted[PlanView] = None
    given: Omitted[GivenView] = None
    result: Omitted[TurnView] = None


class ArtifactView(View):
    step_id: str
    content_type: str
    url: str


class PolicyView(View):
    version: str
    hash: str


class RunSummary(View):
    id: str
    agent_run_id: str = Field(validation_alias="id")
    conversation_id: str
    kind: RunKind
    status: RunStatus
    policy: PolicyView
    created_at: datetime
    updated_at: datetime
    last_event_seq: int
    steps: list[StepView]
    interrupts: list[InterruptView]


class RunView(RunSummary):
    artifacts: list[ArtifactView]


def run_view(deps: Deps, run: Run) -> RunView:
    """The whole run: also its plan, its turns' answers and its files."""
    artifacts = [
        ArtifactView(
            step_id=artifact.step_id,
            content_type=artifact.content_type,
            url=link(deps.files, StoredFile(artifact.key, artifact.content_type), f"{run.id}-{number}"),
        )
        for number, artifact in enumerate(run.artifacts, 1)
    ]
    steps = [_step_view(deps, run, step) for step in run.steps]
    return RunView.model_validate(
        dict(RunSummary.model_validate(run)) | {"steps": steps, "artifacts": artifacts}
    )


def _step_view(deps: Deps, run: Run, step: Step) -> StepView:
    view = StepView.model_validate(step)
    if step.plan_hash:
        view.plan = plan_view(offer_of(deps, run, step.id))
    if step.kind == "reply" and step.input:
        view.given = _given_view(deps, fetch(deps, Turn, step.input))
    if step.output:
        view.result = turn_view(fetch(deps, TurnResult, step.output))
    return view


def _given_view(deps: Deps, turn: Turn) -> GivenView:
    images = [link(deps.files, StoredFile(one.key, one.content_type), "image") for one in turn.references]
    return GivenView(image_urls=images, video_id=turn.video_id)
