"""A chat endpoint's errors, put into words that a user may see."""

import re

from shotcaller.adapters.endpoints import Misconfigured
from shotcaller.adapters.untrusted import dig, fit_to_show, text_at
from shotcaller.domain.ledger.health import Trouble
from shotcaller.ports.chat import ChatFailure

_PASSING_CODE = re.compile(r"rate.?limit|overload|server.?error|internal|unavailable|\b(?:429|5\d\d)\b", re.I)
_QUOTA_CODE = re.compile(r"rate.?limit|quota|\b429\b", re.I)
_TROUBLES: dict[int, Trouble] = {
    401: "forbidden",
    402: "quota",
    403: "forbidden",
    408: "timeout",
    429: "quota",
    504: "timeout",
}


def complaint_in(body: object) -> str:
    """The message of an error, in any of the shapes that gateways give it."""
    body = dig(body, 0) or body
    message = text_at(body, "error", "message") or text_at(body, "error") or text_at(body, "message")
    message = message or text_at(body, "detail")
    parameter = text_at(body, "error", "param")
    return message if parameter in message else f"{parameter}: {message}"


def uncallable(error: Misconfigured) -> ChatFailure:
    return ChatFailure(f"The model cannot be called: {error}.")


def unreachable(error: Exception, *, timed_out: bool) -> ChatFailure:
    message = f"The model could not be reached ({type(error).__name__})."
    return ChatFailure(message, passing=True, trouble="timeout" if timed_out else "other")


def failure_of_status(status: int, complaint: str, api_key: str) -> ChatFailure:
    message = fit_to_show(f"The model's endpoint answered HTTP {status}: {complaint}", api_key)
    passing = status in (408, 429) or status >= 500
    return ChatFailure(f"{message}.", passing=passing, trouble=_TROUBLES.get(status, "other"))


def failure_in_stream(event: object, api_key: str) -> ChatFailure:
    message = fit_to_show(f"The model reported an error: {complaint_in(event)}", api_key)
    codes = f"{dig(event, 'error', 'code')} {dig(event, 'error', 'type')}"
    trouble: Trouble = "quota" if _QUOTA_CODE.search(codes) else "other"
    return ChatFailure(f"{message}.", passing=bool(_PASSING_CODE.search(codes)), trouble=trouble)
