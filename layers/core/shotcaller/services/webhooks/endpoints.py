"""A user's webhooks. Their account lists them, so a settlement learns of them without another read."""

from dataclasses import replace

from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.ledger.webhooks import MOST_WEBHOOKS, Webhook, new_secret
from shotcaller.domain.problems import Problem
from shotcaller.ports.courier import Courier
from shotcaller.services.deps import Deps
from shotcaller.services.records import existing, owned, transact, update


def add_webhook(deps: Deps, courier: Courier, user_id: str, url: str) -> Webhook:
    courier.check(url)
    webhook = Webhook(
        id=new_id("webhook"), owner=user_id, created_at=deps.now(), url=url, secret=new_secret()
    )

    def attempt() -> None:
        account = existing(deps, Account, user_id)
        if len(account.webhook_ids) >= MOST_WEBHOOKS:
            raise Problem("webhook.too_many", limit=MOST_WEBHOOKS)
        deps.ledger.commit(webhook, replace(account, webhook_ids=(webhook.id, *account.webhook_ids)))

    transact(attempt)
    return webhook


def webhooks_of(deps: Deps, user_id: str) -> list[Webhook]:
    """Newest first."""
    found = (deps.ledger.get(Webhook, one) for one in existing(deps, Account, user_id).webhook_ids)
    return [webhook for webhook in found if webhook]


def change_webhook(
    deps: Deps, courier: Courier, user_id: str, webhook_id: str, url: str | None, enabled: bool | None
) -> Webhook:
    def changed(old: Webhook) -> Webhook:
        if url:
            courier.check(url)
        return replace(old, url=url or old.url, enabled=old.enabled if enabled is None else enabled)

    return update(deps, lambda: owned(deps, Webhook, webhook_id, user_id), changed)


def delete_webhook(deps: Deps, user_id: str, webhook_id: str) -> None:
    def attempt() -> None:
        webhook, account = owned(deps, Webhook, webhook_id, user_id), existing(deps, Account, user_id)
        others = tuple(one for one in account.webhook_ids if one != webhook.id)
        deps.ledger.remove(webhook, replace(account, webhook_ids=others))

    transact(attempt)
