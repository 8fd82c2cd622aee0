"""What fal's errors prove. A model's come as a list of typed entries, and the platform's as one type."""

import re

from shotcaller.adapters.exchange import Answer
from shotcaller.adapters.providers.complaints import Complaint, Verdicts
from shotcaller.adapters.untrusted import text_at

CANCELLED = "client_cancelled"

_READ_REFUSED = (401, 403, 404, 429)
_LIKENESS = re.compile(r"real (?:people|person)|likeness", re.I)
_BAD_INPUT = re.compile(r"^(?:image|video|file|unsupported)_|^(?:bad_request|value_error|literal_error)$")


def _read(holder: object) -> tuple[str, str]:
    """Of an error's answer, or of a status."""
    code = text_at(holder, "detail", 0, "type") or text_at(holder, "error_type")
    message = text_at(holder, "detail", 0, "msg") or text_at(holder, "detail") or text_at(holder, "error")
    return code, message


def came_from_the_run(answer: Answer) -> bool:
    """Whether an error in place of a result is the run's own, and not a failure of this one read."""
    if answer.status in _READ_REFUSED:
        return False
    kind, typed = text_at(answer.body, "error_type"), text_at(answer.body, "detail", 0, "type")
    return bool(typed) or kind.startswith("runner_") or kind in ("startup_timeout", CANCELLED)


def _phrase(error: Complaint) -> str | None:
    if error.code == "content_policy_violation":
        return "real_person" if _LIKENESS.search(error.message) else "unsafe"
    return "bad_request" if _BAD_INPUT.search(error.code) else None


VERDICTS = Verdicts((400, 401, 403, 404, 422, 429), _read, _phrase)
