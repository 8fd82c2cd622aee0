"""Users, keys and grants of credits."""

import secrets
from dataclasses import replace
from typing import Any

from shotcaller.domain.encoding import digest
from shotcaller.domain.ledger.accounts import (
    OPENING,
    UNDATED,
    Account,
    ApiKey,
    Entry,
    Grant,
    Pools,
    Role,
    key_hash,
)
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.problems import Problem
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing, is_id, transact, update


def new_api_key() -> str:
    return f"sc_{secrets.token_urlsafe(32)}"


def create_user(deps: Deps, api_key: str, credits: Pools, role: Role = "user") -> str:
    """The id of the user with this key, who is created unless the key is known."""
    return open_account(deps, key_hash(api_key), credits, role)


def open_account(deps: Deps, key_id: str, credits: Pools, role: Role, name: str = "") -> str:
    def attempt() -> str:
        if known := deps.ledger.get(ApiKey, key_id):
            return listed_key(deps, known).user_id
        now = deps.now()
        account = Account(id=new_id("user"), created_at=now, name=name, role=role)
        deps.ledger.commit(account.grant(credits, OPENING, now), _key(deps, key_id, account))
        return account.id

    return transact(attempt)


def change_account(deps: Deps, user_id: str, **changes: Any) -> Account:
    return update(deps, lambda: existing(deps, Account, user_id), lambda old: replace(old, **changes))


def listed_account(deps: Deps, account: Account) -> Account:
    """One that was stored before accounts were listed enters the list by being written."""
    if account.created_at != UNDATED:
        return account
    first = deps.ledger.after(Entry, account.id, 0, 1)
    return change_account(deps, account.id, created_at=first[0].at if first else deps.now())


def listed_key(deps: Deps, key: ApiKey) -> ApiKey:
    """So does a key, and it brings its account along."""
    if key.owner:
        return key

    def attempt() -> ApiKey:
        account = listed_account(deps, existing(deps, Account, key.user_id))
        listed = replace(existing(deps, ApiKey, key.id), owner=account.id, created_at=account.created_at)
        deps.ledger.commit(listed, replace(existing(deps, Account, account.id), role=key.role))
        return listed

    return transact(attempt)


def issue_key(deps: Deps, account: Account, key_id: str, name: str) -> ApiKey:
    """Another key with the account's role. Repeating it changes nothing."""

    def attempt() -> ApiKey:
        key = deps.ledger.get(ApiKey, key_id) or _key(deps, key_id, account, name)
        if key.user_id != account.id or key.revoked_at:
            raise Problem("access.key_taken")
        if not key.version:
            deps.ledger.commit(key)
        return key

    return transact(attempt)


def revoke_key(deps: Deps, key_id: str, operator_id: str) -> ApiKey:
    def attempt() -> ApiKey:
        key = deps.ledger.get(ApiKey, key_id) if is_id(key_id) else None
        if key is None:
            raise Problem("request.not_found", what="key")
        if not key.revoked_at:
            key = replace(key, revoked_at=deps.now(), revoked_by=operator_id)
            deps.ledger.commit(key)
        return key

    return listed_key(deps, transact(attempt))


def grant(deps: Deps, user_id: str, grant_id: str, credits: Pools) -> tuple[Account, bool]:
    """The account, and whether this grant had been counted before."""
    marker = Grant(id=digest(user_id, grant_id), credits=credits)

    def attempt() -> tuple[Account, bool]:
        counted = deps.ledger.get(Grant, marker.id)
        account = existing(deps, Account, user_id)
        if counted and replace(counted, version=0) != marker:
            raise Problem("request.grant_reused")
        if not counted:
            account = account.grant(credits, grant_id, deps.now())
            deps.ledger.commit(account, marker)
        return account, counted is not None

    return transact(attempt)


def _key(deps: Deps, key_id: str, account: Account, name: str = "") -> ApiKey:
    return ApiKey(
        id=key_id, user_id=account.id, owner=account.id, role=account.role, created_at=deps.now(), name=name
    )
