"""What a user can do to a review, short of accepting its proposal."""

from collections.abc import Callable
from dataclasses import replace

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.briefing import amended, read_brief
from shotcaller.domain.review.history import notice
from shotcaller.domain.review.phases import Case, briefed, ended, researching, returned
from shotcaller.domain.review.proposals import Report
from shotcaller.domain.review.records import (
    LONGEST_REMARK,
    MOST_INQUIRIES,
    MOST_INTERJECTIONS,
    Decision,
    Interjection,
    Review,
)
from shotcaller.domain.scripts.canonical import render_shot
from shotcaller.ports.queue import Queue
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import existing, owned
from shotcaller.services.review.cases import change_case, shots_in, unless_stale, woken


def read_review(deps: Deps, user_id: str, review_id: str) -> Case:
    """Reading it is what ends a review whose script has moved on."""
    return change_case(
        deps, owned(deps, Review, review_id, user_id).id, lambda case: unless_stale(deps, case)
    )


def cancel_review(deps: Deps, user_id: str, review_id: str) -> Case:
    """It takes effect at once. The worker finds that it no longer holds the review, and stops."""

    def cancelled(case: Case) -> Case:
        if case.review.ending and case.run.status != "cancelled":
            raise Problem("run.finished", status=case.run.status)
        return case if case.review.ending else ended(case, "cancelled", "user")

    return _steer(deps, user_id, review_id, cancelled)


def leave_review(deps: Deps, user_id: str, review_id: str) -> Case:
    def left(case: Case) -> Case:
        if case.review.phase == "research":
            raise Problem("run.still_working")
        return case if case.review.ending else ended(case, "abandoned", "user")

    return _steer(deps, user_id, review_id, left)


def interject(deps: Deps, queue: Queue, user_id: str, review_id: str, text: str, asked: str = "") -> Case:
    """It answers the brief's question, joins the research, or sends a waiting proposal back to it.

    Given the id of the question that was `asked`, it can only answer that, and may be repeated.
    """

    def heard(case: Case) -> Case:
        review = case.review
        if asked and (question := case.run.interrupt(asked)).status != "open":
            if question.answer != text:
                raise Problem("run.answered")
            return case
        check_open(review)
        if len(review.interjections) >= MOST_INTERJECTIONS or (
            review.phase == "proposal" and _is_last(review)
        ):
            raise Problem("review.enough_said", remarks=MOST_INTERJECTIONS, proposals=MOST_INQUIRIES)
        case = case.changed(interjections=(*review.interjections, Interjection(text, case.now)))
        if review.phase == "brief":
            return _answered(deps, case.changed(heard=review.heard + 1), text)
        if review.phase == "proposal":
            return _sent_back(deps, case, Decision("withdrawn", "user", case.now, text))
        return _amended(deps, case, text).noted("review.interjected")

    if not text:
        raise Problem("run.unknown_option")
    if len(text) > LONGEST_REMARK:
        raise Problem("review.long_remark", most=LONGEST_REMARK)
    return woken(queue, _steer(deps, user_id, review_id, heard))


def is_review(deps: Deps, user_id: str, run_id: str) -> bool:
    return owned(deps, Run, run_id, user_id).kind == "review"


def reject(
    deps: Deps,
    queue: Queue,
    user_id: str,
    review_id: str,
    proposal_id: str | None,
    reason: str,
    *,
    final: bool,
) -> Case:
    """With a reason, research goes on. With none, or when it is `final`, the review ends."""

    def rejected(case: Case) -> Case:
        review = case.review
        named = [one for one in review.inquiries if proposal_id and one.proposal_id == proposal_id]
        earlier = named[0].decision if named else review.ending
        if earlier and (earlier.outcome, earlier.reason) == ("rejected", reason):
            return case
        check_waiting(review, proposal_id)
        if final or not reason or _is_last(review):
            return ended(case, "rejected", "user", reason)
        return _sent_back(deps, case, Decision("rejected", "user", case.now, reason))

    return woken(queue, _steer(deps, user_id, review_id, rejected))


def check_open(review: Review) -> None:
    if review.ending:
        key = "review.stale" if review.ending.outcome == "stale" else "review.over"
        raise Problem(key, {"outcome": review.ending.outcome})


def check_waiting(review: Review, proposal_id: str | None) -> None:
    check_open(review)
    if review.phase != "proposal" or proposal_id not in (None, review.inquiry.proposal_id):
        raise Problem("review.no_proposal")


def _steer(deps: Deps, user_id: str, review_id: str, change: Callable[[Case], Case]) -> Case:
    return change_case(deps, read_review(deps, user_id, review_id).review.id, change)


def _is_last(review: Review) -> bool:
    return len(review.inquiries) >= MOST_INQUIRIES


def _answered(deps: Deps, case: Case, text: str) -> Case:
    review, question = case.review, case.run.interrupts[-1]
    conversation = existing(deps, Conversation, review.conversation_id)
    given = replace(review.given, **{question.about: text})  # type: ignore[arg-type]
    run = case.run.with_interrupt(replace(question, status="resolved", answer=text), case.now)
    brief = read_brief(review.request, given, shots_in(deps, conversation), review.language)
    return briefed(replace(case, run=run).changed(given=given), brief, conversation.script_revision)


def _amended(deps: Deps, case: Case, text: str) -> Case:
    shots = shots_in(deps, existing(deps, Conversation, case.review.conversation_id))
    return case.changed(brief=amended(case.review.brief, text, shots or 0))


def _sent_back(deps: Deps, case: Case, decision: Decision) -> Case:
    inquiry, language = case.review.inquiry, case.review.language
    proposal = fetch(deps, Report, inquiry.report).proposal if inquiry.report else None
    changes = [
        {
            "action": one.action,
            "shot": one.shot,
            "after": one.after and render_shot(one.shot, one.after, language),
        }
        for one in (proposal.changes if proposal else ())
    ]
    told = notice("proposal_returned", outcome=decision.outcome, reason=decision.reason, changes=changes)
    return researching(_amended(deps, returned(case, decision), decision.reason).told(told), inquiry.revision)
