"""What Ark's errors prove, and what the user should hear about them."""

import re

from shotcaller.adapters.providers.complaints import Complaint, Verdicts
from shotcaller.adapters.untrusted import text_at

_BAD_REQUEST_CODES = ("MissingParameter", "InvalidParameter")
_ACCOUNT_CODES = ("AccountOverdueError", "OperationDenied", "ModelNotOpen", "SetLimitExceeded")
_SAFETY_SUFFIXES = {"PrivacyInformation": "real_person", "PolicyViolation": "copyright"}
_SPENT_QUOTA = re.compile(
    r"trial|usage quota|\b(?:hour|dai|day|week|month|period)|reset|试用|免费|重置", re.I
)
_FULL_QUEUE = re.compile(r"queu|排队|队列", re.I)


def _read(holder: object) -> tuple[str, str]:
    """The `error` member of an answer, a task or an image."""
    return text_at(holder, "error", "code"), text_at(holder, "error", "message")


def _phrase(error: Complaint) -> str | None:
    if "SensitiveContentDetected" in error.code:
        return _SAFETY_SUFFIXES.get(error.code.rpartition(".")[2], "unsafe")
    if error.code.startswith(_BAD_REQUEST_CODES):
        return "bad_request"
    return "account" if error.code.startswith(_ACCOUNT_CODES) else None


def _is_spent(error: Complaint) -> bool:
    """A full queue has the same code as a spent quota; only the message tells them apart."""
    if error.code == "QuotaExceeded":
        return bool(_SPENT_QUOTA.search(error.message)) and not _FULL_QUEUE.search(error.message)
    return error.code == "SetLimitExceeded"


VERDICTS = Verdicts((400, 401, 403, 404, 413, 422, 429), _read, _phrase, _is_spent)
