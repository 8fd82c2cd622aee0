"""Confirming a plan: the one request that leads to spending."""

from fastapi import APIRouter
from pydantic import Field

from shotcaller.domain.ledger.confirmation import Confirmation
from shotcaller.services.confirm import confirm
from shotcaller_functions.http.bodies import Body, Id
from shotcaller_functions.http.errors import offering_top_up
from shotcaller_functions.http.injected import Api, UserId
from shotcaller_functions.http.views.base import Omitted, View

router = APIRouter()


class ConfirmBody(Body):
    agent_run_id: Id
    agent_step_id: Id
    plan_hash: Id
    attempt: int = Field(1, ge=1, strict=True)
    force: bool = Field(False, strict=True)


class Confirmed(View):
    """`taskId` is the first of `taskIds`, which only a batch has."""

    task_id: str
    batch_id: Omitted[str]
    task_ids: Omitted[list[str]]
    idempotent: bool


@router.post("/canvas/seedance-node/create")
@router.post("/assistant/chat/remake-long")
def confirm_plan(deps: Api, user_id: UserId, body: ConfirmBody) -> Confirmed:
    asked = Confirmation(body.agent_run_id, body.agent_step_id, body.plan_hash, body.attempt, body.force)
    with offering_top_up(deps.top_up_url):
        purchase = confirm(deps, deps.workflow, deps.batches, user_id, asked)
    ids, member = [task.id for task in purchase.tasks], purchase.tasks[0].member
    return Confirmed(
        task_id=ids[0],
        batch_id=member.batch_id if member else None,
        task_ids=ids if member else None,
        idempotent=purchase.repeated,
    )
