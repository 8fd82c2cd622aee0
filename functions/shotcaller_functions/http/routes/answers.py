"""Answering a run's question, which continues its turn or its review."""

import asyncio
from typing import Self

from fastapi import APIRouter, Depends, Request
from pydantic import model_validator

from shotcaller.services.review.steering import interject, is_review
from shotcaller.services.turn.answers import resolve
from shotcaller.services.turn.deps import TurnDeps
from shotcaller_functions.http.bodies import (
    Body,
    Id,
    MessageText,
)
from shotcaller_functions.http.injected import Turns, UserId, rate_limited
from shotcaller_functions.http.routes.turns import whole
from shotcaller_functions.http.views.reviews import ReviewView, review_view
from shotcaller_functions.http.views.turns import TurnView

router = APIRouter(prefix="/assistant", dependencies=[Depends(rate_limited)])


class AnswerBody(Body):
    option_id: Id | None = None
    text: MessageText | None = None

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        if (self.option_id is None) == (self.text is None):
            raise ValueError("give either optionId or text")
        return self


@router.post("/runs/{run_id}/interrupts/{interrupt_id}/resolve")
async def answer(
    http: Request, deps: Turns, user_id: UserId, run_id: str, interrupt_id: str, body: AnswerBody
) -> TurnView | ReviewView:
    if await asyncio.to_thread(is_review, deps, user_id, run_id):
        return await asyncio.to_thread(_answer_review, deps, user_id, run_id, interrupt_id, body.text or "")
    opening = await asyncio.to_thread(resolve, deps, user_id, run_id, interrupt_id, body.option_id, body.text)
    return await whole(http, deps, opening)


def _answer_review(deps: TurnDeps, user_id: str, review_id: str, interrupt_id: str, text: str) -> ReviewView:
    return review_view(deps, interject(deps, deps.reviews, user_id, review_id, text, interrupt_id))
