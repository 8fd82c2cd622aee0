"""Dead letters, for operators."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Query
from pydantic import Field, model_validator

from shotcaller.domain.problems import Problem
from shotcaller.services.dead_letters import Choice, Found, discard, find, replay
from shotcaller_functions.http.bodies import Body, Id
from shotcaller_functions.http.injected import Api, require_operator
from shotcaller_functions.http.views.base import Omitted, View

router = APIRouter(prefix="/admin/dead-letters", dependencies=[Depends(require_operator)])

_BODY_CHARS = 2000
_NO_CAUSE = "None was recorded: the function timed out, was killed, or could not reach the ledger."


class ReplayBody(Body):
    queue: Id | None = None
    batch_id: Id | None = None
    message_id: Id | None = None
    dry_run: bool = Field(False, strict=True)
    rate: float = Field(0.4, ge=0.01, le=1000)

    @model_validator(mode="after")
    def _chosen(self) -> Self:
        if not (self.queue or self.batch_id or self.message_id):
            raise ValueError("give queue, batchId or messageId")
        return self


class LetterView(View):
    message_id: str
    queue: str
    batch_id: Omitted[str]
    task_id: Omitted[str]
    sent_at: datetime
    cause: str
    failed_at: datetime | None
    failures: int
    body: str
    body_chars: int
    delay_seconds: Omitted[int] = None


class LetterList(View):
    """`queues` says how many each held. `unread` were past what one request takes on."""

    letters: list[LetterView]
    queues: dict[str, int]
    unread: int


class Replayed(LetterList):
    dry_run: bool


@router.get("")
def list_letters(
    deps: Api, queue: Id | None = None, batch_id: Annotated[Id | None, Query(alias="batchId")] = None
) -> LetterList:
    found = find(deps, deps.queues, Choice(queue, batch_id))
    return LetterList(letters=list(map(_view, found.letters)), queues=found.counts, unread=found.unread)


@router.post("/replay")
def replay_letters(deps: Api, body: ReplayBody) -> Replayed:
    choice = Choice(body.queue, body.batch_id, body.message_id)
    found = replay(deps, deps.queues, choice, rate=body.rate, dry_run=body.dry_run)
    letters = [_view(one).model_copy(update={"delay_seconds": one.delay_seconds}) for one in found.letters]
    return Replayed(letters=letters, queues=found.counts, unread=found.unread, dry_run=body.dry_run)


@router.get("/{message_id}")
def read_letter(deps: Api, message_id: str) -> LetterView:
    for found in find(deps, deps.queues, Choice(message_id=message_id)).letters:
        return _view(found)
    raise Problem("batch.no_letter")


@router.delete("/{message_id}")
def discard_letter(deps: Api, message_id: str) -> LetterView:
    return _view(discard(deps, deps.queues, message_id))


def _view(found: Found) -> LetterView:
    letter, setback = found.letter, found.setback
    return LetterView(
        message_id=letter.id,
        queue=found.queue,
        batch_id=letter.field("batchId"),
        task_id=letter.field("taskId"),
        sent_at=letter.sent_at,
        cause=setback.cause if setback else _NO_CAUSE,
        failed_at=setback.at if setback else None,
        failures=setback.failures if setback else 0,
        body=letter.body[:_BODY_CHARS],
        body_chars=len(letter.body),
    )
