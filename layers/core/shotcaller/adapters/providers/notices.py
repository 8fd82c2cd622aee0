"""Reading a provider's callback."""

from shotcaller.adapters.providers.remote import TASK_ID
from shotcaller.adapters.untrusted import parse_json, text_at


def task_id_in(callback: bytes) -> str | None:
    """fal calls it `request_id`, and Ark `id`."""
    body = parse_json(callback)
    return next(filter(TASK_ID.fullmatch, (text_at(body, "id"), text_at(body, "request_id"))), None)
