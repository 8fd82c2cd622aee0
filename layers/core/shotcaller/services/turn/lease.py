"""Who is writing a reply. A step's attempt number fences off whoever held it before."""

from dataclasses import dataclass, replace
from datetime import timedelta

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.health import ModelHealth
from shotcaller.domain.ledger.runs import Run, Step
from shotcaller.domain.problems import Problem
from shotcaller.domain.turns.intent import Intent
from shotcaller.domain.turns.result import TurnResult
from shotcaller.domain.turns.turn import Context, Turn
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import change_run, existing, transact
from shotcaller.services.turn.context import open_question, read_turn

LEASE = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class Lease:
    run_id: str
    conversation_id: str
    step_id: str
    attempt: int

    @staticmethod
    def on(run: Run, step: Step) -> "Lease":
        return Lease(run.id, run.conversation_id, step.id, step.attempt)

    def step_of(self, run: Run) -> Step:
        """Raises when the run was cancelled, or another request took the turn over."""
        step = run.step(self.step_id)
        if (step.status, step.attempt) != ("running", self.attempt):
            raise Problem("run.cancelled" if run.status == "cancelled" else "run.aborted")
        return step


@dataclass(frozen=True, slots=True)
class Ours:
    """This request writes the reply. It has no lease when the run could not be written.

    `health` is the reply model's, where it came with the turn's first read.
    """

    owner: str
    turn: Turn
    context: Context
    intent: Intent
    lease: Lease | None
    health: ModelHealth | None = None


@dataclass(frozen=True, slots=True)
class Theirs:
    """Another request is writing the reply."""

    lease: Lease


Opening = Ours | Theirs | TurnResult


def take_up(deps: Deps, run_id: str, step_id: str) -> Opening:
    """A finished turn is returned, a running one is waited for, an aborted one is run again."""

    def attempt() -> Opening:
        now, run = deps.now(), existing(deps, Run, run_id)
        step = run.step(step_id)
        if step.output:
            return fetch(deps, TurnResult, step.output)
        if run.finished:
            raise Problem("run.cancelled" if run.status == "cancelled" else "run.abandoned")
        if not step.lapsed(now):
            return Theirs(Lease.on(run, step))
        assert step.input is not None
        turn = fetch(deps, Turn, step.input)
        conversation = existing(deps, Conversation, run.conversation_id)
        context, intent = read_turn(deps, conversation, turn, open_question(deps, conversation))
        step = replace(step, status="running", attempt=step.attempt + 1, deadline=now + LEASE, error=None)
        deps.ledger.commit(run.with_step(step, now))
        return Ours(run.owner, turn, context, intent, Lease.on(run, step))

    return transact(attempt)


def renew(deps: Deps, lease: Lease) -> None:
    """Raises when the lease is lost. Writes only when it is half spent."""

    def renewed(run: Run) -> Run:
        now, step = deps.now(), lease.step_of(run)
        return (
            run.with_step(replace(step, deadline=now + LEASE), now) if step.lapsed(now + LEASE / 2) else run
        )

    change_run(deps, lease.run_id, renewed)


def give_up(deps: Deps, lease: Lease) -> None:
    """Leave the turn for whoever sends it again."""

    def released(run: Run) -> Run:
        now, error = deps.now(), Problem("run.aborted").worded(run.language)
        return run.with_step(replace(lease.step_of(run), status="pending", deadline=now, error=error), now)

    change_run(deps, lease.run_id, released)
