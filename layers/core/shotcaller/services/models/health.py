"""Reading and noting a model's health. It is advice, so nothing fails when it cannot be had."""

import logging
import random
import time
from collections.abc import Iterator

from shotcaller.domain.ledger.health import Mishap, ModelHealth, Source
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.ledger import Conflict
from shotcaller.services.deps import Deps
from shotcaller.services.telemetry import Metric, measure

logger = logging.getLogger(__name__)

_TRIES = 4


def health_of(deps: Deps, source: Source) -> ModelHealth:
    return deps.ledger.get(ModelHealth, source.id) or ModelHealth(id=source.id)


def resting_after(deps: Deps, source: Source) -> Mishap | None:
    try:
        return health_of(deps, source).resting_after(deps.now())
    except Unavailable:
        return None


def note_call(deps: Deps, source: Source, mishap: Mishap | None) -> None:
    """In a crowd of writers a call may go uncounted, rather than keep a user waiting."""
    if mishap:
        measure(
            "A call to a model failed", {Metric.MODEL_FAILURES: 1}, model=str(source), trouble=mishap.trouble
        )
    for _ in range(_TRIES):
        try:
            deps.ledger.commit(health_of(deps, source).after(mishap, deps.now()))
            return
        except Conflict:
            time.sleep(random.uniform(0, 0.02))
        except Unavailable:
            break
    logger.warning("A model's health was not noted", extra={"model": str(source)})


def spare_models(deps: Deps) -> Iterator[str]:
    """The fallbacks of the video model that are not failing themselves."""
    catalogue = deps.catalogue
    for spare in map(catalogue.find, catalogue.fallbacks):
        if resting_after(deps, Source(spare.id, catalogue.provider)) is None:
            yield spare.id
