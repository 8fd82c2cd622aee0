"""The model slots and their health, for operators."""

from datetime import datetime

from fastapi import APIRouter, Depends

from shotcaller.domain.ledger.health import Source, Trouble
from shotcaller.services.deps import Deps
from shotcaller.services.models.health import health_of
from shotcaller_functions.http.injected import Api, require_operator
from shotcaller_functions.http.views.base import View

router = APIRouter(dependencies=[Depends(require_operator)])


class ErrorView(View):
    trouble: Trouble
    message: str


class HealthView(View):
    """The counts are of the last five minutes."""

    model: str
    provider: str
    calls: int
    successes: int
    success_rate: float | None
    last_error: ErrorView | None
    last_error_at: datetime | None
    breaker_open: bool
    breaker_until: datetime | None


class SlotsView(View):
    slots: dict[str, list[HealthView]]


@router.get("/admin/providers")
def read_slots(deps: Api) -> SlotsView:
    return SlotsView(slots={slot: [_view(deps, one) for one in some] for slot, some in deps.slots.items()})


def _view(deps: Deps, source: Source) -> HealthView:
    health, now = health_of(deps, source), deps.now()
    calls = sum(tally.calls for tally in health.recent(now))
    successes = sum(tally.successes for tally in health.recent(now))
    return HealthView(
        model=source.model,
        provider=source.provider,
        calls=calls,
        successes=successes,
        success_rate=round(successes / calls, 3) if calls else None,
        last_error=ErrorView.model_validate(health.last_error) if health.last_error else None,
        last_error_at=health.last_error_at,
        breaker_open=health.resting(now),
        breaker_until=health.resting_until if health.resting(now) else None,
    )
