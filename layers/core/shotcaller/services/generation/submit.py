"""Sending a segment's order, at most once."""

import logging
import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from typing import assert_never

from shotcaller.domain.encoding import digest
from shotcaller.domain.ledger.books import Books
from shotcaller.domain.ledger.health import Source, mishap_of
from shotcaller.domain.ledger.searches import callback_token, tie_of
from shotcaller.domain.ledger.tasks import Claim, Inputs, ProviderTask, Segment, Task
from shotcaller.domain.orders import Accepted, CreateOutcome, Order, Refused, Unknown
from shotcaller.domain.plans import Plan
from shotcaller.domain.problems import Problem
from shotcaller.services.batches.spacing import wait_for_turn
from shotcaller.services.deps import Fault
from shotcaller.services.generation.prepare import prepare
from shotcaller.services.generation.worker import Worker, move
from shotcaller.services.models.health import note_call
from shotcaller.services.payloads import load_plan
from shotcaller.services.records import existing
from shotcaller.services.recovery.searches import note_lead
from shotcaller.services.tasks import change_task

logger = logging.getLogger(__name__)

_REFUSALS_FOR = timedelta(minutes=15)
# Giving up on a claim's write strands the segment, and giving up on an id's loses what was bought.
_CLAIM_PATIENCE_SECONDS = 10
_RECORD_PATIENCE_SECONDS = 300


def submit(worker: Worker, task: Task, index: int) -> Segment:
    """Claim the segment and, if the claim is ours, send its order. Gives the segment as it then stands."""
    if task.cancel_requested:
        return change_task(worker, task.id, lambda books: books.cancelling(worker.now())).segments[index]
    try:
        provider = worker.provider(task.provider, worker.endpoint)
        plan = load_plan(worker, task.owner, task.run_id, task.plan_hash)
        inputs = task.segments[index].inputs or prepare(worker, task, plan, index)
    except Problem as problem:
        seen = task.segments[index]
        after = _after(seen, Refused(problem, passing=problem.error_class == "temporary"), task, worker.now())
        return move(worker, task, seen, problem, status=after.status, first_refused_at=after.first_refused_at)

    callbacks = worker.callbacks()
    wait_for_turn(worker, task)
    claim, segment = _claim(worker, task, index, inputs)
    if (segment.status, segment.claim) != ("claimed", claim):
        return segment
    order = order_of(plan, task, segment)
    if callbacks:
        order = replace(
            order, callback_url=f"{callbacks}?token={callback_token(task.id, index, claim.token)}"
        )
    worker.fault(Fault.CLAIMED_BEFORE_SENT)
    outcome = provider.create(order)
    worker.fault(Fault.SENT_BEFORE_RECORDED)
    if isinstance(outcome, Accepted):
        logger.info(
            "Order accepted", extra={"task_id": task.id, "index": index, "provider_id": outcome.provider_id}
        )
    segment = _record(worker, task, index, claim, outcome)
    if isinstance(outcome, Accepted) and segment.resolutions:
        # It may have been given up while its answer was on the way.
        note_lead(worker, existing(worker, Task, task.id), index, outcome.provider_id.partition(" ")[0])
    if worker.endpoint:
        note_call(worker, Source(order.model, task.provider), mishap_of(outcome))
    return segment


def order_of(plan: Plan, task: Task, claimed: Segment) -> Order:
    assert claimed.claim is not None
    inputs = claimed.inputs or Inputs()
    order = plan.order(claimed.index, task.owner, inputs.source, inputs.opening)
    return replace(order, claim_id=digest("order", claimed.claim.token)[:32])


def _claim(worker: Worker, task: Task, index: int, inputs: Inputs) -> tuple[Claim, Segment]:
    claim = Claim(secrets.token_hex(16), worker.now() + worker.claim_time, worker.endpoint, worker.now())

    def change(books: Books) -> Books:
        segment = books.task.segments[index]
        if books.task.cancel_requested:
            return books.cancelling(worker.now())
        if segment.status != "pending" or books.task.waits_its_turn(index):
            return books
        return books.with_segment(
            replace(segment, status="claimed", claim=claim, inputs=inputs), worker.now()
        )

    after = change_task(worker, task.id, change, through_outages_for=_CLAIM_PATIENCE_SECONDS)
    return claim, after.segments[index]


def _record(worker: Worker, task: Task, index: int, claim: Claim, outcome: CreateOutcome) -> Segment:
    """Only the claim's owner knows the outcome, so it counts even after the claim's deadline."""

    def change(books: Books) -> Books:
        segment, known = books.task.segments[index], outcome
        if segment.claim != claim or segment.status not in ("claimed", "uncertain"):
            return books
        if isinstance(outcome, Accepted):
            tie = tie_of(task, segment, outcome.provider_id)
            if worker.ledger.get(ProviderTask, tie.id):
                known = Unknown("it answered with another order's id")
            else:
                books = replace(books, tie=tie)
        return books.with_segment(_after(segment, known, task, worker.now()), worker.now())

    return change_task(worker, task.id, change, through_outages_for=_RECORD_PATIENCE_SECONDS).segments[index]


def _after(segment: Segment, outcome: CreateOutcome, task: Task, now: datetime) -> Segment:
    match outcome:
        case Accepted(provider_id, url):
            made_at = now if url else None
            return replace(
                segment,
                status="accepted",
                provider_id=provider_id,
                result_url=url,
                made_at=made_at,
                error=None,
            )
        case Refused(problem, passing):
            first = segment.first_refused_at or now
            again = passing and segment.status != "uncertain" and now - first < _REFUSALS_FOR
            error = problem.worded(task.language)
            return replace(
                segment, status="pending" if again else "failed", first_refused_at=first, error=error
            )
        case Unknown(detail):
            error = Problem("task.uncertain", detail=detail).worded(task.language)
            return replace(segment, status="uncertain", error=error)
        case unreachable:
            assert_never(unreachable)
