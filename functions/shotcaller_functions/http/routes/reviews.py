"""The review agent: starting a review, steering it, and deciding its proposal."""

from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request
from pydantic import AliasChoices, Field, StringConstraints, model_validator

from shotcaller.domain.language import detect_language
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.records import LONGEST_REMARK, Review
from shotcaller.domain.scripts.text import joined, read_text
from shotcaller.services.review import steering
from shotcaller.services.review.accepting import accept
from shotcaller.services.review.opening import ReviewRequest, start_review
from shotcaller_functions.http.bodies import Body, GivenScript, Id, MessageText
from shotcaller_functions.http.injected import Api, Cursor, Limit, UserId, rate_limited
from shotcaller_functions.http.views.base import View
from shotcaller_functions.http.views.reviews import (
    RetrospectiveView,
    ReviewSummary,
    ReviewView,
    retrospective_view,
    review_view,
    summary_view,
)

router = APIRouter(prefix="/assistant/reviews")

_Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_REMARK)]


class BriefBody(Body):
    where: _Remark | None = None
    goal: _Remark | None = None
    acceptance: _Remark | None = None


class ReviewBody(Body):
    request: MessageText
    conversation_id: Id | None = None
    script: GivenScript | None = None
    brief: BriefBody | None = None
    client_review_id: Id | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.conversation_id is None) == (self.script is None):
            raise ValueError("give either conversationId or script")
        return self


class InterjectionBody(Body):
    text: MessageText = Field(validation_alias=AliasChoices("text", "message"))


class AcceptBody(Body):
    """Given the `proposalId` that the client saw, no other proposal is decided."""

    proposal_id: Id | None = None


class RejectBody(AcceptBody):
    reason: _Remark | None = None
    final: bool = False


class ReviewList(View):
    reviews: list[ReviewSummary]
    next_cursor: str | None


@router.post("", dependencies=[Depends(rate_limited)])
def start(http: Request, deps: Api, user_id: UserId, body: ReviewBody) -> ReviewView:
    http.state.language = detect_language(body.request)
    subject = body.conversation_id or joined(read_text(body.script or "")).script
    given = Brief(**body.brief.model_dump(exclude_none=True)) if body.brief else Brief()
    asked = ReviewRequest(subject, body.request, given, body.client_review_id)
    return review_view(deps, start_review(deps, deps.reviews, user_id, asked))


@router.get("")
def list_reviews(deps: Api, user_id: UserId, limit: Limit = 20, cursor: Cursor = None) -> ReviewList:
    page = deps.ledger.owned(Review, user_id, limit, cursor)
    return ReviewList(reviews=list(map(summary_view, page.items)), next_cursor=page.next_cursor)


@router.get("/{review_id}")
def read_review(deps: Api, user_id: UserId, review_id: str) -> ReviewView:
    return review_view(deps, steering.read_review(deps, user_id, review_id))


@router.post("/{review_id}/interject", dependencies=[Depends(rate_limited)])
def interject(deps: Api, user_id: UserId, review_id: str, body: InterjectionBody) -> ReviewView:
    return review_view(deps, steering.interject(deps, deps.reviews, user_id, review_id, body.text))


@router.post("/{review_id}/accept")
def accept_proposal(deps: Api, user_id: UserId, review_id: str, body: AcceptBody | None = None) -> ReviewView:
    return review_view(deps, accept(deps, user_id, review_id, body.proposal_id if body else None))


@router.post("/{review_id}/reject")
def reject_proposal(deps: Api, user_id: UserId, review_id: str, body: RejectBody | None = None) -> ReviewView:
    said = body or RejectBody()
    case = steering.reject(
        deps, deps.reviews, user_id, review_id, said.proposal_id, said.reason or "", final=said.final
    )
    return review_view(deps, case)


@router.post("/{review_id}/cancel")
def cancel_review(deps: Api, user_id: UserId, review_id: str) -> ReviewView:
    return review_view(deps, steering.cancel_review(deps, user_id, review_id))


@router.get("/{review_id}/retrospective")
def read_retrospective(deps: Api, user_id: UserId, review_id: str) -> RetrospectiveView:
    case = steering.read_review(deps, user_id, review_id)
    if case.review.ending is None:
        raise Problem("review.not_over")
    return retrospective_view(deps, case)
