"""Changing a plan before it is confirmed, previewing it, and planning a segment again."""

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.ledger.runs import Run
from shotcaller.services.batches.offering import edit_batch
from shotcaller.services.plans import edit_plan, preview_plan
from shotcaller.services.records import owned
from shotcaller.services.redo import offer_redo
from shotcaller_functions.http.bodies import Body, Id, MessageText, ParamsBody, ScriptText, params_of
from shotcaller_functions.http.injected import Api, UserId, rate_limited
from shotcaller_functions.http.views.base import Omitted, View, link
from shotcaller_functions.http.views.plans import OfferView, offer_view

router = APIRouter()

_STEP = "/assistant/runs/{run_id}/steps/{step_id}"


class EditBody(Body):
    plan_hash: Id
    params: ParamsBody | None = None
    script: ScriptText | None = None
    item_id: Id | None = None
    remove_changes: list[Id] | None = Field(None, max_length=100)


class PreviewBody(Body):
    item_id: Id | None = None


class RedoBody(Body):
    script: ScriptText | None = None
    note: MessageText | None = None


class Preview(View):
    plan_hash: str
    video_url: Omitted[str] = None
    image_urls: Omitted[list[str]] = None


@router.patch(f"{_STEP}/plan")
def edit(deps: Api, user_id: UserId, run_id: str, step_id: str, body: EditBody) -> OfferView:
    asked = (deps, user_id, run_id, step_id, body.plan_hash, params_of(body.params), body.script)
    if owned(deps, Run, run_id, user_id).step(step_id).kind == "batch":
        offer, warnings = edit_batch(*asked, body.item_id)
    else:
        offer, warnings = edit_plan(*asked, body.remove_changes or ())
    return offer_view(run_id, offer, warnings)


@router.post(f"{_STEP}/preview", dependencies=[Depends(rate_limited)])
@router.post(f"{_STEP}/plan/preview", dependencies=[Depends(rate_limited)])
def preview(
    deps: Api, user_id: UserId, run_id: str, step_id: str, body: PreviewBody | None = None
) -> Preview:
    plan_hash, file = preview_plan(
        deps, deps.animatic, user_id, run_id, step_id, body.item_id if body else None
    )
    url = link(deps.files, file, "preview")
    if file.content_type == "video/mp4":
        return Preview(plan_hash=plan_hash, video_url=url)
    return Preview(plan_hash=plan_hash, image_urls=[url])


@router.post("/long/tasks/{task_id}/segments/{index}/redo")
def redo(deps: Api, user_id: UserId, task_id: str, index: int, body: RedoBody | None = None) -> OfferView:
    body = body or RedoBody()
    run_id, offer, warnings = offer_redo(deps, user_id, task_id, index, body.script, body.note or "")
    return offer_view(run_id, offer, warnings)
