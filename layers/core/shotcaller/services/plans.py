"""Reading, editing and previewing a step's plan. None of it spends."""

from collections.abc import Sequence
from dataclasses import replace

from shotcaller.domain.batch_planning import item_of
from shotcaller.domain.language import Language
from shotcaller.domain.ledger.beginnings import new_run
from shotcaller.domain.ledger.confirmation import PLAN_LIFETIME, already_made, check_open, plan_step
from shotcaller.domain.ledger.conversations import Conversation, Work
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.ledger.runs import Run, Step, StepKind
from shotcaller.domain.ledger.tasks import StoredFile
from shotcaller.domain.params import Params
from shotcaller.domain.planning import inherited, make_plan
from shotcaller.domain.plans import BatchPlan, Plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.segments.sources import without_changes
from shotcaller.domain.turns.result import Offer
from shotcaller.domain.turns.screening import check_allowed
from shotcaller.ports.provider import Provider
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import load_batch_plan, load_plan, save_plan, stash
from shotcaller.services.previews import preview_of
from shotcaller.services.records import attempts_of, existing, owned, transact


def offer_of(deps: Deps, run: Run, step_id: str) -> Offer:
    step, plan_hash = plan_step(run, step_id)
    load = load_batch_plan if step.kind == "batch" else load_plan
    return _offer(deps, step, load(deps, run.owner, run.id, plan_hash))


def _offer(deps: Deps, step: Step, plan: Plan | BatchPlan) -> Offer:
    kept = (
        already_made(plan, attempts_of(deps, step)) if step.can_be_retried and isinstance(plan, Plan) else ()
    )
    return Offer(plan, step.id, step.attempt_to_confirm, step.deadline, kept)


def offering_run(
    deps: Deps, owner: str, conversation_id: str, language: Language, plan: Plan | BatchPlan, request: str
) -> tuple[Run, Offer]:
    """A run that only offers this plan. The plan is saved, and the run is yet to be committed."""
    now = deps.now()
    run = new_run(new_id("run"), owner, conversation_id, language, request, now, status="waiting_input")
    kind: StepKind = "batch" if isinstance(plan, BatchPlan) else "generate"
    run = run.with_new_step(kind, "waiting_input", now, plan_hash=plan.hash, deadline=now + PLAN_LIFETIME)
    save_plan(deps, owner, run.id, plan)
    return run, _offer(deps, run.steps[-1], plan)


def edit_plan(
    deps: Deps,
    user_id: str,
    run_id: str,
    step_id: str,
    plan_hash: str,
    params: Params,
    script_text: str | None,
    remove_changes: Sequence[str] = (),
) -> tuple[Offer, tuple[str, ...]]:
    """Replace the plan with a newly priced one. The old hash confirms nothing afterwards."""

    def attempt() -> tuple[Offer, tuple[str, ...]]:
        now, run = deps.now(), owned(deps, Run, run_id, user_id)
        step, _ = plan_step(run, step_id)
        check_open(step, plan_hash, now)
        old = load_plan(deps, user_id, run.id, plan_hash)
        if old.redoes is not None:
            raise Problem("plan.redo_fixed")
        script = old.script if script_text is None else parse_script(script_text)
        check_allowed(None if script == old.script else script)
        plan, warnings = make_plan(
            deps.catalogue,
            old.kind,
            script,
            params.over(inherited(old.params, script)),
            old.references,
            old.language,
            degraded=old.degraded and script == old.script,
            remake=without_changes(old.remake, remove_changes),
        )
        save_plan(deps, user_id, run.id, plan)
        step = replace(step, plan_hash=plan.hash, deadline=step.deadline and now + PLAN_LIFETIME)
        conversation = existing(deps, Conversation, run.conversation_id)
        if conversation.plan_run_id == run.id and not step.batch_id:
            conversation = with_edited(deps, conversation, plan, by_hand=script != old.script)
        deps.ledger.commit(run.with_step(step, now), conversation)
        return _offer(deps, step, plan), warnings

    return transact(attempt)


def with_edited(deps: Deps, conversation: Conversation, plan: Plan, *, by_hand: bool) -> Conversation:
    """The edited plan's script and parameters are the ones in hand."""
    own = by_hand or bool(conversation.work and conversation.work.own)
    script = stash(deps, conversation.owner, plan.script)
    work = Work(script, plan.kind, plan.params, plan.references, plan.degraded, own, plan.remake)
    return conversation.with_work(work, conversation.script_topic(), "edited", deps.now())


def preview_plan(
    deps: Deps, animatic: Provider, user_id: str, run_id: str, step_id: str, item_id: str | None = None
) -> tuple[str, StoredFile]:
    """The plan's hash, and the animatic of all of it. A remake's is drawn without its source.

    Of a batch, it shows the item that is named, or else the first.
    """
    whole = offer_of(deps, owned(deps, Run, run_id, user_id), step_id).plan
    plan = item_of(whole, item_id or whole.items[0].id).plan if isinstance(whole, BatchPlan) else whole
    return whole.hash, preview_of(deps, animatic, user_id, plan)
