"""How a model has been answering, as every instance sees it, and the breaker that rests a failing one."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from shotcaller.domain.encoding import digest
from shotcaller.domain.ledger.records import Record
from shotcaller.domain.orders import CreateOutcome, Refused, Unknown

Trouble = Literal["quota", "forbidden", "timeout", "other"]

WINDOW = timedelta(minutes=5)
REST = timedelta(seconds=30)
_STRIKES = 3
_REFUSALS: dict[str, Trouble] = {"provider.busy": "quota", "provider.account": "forbidden"}


@dataclass(frozen=True, slots=True)
class Source:
    """A model at a provider."""

    model: str
    provider: str

    @property
    def id(self) -> str:
        return digest(self.provider, self.model)[:32]

    def __str__(self) -> str:
        return f"{self.model} ({self.provider})"


@dataclass(frozen=True, slots=True)
class Mishap:
    trouble: Trouble
    message: str


@dataclass(frozen=True, slots=True)
class Tally:
    minute: datetime
    calls: int
    successes: int


@dataclass(frozen=True, kw_only=True)
class ModelHealth(Record):
    """`strikes` counts the quota, 403 and time-out errors since the last success."""

    stored_as = "health"

    tallies: tuple[Tally, ...] = ()
    last_error: Mishap | None = None
    last_error_at: datetime | None = None
    strikes: int = 0
    resting_until: datetime | None = None

    def resting(self, now: datetime) -> bool:
        return self.resting_until is not None and now < self.resting_until

    def resting_after(self, now: datetime) -> Mishap | None:
        """The error that opened the breaker, while it is open."""
        return self.last_error if self.resting(now) else None

    def recent(self, now: datetime) -> tuple[Tally, ...]:
        return tuple(tally for tally in self.tallies if now - tally.minute < WINDOW)

    def after(self, mishap: Mishap | None, now: datetime) -> "ModelHealth":
        """Strikes outlast a rest, so one more failure after it starts the next."""
        counted = replace(self, tallies=self._tallied(mishap is None, now))
        if mishap is None:
            return replace(counted, strikes=0, resting_until=None)
        fresh = self.last_error_at is not None and now - self.last_error_at < WINDOW
        strike = mishap.trouble != "other"
        strikes = self.strikes * fresh + strike
        until = now + REST if strike and strikes >= _STRIKES else self.resting_until
        return replace(counted, last_error=mishap, last_error_at=now, strikes=strikes, resting_until=until)

    def _tallied(self, success: bool, now: datetime) -> tuple[Tally, ...]:
        minute = now.replace(second=0, microsecond=0)
        by_minute = {tally.minute: tally for tally in self.recent(now)}
        old = by_minute.get(minute, Tally(minute, 0, 0))
        return tuple((by_minute | {minute: Tally(minute, old.calls + 1, old.successes + success)}).values())


def mishap_of(outcome: CreateOutcome) -> Mishap | None:
    """Refusing one order's content says nothing against a provider."""
    if isinstance(outcome, Unknown):
        return Mishap("timeout", outcome.detail)
    if isinstance(outcome, Refused) and outcome.problem.key in _REFUSALS:
        return Mishap(_REFUSALS[outcome.problem.key], str(outcome.problem.values["detail"]))
    return None
