"""A lost order, and tying a provider's task to it."""

import logging
from dataclasses import dataclass

from shotcaller.domain.ledger.books import Books
from shotcaller.domain.ledger.searches import found, tie_of, wants_id
from shotcaller.domain.ledger.tasks import Claim, ProviderTask, Resolution, Segment, Task
from shotcaller.domain.orders import Order
from shotcaller.domain.problems import Problem
from shotcaller.domain.sightings import Sighting
from shotcaller.ports.provider import Provider
from shotcaller.services.deps import Deps
from shotcaller.services.generation.submit import order_of
from shotcaller.services.payloads import load_plan
from shotcaller.services.tasks import change_task

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Lost:
    task: Task
    segment: Segment
    claim: Claim
    order: Order

    def could_be(self, sighting: Sighting) -> bool:
        return sighting.made_during(self.claim) and not sighting.differences(self.order)


def lost_order(deps: Deps, task: Task, index: int) -> Lost:
    segment = task.segments[index]
    assert segment.claim is not None
    plan = load_plan(deps, task.owner, task.run_id, task.plan_hash)
    return Lost(task, segment, segment.claim, order_of(plan, task, segment))


def is_taken(deps: Deps, lost: Lost, provider_id: str) -> bool:
    return deps.ledger.get(ProviderTask, tie_of(lost.task, lost.segment, provider_id).id) is not None


def vouched(deps: Deps, provider: Provider, lost: Lost, provider_id: str) -> str:
    """The id to store, once a read shows a task that can be this order. Else raises a `Problem`."""
    sighting = provider.find(provider_id, lost.order)
    if not isinstance(sighting, Sighting):
        raise Problem("recovery.not_shown", detail=sighting.detail)
    if differences := sighting.differences(lost.order):
        raise Problem("recovery.other_order", differences=", ".join(differences))
    if is_taken(deps, lost, sighting.provider_id):
        raise Problem("recovery.taken")
    return sighting.provider_id


def adopt(deps: Deps, lost: Lost, resolution: Resolution) -> bool:
    """Whether the segment took the id, which it does unless another was quicker to either."""
    index, provider_id = lost.segment.index, resolution.provider_id
    assert provider_id is not None

    def change(books: Books) -> Books:
        segment = books.task.segments[index]
        wanting = wants_id(segment)
        return found(books, index, resolution) if wanting and not is_taken(deps, lost, provider_id) else books

    adopted = resolution in change_task(deps, lost.task.id, change).segments[index].resolutions
    if adopted:
        facts = {"task_id": lost.task.id, "index": index, "provider_id": provider_id, "by": resolution.by}
        logger.info("A lost order was found", extra=facts)
    return adopted
