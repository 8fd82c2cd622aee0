"""Writing a turn's outcome to its run and its conversation, in one transaction."""

from dataclasses import replace
from datetime import datetime

from shotcaller.domain.ledger import endings
from shotcaller.domain.ledger.confirmation import PLAN_LIFETIME
from shotcaller.domain.ledger.conversations import Conversation, Work
from shotcaller.domain.ledger.preferences import Preferences
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.ledger.runs import Interrupt, Option, Run
from shotcaller.domain.problems import Problem
from shotcaller.domain.turns.heard import sent_with
from shotcaller.domain.turns.outcome import Outcome
from shotcaller.domain.turns.remembered import with_task
from shotcaller.domain.turns.result import Offer, TurnResult, result_of
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import save_plan, stash
from shotcaller.services.preferences import preferences_of
from shotcaller.services.records import existing, transact
from shotcaller.services.review.opening import opened
from shotcaller.services.turn.deciding import Decided
from shotcaller.services.turn.lease import Lease, Ours


def close_turn(deps: Deps, ours: Ours, lease: Lease, decided: Decided) -> TurnResult:
    ours, outcome = replace(ours, intent=decided.intent), decided.outcome
    written = outcome.written

    def attempt() -> TurnResult:
        now, run = deps.now(), existing(deps, Run, lease.run_id)
        step = lease.step_of(run)
        before = existing(deps, Conversation, run.conversation_id)
        if outcome.plan:
            save_plan(deps, run.owner, run.id, outcome.plan)

        step = replace(
            step, status="failed" if written.error else "succeeded", error=written.error, deadline=None
        )
        run = replace(run, routing=run.routing or decided.routing)
        run = run.with_step(replace(step, usage=written.usage), now)
        result = replace(result_of(outcome, ours.turn, ours.intent), run_id=run.id, conversation_id=before.id)
        run, result = _followed(run, result, outcome, now)

        work = _work(deps, run.owner, ours, outcome)
        conversation = _told(before, run.id, ours, result, revised=work is not None, now=now)
        conversation, topic_id = with_task(conversation, run.id, ours.turn, ours.intent, outcome, work, now)
        result = replace(result, understanding=replace(result.understanding, topic_id=topic_id))
        review = opened(deps, conversation, ours.intent.request) if written.starts_review else None
        result = replace(result, review_run_id=review.run.id if review else None)
        run = run.with_step(replace(run.step(step.id), output=stash(deps, run.owner, result)), now)
        withdrawn = _withdrawn(deps, before, ours, revised=work is not None)
        begun = (review.review, review.run) if review else ()
        deps.ledger.commit(run, conversation, *begun, *withdrawn, *_learnt(deps, run.owner, ours, outcome))
        return result

    return transact(attempt)


def _told(
    before: Conversation, run_id: str, ours: Ours, result: TurnResult, *, revised: bool, now: datetime
) -> Conversation:
    """With the exchange, and what now waits for the user."""
    decided, starts_over = ours.intent.route, ours.context.focus.starts_over
    greeted = decided.task_type == "greeting"
    # A user may ask something back before they answer.
    aside = greeted or (decided.reason in ("question", "analysis") and not starts_over)
    forbidden = result.refusal is not None and result.refusal.error_class in ("safety", "permission")
    of_plan = result.offer or result.confirm or decided.reason == "plan_waiting"
    return replace(
        before,
        language=ours.turn.language,
        traditional=ours.turn.traditional,
        fresh_from=before.turns + 1 if starts_over else before.fresh_from,
        plan_run_id=run_id if result.offer else None if revised or starts_over else before.plan_run_id,
        question_run_id=run_id if result.clarification else before.question_run_id if aside else None,
        sent=sent_with(ours.turn) if revised else before.sent,
        digressed=before.digressed if greeted else not of_plan,
    ).with_exchange(run_id, ours.turn.last_said, result.reply, result.action, now, refused=forbidden)


def _learnt(deps: Deps, owner: str, ours: Ours, outcome: Outcome) -> list[Preferences]:
    stated = ours.intent.stated
    new_video = outcome.plan and outcome.kind == "video" and not outcome.written.remake
    if not new_video or (stated.ratio is None and stated.audio is None):
        return []
    before = preferences_of(deps, owner)
    return [after] if (after := before.after(stated)) != before else []


def _followed(run: Run, result: TurnResult, outcome: Outcome, now: datetime) -> tuple[Run, TurnResult]:
    if outcome.next_step is None:
        return run.with_status("failed" if outcome.written.error else "succeeded", now), result
    plan_hash, deadline = (outcome.plan.hash, now + PLAN_LIFETIME) if outcome.plan else (None, None)
    run = run.with_new_step(outcome.next_step, "waiting_input", now, plan_hash=plan_hash, deadline=deadline)
    step = run.steps[-1]
    if outcome.plan:
        result = replace(result, offer=Offer(outcome.plan, step.id, step.attempt, step.deadline))
    if outcome.question:
        labels = outcome.written.options
        ids = outcome.written.option_ids or [f"option_{at}" for at in range(1, len(labels) + 1)]
        options = tuple(map(Option, ids, labels))
        interrupt = Interrupt(
            id=new_id("ask"),
            step_id=step.id,
            question=outcome.question,
            options=options,
            about=outcome.written.about,
        )
        run, result = run.with_interrupt(interrupt, now), replace(result, clarification=interrupt)
    return run.with_status("waiting_input", now), result


def _work(deps: Deps, owner: str, ours: Ours, outcome: Outcome) -> Work | None:
    """The conversation's script from now on, if this turn changes it. An incomplete one never is."""
    written, intent = outcome.written, ours.intent
    if written.scripts and not written.error:
        script, degraded = written.scripts[0], written.degraded
    elif intent.brought_script and intent.script and not written.refusal:
        script, degraded = intent.script, False
    else:
        return None
    own = (
        intent.own_script
        and (intent.route.remake_route != "generate")
        and (intent.follows_up or intent.brought_script or intent.as_written or bool(intent.video_id))
    )
    kept = intent.work.remake if intent.work and intent.follows_up and outcome.kind == "video" else None
    remake = written.remake or kept
    return Work(
        stash(deps, owner, script), outcome.kind, outcome.params, intent.references, degraded, own, remake
    )


def _withdrawn(deps: Deps, conversation: Conversation, ours: Ours, *, revised: bool) -> list[Run]:
    """The waiting runs that this turn ends. A plan for another request leaves it waiting."""
    intent = ours.intent
    if intent.route.task_mode == "cancel":
        waiting = (intent.pending and intent.pending.run_id, ours.context.asking and ours.context.asking.id)
        runs = [existing(deps, Run, run_id) for run_id in waiting if run_id]
        if task_id := next(filter(None, (run.steps[-1].task_id for run in runs)), None):
            raise Problem("run.submitted", {"taskId": task_id})
        return [endings.cancelled(run, None, deps.now()) for run in runs if not run.finished]
    about = intent.memory.topic if intent.follows_up else None
    stale = {topic.plan_run_id for topic in conversation.topics if about and topic.id == about.id}
    if intent.brought_script:
        stale.add(conversation.plan_run_id)
    if intent.follows_up and intent.pending:
        stale.add(intent.pending.run_id)
    runs = [existing(deps, Run, run_id) for run_id in stale if run_id and revised]
    return [endings.superseded(run, deps.now()) for run in runs if run.status == "waiting_input"]
