"""A run: its steps, questions and files. Every change to it is also an event."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from shotcaller.domain.encoding import digest
from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.records import LogItem, Owned, Payload
from shotcaller.domain.problems import Failure, Problem
from shotcaller.domain.routing.decision import Action, Situation, TaskMode, TaskType

RunStatus = Literal["running", "waiting_input", "succeeded", "failed", "cancelled"]
StepStatus = Literal["pending", "running", "waiting_input", "succeeded", "failed", "cancelled", "skipped"]
StepKind = Literal[
    "reply", "clarify", "generate", "batch", "brief", "research", "model", "tool", "proposal", "retrospective"
]
RunKind = Literal["turn", "review"]
Lesson = Literal["abstained", "disagreed", "cancelled"]

TERMINAL = frozenset({"succeeded", "failed", "cancelled", "skipped"})


class IllegalChange(Exception):
    """A bug: code tried a change that the ledger's rules forbid."""


@dataclass(frozen=True, kw_only=True)
class Event(LogItem):
    stored_as = "run"

    type: str
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ModelUsage:
    model: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, kw_only=True)
class Step:
    """`deadline` ends a reply's lease, or a waiting plan's validity. Attempt n is `task_ids[n - 1]`.

    A `batch` step ends when it is confirmed, and a `generate` step then follows for each of its items.
    """

    id: str
    key: str
    ordinal: int
    kind: StepKind
    title: str
    status: StepStatus
    started_at: datetime
    finished_at: datetime | None = None
    attempt: int = 1
    submission: Literal["idle", "claimed", "submitted"] = "idle"
    deadline: datetime | None = None
    input: Payload | None = None
    output: Payload | None = None
    error: Failure | None = None
    usage: ModelUsage | None = None
    plan_hash: str | None = None
    task_ids: tuple[str, ...] = ()
    batch_id: str | None = None
    tool: str | None = None

    @property
    def task_id(self) -> str | None:
        return self.task_ids[-1] if self.task_ids else None

    @property
    def can_be_retried(self) -> bool:
        return bool(self.task_ids) and self.status in ("failed", "cancelled")

    @property
    def attempt_to_confirm(self) -> int:
        return self.attempt + self.can_be_retried

    def lapsed(self, now: datetime) -> bool:
        return self.deadline is not None and self.deadline <= now


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Interrupt:
    """`about` names what one of our own questions settles. It is empty for a model's."""

    id: str
    step_id: str
    question: str
    options: tuple[Option, ...]
    status: Literal["open", "resolved", "dismissed"] = "open"
    answer: str | None = None
    about: str = ""


@dataclass(frozen=True, kw_only=True)
class Artifact:
    step_id: str
    key: str
    content_type: str


@dataclass(frozen=True, slots=True)
class PolicyStamp:
    version: str
    hash: str


@dataclass(frozen=True, slots=True)
class Verdict:
    action: Action | None
    task_type: TaskType | None = None
    task_mode: TaskMode | None = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Routing:
    """What each tier made of a run's message. A tier that was not asked, or failed, has no verdict."""

    situation: Situation
    rules: Verdict
    fast_model: Verdict | None = None
    model: Verdict | None = None


