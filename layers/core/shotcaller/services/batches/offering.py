"""Pricing a batch from finished scripts, and editing a batch's plan. Neither spends."""

from collections.abc import Sequence
from dataclasses import replace

from shotcaller.domain.batch_planning import (
    item_of,
    make_batch_plan,
    shared_params,
    variants_of,
)
from shotcaller.domain.encoding import digest
from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.beginnings import new_conversation
from shotcaller.domain.ledger.confirmation import PLAN_LIFETIME, check_open, plan_step
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.params import Params
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.turns.result import Offer
from shotcaller.domain.turns.screening import check_allowed
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import load_batch_plan, save_plan, stash
from shotcaller.services.plans import offering_run, with_edited
from shotcaller.services.records import existing, owned, transact


def offer_batch(
    deps: Deps, user_id: str, variants: Sequence[Variant], params: Params, language: Language
) -> tuple[str, Offer, tuple[str, ...]]:
    """The new run's id, its plan and its warnings. The run has a conversation of its own."""
    plan, warnings = make_batch_plan(deps.catalogue, variants, params, (), language)
    for variant in variants:
        check_allowed(variant.script)
    now, title = deps.now(), say("batch.title", language, count=len(variants))
    conversation = new_conversation(user_id, title, language, now)
    run, offer = offering_run(deps, user_id, conversation.id, language, plan, digest(plan.hash))
    reply = say("batch.as_written", language, count=len(variants))
    deps.ledger.commit(
        run, replace(conversation, plan_run_id=run.id).with_exchange(run.id, title, reply, "batch", now)
    )
    return run.id, offer, warnings


def edit_batch(
    deps: Deps,
    user_id: str,
    run_id: str,
    step_id: str,
    plan_hash: str,
    params: Params,
    script_text: str | None,
    item_id: str | None,
) -> tuple[Offer, tuple[str, ...]]:
    """The parameters hold for every item, and the script is that of one."""

    def attempt() -> tuple[Offer, tuple[str, ...]]:
        now, run = deps.now(), owned(deps, Run, run_id, user_id)
        step, _ = plan_step(run, step_id)
        if step.batch_id:
            raise Problem("batch.confirmed", {"batchId": step.batch_id})
        check_open(step, plan_hash, now)
        old = load_batch_plan(deps, user_id, run.id, plan_hash)
        variants, first = list(variants_of(old)), old.items[0].plan
        if script_text is not None:
            if item_id is None:
                raise Problem("batch.which_item")
            at, script = old.items.index(item_of(old, item_id)), parse_script(script_text)
            check_allowed(script)
            variants[at] = replace(variants[at], script=script)
        plan, warnings = make_batch_plan(
            deps.catalogue,
            variants,
            params.over(shared_params(old)),
            first.references,
            first.language,
            degraded=first.degraded,
        )
        save_plan(deps, user_id, run.id, plan)
        step = replace(
            step, plan_hash=plan.hash, deadline=now + PLAN_LIFETIME, input=stash(deps, user_id, plan)
        )
        conversation = existing(deps, Conversation, run.conversation_id)
        if conversation.plan_run_id == run.id and conversation.work:
            conversation = with_edited(
                deps, conversation, plan.items[0].plan, by_hand=variants[0].script != first.script
            )
        deps.ledger.commit(run.with_step(step, now), conversation)
        return Offer(plan, step.id, step.attempt, step.deadline), warnings

    return transact(attempt)
