"""Batches: planning one from scripts, confirming it, following it, and fetching its videos."""

from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from pydantic import Discriminator, Tag

from shotcaller.domain.ledger.batches import Batch
from shotcaller.domain.problems import Problem
from shotcaller.services.batches.archives import request_archive
from shotcaller.services.batches.offering import offer_batch
from shotcaller.services.batches.reading import cancel_batch, offer_retry, read_batch, standing
from shotcaller_functions.http.bodies import Body, GivenScript, ParamsBody, params_of
from shotcaller_functions.http.injected import Api, Cursor, Limit, UserId
from shotcaller_functions.http.routes.confirmations import ConfirmBody, Confirmed, confirm_plan
from shotcaller_functions.http.variants import Scripts, language_of, variants_in
from shotcaller_functions.http.views.base import Omitted, View
from shotcaller_functions.http.views.batches import BatchView, RetryView, batch_view, retry_view
from shotcaller_functions.http.views.plans import OfferView, offer_view

router = APIRouter(prefix="/long")

_ASK_AGAIN_SECONDS = 5


class ScriptsBody(Body):
    scripts: Scripts
    params: ParamsBody | None = None
    assets: list[object] | None = None


class RetryBody(Body):
    script: GivenScript | None = None
    params: ParamsBody | None = None


class BatchList(View):
    batches: list[BatchView]
    next_cursor: str | None


class Download(View):
    """There is no `url` while the archive is being packed."""

    url: Omitted[str]
    files: list[str]


def _purpose(body: object) -> str:
    confirms = isinstance(body, dict) and body.keys() & {"agentRunId", "agentStepId", "planHash"}
    return "confirmation" if confirms else "plan"


PlanOrConfirm = Annotated[
    Annotated[ScriptsBody, Tag("plan")] | Annotated[ConfirmBody, Tag("confirmation")], Discriminator(_purpose)
]


@router.post("/batch-from-script")
def plan_or_confirm(http: Request, deps: Api, user_id: UserId, body: PlanOrConfirm) -> OfferView | Confirmed:
    if isinstance(body, ConfirmBody):
        return confirm_plan(deps, user_id, body)
    if body.assets:
        raise Problem("batch.no_assets")
    http.state.language = language = language_of(body.scripts)
    run_id, offer, warnings = offer_batch(
        deps, user_id, variants_in(body.scripts), params_of(body.params), language
    )
    return offer_view(run_id, offer, warnings)


@router.get("/batches")
def list_batches(deps: Api, user_id: UserId, limit: Limit = 10, cursor: Cursor = None) -> BatchList:
    page = deps.ledger.owned(Batch, user_id, min(limit, 20), cursor)
    batches = [batch_view(deps.files, standing(deps, batch)) for batch in page.items]
    return BatchList(batches=batches, next_cursor=page.next_cursor)


@router.get("/batches/{batch_id}")
def read(deps: Api, user_id: UserId, batch_id: str) -> BatchView:
    return batch_view(deps.files, read_batch(deps, user_id, batch_id))


@router.post("/batches/{batch_id}/cancel")
def cancel(deps: Api, user_id: UserId, batch_id: str) -> BatchView:
    return batch_view(deps.files, cancel_batch(deps, user_id, batch_id))


@router.post("/batches/{batch_id}/items/{item_id}/retry")
def retry(
    deps: Api, user_id: UserId, batch_id: str, item_id: str, body: RetryBody | None = None
) -> RetryView:
    body = body or RetryBody()
    offered = offer_retry(deps, user_id, batch_id, item_id, params_of(body.params), body.script)
    return retry_view(batch_id, item_id, *offered)


@router.get("/batches/{batch_id}/download")
def download(
    deps: Api, user_id: UserId, batch_id: str, response: Response, accept: Annotated[str, Header()] = ""
) -> Download:
    """Redirects to the archive, unless JSON is asked for."""
    archive, ready = request_archive(deps, deps.batches, read_batch(deps, user_id, batch_id))
    url = deps.files.link(archive.key, f"shotcaller-{batch_id}.zip") if ready else None
    if url is None:
        response.status_code, response.headers["Retry-After"] = 202, str(_ASK_AGAIN_SECONDS)
    elif "application/json" not in accept:
        response.status_code, response.headers["Location"] = 303, url
    return Download(url=url, files=list(archive.videos))