@dataclass(frozen=True, kw_only=True)
class Run(Owned):
    """Its events up to `pruned_seq` are no longer served, and those up to `dropped_seq` are deleted."""

    stored_as = "run"

    conversation_id: str
    language: Language
    policy: PolicyStamp
    request_digest: str
    updated_at: datetime
    status: RunStatus = "running"
    steps: tuple[Step, ...] = ()
    interrupts: tuple[Interrupt, ...] = ()
    artifacts: tuple[Artifact, ...] = ()
    last_event_seq: int = 0
    routing: Routing | None = None
    pruned_seq: int = 0
    dropped_seq: int = 0
    kind: RunKind = "turn"

    @property
    def due_at(self) -> datetime | None:
        """Since when it has been finished, while it has events to prune."""
        return self.updated_at if self.finished and self.dropped_seq < self.last_event_seq else None

    @property
    def finished(self) -> bool:
        return self.status in TERMINAL

    @property
    def unfinished(self) -> bool:
        """A run with a task is watched through that task, and a review's through the review."""
        return self.kind == "turn" and self.status == "running" and self.steps[-1].task_id is None

    @property
    def flagged(self) -> bool:
        return bool(self.lessons)

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        """The signs that its message was misread, or could have been."""
        if self.routing is None:
            return ()
        verdicts = (self.routing.rules, self.routing.fast_model, self.routing.model)
        signs: dict[Lesson, bool] = {
            "abstained": self.routing.rules.action is None,
            "disagreed": len({verdict.action for verdict in verdicts if verdict and verdict.action}) > 1,
            "cancelled": any(step.plan_hash and step.status == "cancelled" for step in self.steps),
        }
        return tuple(lesson for lesson, seen in signs.items() if seen)

    def id_for(self, kind: str, *parts: object) -> str:
        """Always the same, but not for a later run that has this one's id, as one can after an erasure."""
        return f"{kind}_{digest(self.id, self.created_at.isoformat(), *parts)[:24]}"

    def step(self, step_id: str) -> Step:
        for step in self.steps:
            if step.id == step_id:
                return step
        raise Problem("request.not_found", what="step")

    def interrupt(self, interrupt_id: str) -> Interrupt:
        for interrupt in self.interrupts:
            if interrupt.id == interrupt_id:
                return interrupt
        raise Problem("request.not_found", what="interrupt")

    def noted(self, event_type: str, now: datetime, /, **data: object) -> "Run":
        event = Event(seq=self.last_event_seq + 1, at=now, type=event_type, data=data)
        return replace(self, last_event_seq=event.seq, updated_at=now, unsaved=(*self.unsaved, event))

    def with_status(self, status: RunStatus, now: datetime) -> "Run":
        if status == self.status:
            return self
        if self.finished:
            raise IllegalChange(f"run {self.id} is {self.status} for good")
        return replace(self, status=status).noted("run.updated", now, status=status)

    def with_new_step(self, kind: StepKind, status: StepStatus, now: datetime, **fields: Any) -> "Run":
        ordinal = len(self.steps) + 1
        step = Step(
            id=f"step_{ordinal}",
            key=f"{kind}:{1 + sum(step.kind == kind for step in self.steps)}",
            ordinal=ordinal,
            kind=kind,
            title=fields.pop("title", None) or say(f"run.{kind}_step", self.language),
            status=status,
            started_at=now,
            finished_at=now if status in TERMINAL else None,
            **fields,
        )
        run = replace(self, steps=(*self.steps, step))
        return run.noted("step.created", now, stepId=step.id, kind=kind, **_public(step))

    def with_step(self, step: Step, now: datetime) -> "Run":
        """Replace a step. Only `revived` takes one out of a terminal status."""
        old = self.step(step.id)
        if old.status in TERMINAL and step.status != old.status:
            raise IllegalChange(f"step {old.id} of run {self.id} is {old.status} for good")
        if step.status in TERMINAL and step.finished_at is None:
            step = replace(step, finished_at=now)
        return self._swapped(step, now)

    def revived(self, step_id: str, now: datetime) -> "Run":
        """Open a failed or cancelled generation, and this run, for the next attempt."""
        old = self.step(step_id)
        if not old.can_be_retried:
            raise IllegalChange(f"step {old.id} of run {self.id} has no attempt to follow")
        step = replace(
            old, status="pending", attempt=old.attempt + 1, submission="idle", error=None, finished_at=None
        )
        return replace(self, status="running").noted("run.revived", now, status="running")._swapped(step, now)

    def with_interrupt(self, interrupt: Interrupt, now: datetime) -> "Run":
        if any(old.id == interrupt.id and old.status != "open" for old in self.interrupts):
            raise IllegalChange(f"interrupt {interrupt.id} of run {self.id} is closed for good")
        others = tuple(old for old in self.interrupts if old.id != interrupt.id)
        run = replace(self, interrupts=(*others, interrupt))
        return run.noted("interrupt.updated", now, interruptId=interrupt.id, status=interrupt.status)

    def with_artifact(self, artifact: Artifact, now: datetime) -> "Run":
        if artifact in self.artifacts:
            return self
        run = replace(self, artifacts=(*self.artifacts, artifact))
        return run.noted("artifact.created", now, stepId=artifact.step_id, contentType=artifact.content_type)

    def _swapped(self, step: Step, now: datetime) -> "Run":
        before = _public(self.step(step.id))
        changed = {name: value for name, value in _public(step).items() if before.get(name) != value}
        run = replace(self, steps=tuple(step if old.id == step.id else old for old in self.steps))
        return run.noted("step.updated", now, stepId=step.id, **changed) if changed else run


def _public(step: Step) -> dict[str, object]:
    fields = {
        "status": step.status,
        "attempt": step.attempt,
        "submission": step.submission,
        "planHash": step.plan_hash,
        "taskId": step.task_id,
        "batchId": step.batch_id,
        "tool": step.tool,
        "errorCode": step.error and step.error.code,
    }
    return {name: value for name, value in fields.items() if value is not None}
