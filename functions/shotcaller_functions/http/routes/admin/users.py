"""Users, their credits and their keys, for operators."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field, StringConstraints

from shotcaller.domain.ledger.accounts import EVERYONE, Account, ApiKey, Pools, Role, key_hash
from shotcaller.domain.problems import Problem
from shotcaller.services.accounts import (
    change_account,
    grant,
    issue_key,
    new_api_key,
    open_account,
    revoke_key,
)
from shotcaller.services.sign_ins import account_of, admit_waiting
from shotcaller_functions.http.bodies import Body, Id
from shotcaller_functions.http.injected import Api, Calling, Cursor, Limit, require_operator
from shotcaller_functions.http.views.accounts import (
    AccountView,
    BalanceView,
    KeyView,
    Statement,
    account_view,
    statement,
)
from shotcaller_functions.http.views.base import Omitted, View

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])

Credits = Annotated[int, Field(ge=0, le=10**9, strict=True)]
Name = Annotated[str, StringConstraints(max_length=200)]


class CreditsBody(Body):
    gift: Credits = 0
    paid: Credits = 0


class GrantBody(CreditsBody):
    grant_id: Id


class KeyBody(Body):
    """A caller that makes the key itself sends its SHA-256 as `keyId`, and may then repeat the request."""

    name: Name = ""
    key_id: Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")] | None = None

    def key(self) -> tuple[str, str | None]:
        """Its id, and the key if it is made here."""
        if self.key_id:
            return self.key_id, None
        api_key = new_api_key()
        return key_hash(api_key), api_key


class UserBody(CreditsBody, KeyBody):
    role: Role = "user"


class ChangeBody(Body):
    name: Name = ""
    daily_cap: Credits | None = None


class NewKey(View):
    user_id: str
    key_id: str
    api_key: Omitted[str]


class GrantView(View):
    user_id: str
    credits: BalanceView
    idempotent: bool


class UserList(View):
    users: list[AccountView]
    next_cursor: str | None


class KeyList(View):
    keys: list[KeyView]
    next_cursor: str | None


@router.get("/users")
def list_users(deps: Api, limit: Limit = 50, cursor: Cursor = None) -> UserList:
    admit_waiting(deps)
    page = deps.ledger.owned(Account, EVERYONE, limit, cursor)
    return UserList(users=[account_view(deps, one) for one in page.items], next_cursor=page.next_cursor)


@router.post("/users")
def add_user(deps: Api, body: UserBody) -> NewKey:
    key_id, api_key = body.key()
    user_id = open_account(deps, key_id, Pools(body.gift, body.paid), body.role, body.name)
    return NewKey(user_id=user_id, key_id=key_id, api_key=api_key)


@router.get("/users/{user_id}")
def read_user(deps: Api, user_id: str) -> AccountView:
    return account_view(deps, account_of(deps, user_id))


@router.patch("/users/{user_id}")
def change_user(deps: Api, user_id: str, body: ChangeBody) -> AccountView:
    changes = body.model_dump(exclude_unset=True)
    return account_view(deps, change_account(deps, account_of(deps, user_id).id, **changes))


@router.get("/users/{user_id}/entries")
def list_entries(deps: Api, user_id: str, limit: Limit = 50, cursor: Cursor = None) -> Statement:
    return statement(deps, account_of(deps, user_id).id, limit, cursor)


@router.post("/users/{user_id}/credits")
def grant_credits(deps: Api, user_id: str, body: GrantBody) -> GrantView:
    account, repeated = grant(deps, account_of(deps, user_id).id, body.grant_id, Pools(body.gift, body.paid))
    return GrantView(
        user_id=user_id, credits=BalanceView.model_validate(account.balance), idempotent=repeated
    )


@router.get("/users/{user_id}/keys")
def list_keys(deps: Api, user_id: str, limit: Limit = 50, cursor: Cursor = None) -> KeyList:
    page = deps.ledger.owned(ApiKey, account_of(deps, user_id).id, limit, cursor)
    return KeyList(keys=list(map(KeyView.model_validate, page.items)), next_cursor=page.next_cursor)


@router.post("/users/{user_id}/keys")
def add_key(deps: Api, user_id: str, body: KeyBody | None = None) -> NewKey:
    body = body or KeyBody()
    key_id, api_key = body.key()
    issue_key(deps, account_of(deps, user_id), key_id, body.name)
    return NewKey(user_id=user_id, key_id=key_id, api_key=api_key)


@router.delete("/keys/{key_id}")
def revoke(deps: Api, caller: Calling, key_id: str) -> KeyView:
    if key_id == caller.key_id:
        raise Problem("access.own_key")
    return KeyView.model_validate(revoke_key(deps, key_id, caller.user_id))
