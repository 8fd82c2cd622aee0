"""Reading and changing a review together with its run."""

import logging
from collections.abc import Callable

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.review.history import Entry
from shotcaller.domain.review.phases import Case, ended
from shotcaller.domain.review.proposals import Report
from shotcaller.domain.review.records import Review
from shotcaller.domain.scripts.model import Script
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.queue import Queue
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import existing, transact

logger = logging.getLogger(__name__)


def load_case(deps: Deps, review_id: str) -> Case:
    """A commit between the two reads leaves the review behind its run, so it is read again."""
    review = existing(deps, Review, review_id)
    while True:
        run, again = existing(deps, Run, review_id), existing(deps, Review, review_id)
        if again.version == review.version:
            return Case(review, run, deps.now())
        review = again


def change_case(deps: Deps, review_id: str, change: Callable[[Case], Case]) -> Case:
    def attempt() -> Case:
        before = load_case(deps, review_id)
        if (after := change(before)) != before:
            deps.ledger.commit(after.review, *([after.run] if after.run != before.run else []))
        return after

    return transact(attempt)


def history_of(deps: Deps, review: Review) -> list[Entry]:
    return deps.ledger.after(Entry, review.id, 0, review.last_entry_seq) if review.last_entry_seq else []


def reports_of(deps: Deps, review: Review) -> list[Report | None]:
    """One for each inquiry."""
    return [fetch(deps, Report, one.report) if one.report else None for one in review.inquiries]


def shots_in(deps: Deps, conversation: Conversation) -> int | None:
    return len(fetch(deps, Script, conversation.work.script).shots) if conversation.work else None


def unless_stale(deps: Deps, case: Case) -> Case:
    """A proposal holds for one revision."""
    review = case.review
    if review.phase != "proposal":
        return case
    current = existing(deps, Conversation, review.conversation_id).script_revision
    return case if current == review.inquiry.revision else ended(case, "stale", "system")


def woken(queue: Queue, case: Case) -> Case:
    """Research that no worker holds is queued."""
    if case.review.phase == "research" and not case.review.worker:
        wake(queue, case.review.id)
    return case


def wake(queue: Queue, review_id: str) -> None:
    """A message that is lost costs only time: maintenance sends another."""
    try:
        queue.send({"agentRunId": review_id})
    except Unavailable:
        logger.exception("A review could not be queued", extra={"run_id": review_id})
