"""Sending notices. The ledger says what is due; the queue only spares them the wait for maintenance."""

import logging
import math
import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from shotcaller.domain.ledger.webhooks import GONE, Delivery, Receipt, Webhook
from shotcaller.domain.problems import Problem
from shotcaller.ports.courier import Courier
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.ledger import Conflict
from shotcaller.ports.queue import LONGEST_DELAY_SECONDS
from shotcaller.services.deps import Deps
from shotcaller.services.records import owned, transact, update

logger = logging.getLogger(__name__)

_IN_A_SWEEP = 500
_CLOCKS_DIFFER_BY = timedelta(seconds=1)


def dispatch(deps: Deps, delivery_ids: Iterable[str], delay_seconds: int = 0) -> None:
    """It never fails: what is not queued now, `dispatch_due` finds."""
    if deps.notices is None:
        return
    try:
        for delivery_id in delivery_ids:
            deps.notices.send({"deliveryId": delivery_id}, delay_seconds)
    except Unavailable:
        logger.exception("A notice was not queued; maintenance will queue it")


def dispatch_due(deps: Deps) -> None:
    if deps.notices is not None:
        dispatch(deps, deps.ledger.due(Delivery, deps.now(), _IN_A_SWEEP))


def deliver(deps: Deps, courier: Courier, delivery_id: str) -> Delivery | None:
    """One try. None for a message that repeats another or comes early."""
    claimed = transact(lambda: _claim(deps, delivery_id))
    if claimed is None:
        return None
    delivery = claimed.answered(_post(deps, courier, claimed), deps.now(), random.random())
    # It was erased meanwhile, or another sender took over after the lease.
    with suppress(Conflict):
        deps.ledger.commit(delivery)
    wait = math.ceil((delivery.due - deps.now()).total_seconds())
    if wait <= LONGEST_DELAY_SECONDS:
        dispatch(deps, [delivery.id], max(0, wait))
    return delivery


def send_again(deps: Deps, user_id: str, delivery_id: str) -> Delivery:
    """A failed notice starts its schedule anew, under the same id."""

    def anew(delivery: Delivery) -> Delivery:
        if delivery.status != "failed":
            raise Problem("webhook.not_failed")
        return replace(delivery, status="pending", attempts=0, due=deps.now())

    delivery = update(deps, lambda: owned(deps, Delivery, delivery_id, user_id), anew)
    dispatch(deps, [delivery.id])
    return delivery


def _claim(deps: Deps, delivery_id: str) -> Delivery | None:
    delivery, now = deps.ledger.get(Delivery, delivery_id), deps.now()
    if delivery is None or delivery.due > now + _CLOCKS_DIFFER_BY:
        return None
    if delivery.status != "pending":
        deps.ledger.remove(delivery)
        return None
    deps.ledger.commit(claimed := delivery.claimed(now))
    return replace(claimed, version=claimed.version + 1)


def _post(deps: Deps, courier: Courier, delivery: Delivery) -> Receipt:
    webhook = deps.ledger.get(Webhook, delivery.webhook_id)
    if not (webhook and webhook.enabled):
        return Receipt(error="the webhook is disabled" if webhook else "the webhook was deleted", final=True)
    receipt = courier.post(webhook.url, webhook.headers(delivery, deps.now()), delivery.body)
    if receipt.status == GONE:
        # Its owner's change, made meanwhile, stands.
        with suppress(Conflict):
            deps.ledger.commit(replace(webhook, enabled=False))
    return receipt
