"""A provider's error, and what it proves about a create."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from shotcaller.domain.orders import NotMade, Refused, Unknown
from shotcaller.domain.problems import Problem

_ACCOUNT_STATUSES = (401, 403, 404, 429)


@dataclass(frozen=True, slots=True)
class Complaint:
    """`detail` is fit to show a user; `code` and `message` are as they came."""

    code: str
    message: str
    detail: str


@dataclass(frozen=True, slots=True)
class Verdicts:
    """How one provider's errors are read. Only its documented `refusals` prove that nothing was made.

    `read` finds an error's code and message in an answer. `phrase` names the entry of `phrases/provider.toml`
    for an error that it knows. `is_spent` tells a 429 that will not pass.
    """

    refusals: Container[int]
    read: Callable[[object], tuple[str, str]]
    phrase: Callable[[Complaint], str | None]
    is_spent: Callable[[Complaint], bool] = lambda complaint: False

    def of_create(self, status: int, complaint: Complaint) -> Refused | Unknown:
        if status not in self.refusals:
            return Unknown(complaint.detail)
        if status == 429 and not self.is_spent(complaint):
            return Refused(Problem("provider.busy", detail=complaint.detail), passing=True)
        otherwise = "account" if status in _ACCOUNT_STATUSES else "bad_request"
        return Refused(self.problem(complaint, otherwise), passing=False)

    def of_task(self, complaint: Complaint) -> NotMade:
        return NotMade(self.problem(complaint))

    def problem(self, complaint: Complaint, otherwise: str = "failed") -> Problem:
        return Problem(f"provider.{self.phrase(complaint) or otherwise}", detail=complaint.detail)
