"""What is too large for a ledger item: snapshots, scripts and plans."""

from typing import TypeVar

from shotcaller.domain.encoding import decode, digest, encode
from shotcaller.domain.ledger.records import Payload
from shotcaller.domain.plans import BatchPlan, Plan
from shotcaller.domain.problems import Problem
from shotcaller.ports.files import FileMissing
from shotcaller.services.deps import Deps

T = TypeVar("T")
P = TypeVar("P", Plan, BatchPlan)

# A record is written whole at each change, so what it carries stays small.
_INLINE_BYTES = 2000
_JSON = "application/json"


def stash(deps: Deps, owner: str, value: object) -> Payload:
    """Equal values give equal payloads."""
    text = encode(value)
    if len(content := text.encode()) <= _INLINE_BYTES:
        return Payload(text=text)
    key = f"documents/{owner}/{digest(text)}.json"
    deps.files.write(key, content, _JSON)
    return Payload(key=key)


def fetch(deps: Deps, kind: type[T], payload: Payload) -> T:
    return decode(kind, deps.files.read(payload.key) if payload.key else payload.text or "")


def save_plan(deps: Deps, owner: str, run_id: str, plan: Plan | BatchPlan) -> None:
    deps.files.write(_plan_key(owner, run_id, plan.hash), encode(plan).encode(), _JSON)


def load_plan(deps: Deps, owner: str, run_id: str, plan_hash: str) -> Plan:
    return _load(deps, Plan, owner, run_id, plan_hash)


def load_batch_plan(deps: Deps, owner: str, run_id: str, plan_hash: str) -> BatchPlan:
    return _load(deps, BatchPlan, owner, run_id, plan_hash)


def _load(deps: Deps, kind: type[P], owner: str, run_id: str, plan_hash: str) -> P:
    """The plan with this hash, and no other."""
    try:
        plan = decode(kind, deps.files.read(_plan_key(owner, run_id, plan_hash)))
    except FileMissing as error:
        raise Problem("task.plan_changed") from error
    if plan.hash != plan_hash:
        raise Problem("task.plan_changed")
    return plan


def _plan_key(owner: str, run_id: str, plan_hash: str) -> str:
    return f"plans/{owner}/{run_id}/{plan_hash}.json"
