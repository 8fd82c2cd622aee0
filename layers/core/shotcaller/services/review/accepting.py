"""The one write that a review leads to, made for the user who accepts its proposal."""

from dataclasses import replace

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.phases import Case, ended
from shotcaller.ports.ledger import Conflict
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import stash
from shotcaller.services.records import existing, transact
from shotcaller.services.review.cases import reports_of
from shotcaller.services.review.steering import check_waiting, read_review
from shotcaller.services.scripts.revisions import without_plan


def accept(deps: Deps, user_id: str, review_id: str, proposal_id: str | None) -> Case:
    """The revision and the review's end are one transaction. Repeating it writes nothing."""

    def attempt() -> Case:
        case = read_review(deps, user_id, review_id)
        review = case.review
        if review.applied_revision and proposal_id in (None, review.inquiry.proposal_id):
            return case
        check_waiting(review, proposal_id)
        conversation = existing(deps, Conversation, review.conversation_id)
        report = reports_of(deps, review)[-1]
        if conversation.script_revision != review.inquiry.revision:
            raise Conflict
        if not (conversation.work and report and report.proposal):
            raise Problem("review.no_proposal")
        work = replace(conversation.work, script=stash(deps, user_id, report.proposal.script))
        conversation = conversation.with_work(work, conversation.script_topic(), "reviewed", case.now)
        case = ended(case, "accepted", "user").changed(applied_revision=conversation.script_revision)
        deps.ledger.commit(case.review, case.run, *without_plan(deps, conversation))
        return case

    return transact(attempt)
