"""A user's answer to a run's question."""

from dataclasses import replace

from shotcaller.domain.ledger.runs import Interrupt, Run
from shotcaller.domain.policy import policy
from shotcaller.domain.problems import Problem
from shotcaller.domain.turns.answering import in_full
from shotcaller.domain.turns.questions import with_answer
from shotcaller.domain.turns.turn import Turn
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch, stash
from shotcaller.services.records import owned, transact
from shotcaller.services.turn.lease import Opening, take_up


def resolve(
    deps: Deps, user_id: str, run_id: str, interrupt_id: str, option_id: str | None, text: str | None
) -> Opening:
    """Go on with the same run. Repeating an answer gives the turn that it led to."""

    def attempt() -> str:
        now, run = deps.now(), owned(deps, Run, run_id, user_id)
        interrupt = run.interrupt(interrupt_id)
        answer = text or next((option.label for option in interrupt.options if option.id == option_id), None)
        if answer is None:
            raise Problem("run.unknown_option")
        following = run.steps[run.step(interrupt.step_id).ordinal :]
        if following and interrupt.answer == answer:
            return following[0].id
        if interrupt.status != "open":
            raise Problem("run.answered")
        if run.policy.hash != policy().hash:
            raise Problem("run.other_policy")
        run, turn = answered(deps, run, interrupt, answer)
        run = run.with_new_step(
            "reply", "pending", now, attempt=0, input=stash(deps, user_id, turn), deadline=now
        )
        deps.ledger.commit(run.with_status("running", now))
        return run.steps[-1].id

    return take_up(deps, run_id, transact(attempt))


def answered(deps: Deps, run: Run, interrupt: Interrupt, answer: str) -> tuple[Run, Turn]:
    """The run with its question resolved, and the turn that raised it, now with the answer."""
    now, step = deps.now(), run.step(interrupt.step_id)
    asking = run.steps[step.ordinal - 2].input
    assert asking is not None
    turn = fetch(deps, Turn, asking)
    run = run.with_interrupt(replace(interrupt, status="resolved", answer=answer), now)
    run = run.with_step(replace(step, status="succeeded"), now)
    return run, with_answer(turn, interrupt, in_full(answer, interrupt))
