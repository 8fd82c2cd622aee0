"""The advertising claims that scripts are checked for, for operators."""

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.scripts.claims import ClaimPack
from shotcaller.services.scripts.claims import save_claims, stored_claims
from shotcaller_functions.http.bodies import Body
from shotcaller_functions.http.injected import Api, require_operator
from shotcaller_functions.http.views.base import View

router = APIRouter(prefix="/admin/claims", dependencies=[Depends(require_operator)])


class ClaimsBody(Body):
    claims: dict[str, tuple[str, ...]]
    exceptions: tuple[str, ...] = ()
    if_said: dict[str, tuple[str, ...]] = Field(default_factory=dict)


class ClaimsView(View):
    claims: dict[str, list[str]]
    exceptions: list[str]
    if_said: dict[str, list[str]]


@router.get("")
def read_claims(deps: Api) -> ClaimsView:
    return ClaimsView.model_validate(stored_claims(deps))


@router.put("")
def replace_claims(deps: Api, body: ClaimsBody) -> ClaimsView:
    return ClaimsView.model_validate(save_claims(deps, ClaimPack(**body.model_dump())))


@router.delete("")
def reset_claims(deps: Api) -> ClaimsView:
    return ClaimsView.model_validate(save_claims(deps, None))
