from collections import Counter
from datetime import datetime

from shotcaller.domain.ledger.batches import status_of
from shotcaller.domain.plans import Plan
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.turns.result import Offer
from shotcaller.ports.files import Files
from shotcaller.services.batches.reading import Standing
from shotcaller_functions.http.views.base import Omitted, View
from shotcaller_functions.http.views.plans import OfferView, offer_view
from shotcaller_functions.http.views.tasks import TaskView, task_view


class ItemTask(TaskView):
    name: str
    variant_id: Omitted[str]


class BatchView(View):
    """`counts` are of its items, by status. `creditsSpent` includes their earlier attempts."""

    batch_id: str
    agent_run_id: str
    agent_step_id: str
    plan_hash: str
    attempt: int
    status: str
    progress: int
    counts: dict[str, int]
    credits_held: int
    credits_spent: int
    created_at: datetime
    items: list[ItemTask]


class RetryView(OfferView):
    batch_id: str
    item_id: str
    script: str


def retry_view(batch_id: str, item_id: str, run_id: str, offer: Offer, notes: tuple[str, ...]) -> RetryView:
    assert isinstance(offer.plan, Plan)
    script = render_script(offer.plan.script, offer.plan.language)
    return RetryView(
        **dict(offer_view(run_id, offer, notes)), batch_id=batch_id, item_id=item_id, script=script
    )


def batch_view(files: Files, found: Standing) -> BatchView:
    batch, latest = found.batch, [task for _, task in found.items]
    segments = (segment for tasks in found.attempts for task in tasks for segment in task.segments)
    return BatchView(
        batch_id=batch.id,
        agent_run_id=batch.run_id,
        agent_step_id=batch.step_id,
        plan_hash=batch.plan_hash,
        attempt=len(batch.confirmations),
        status=status_of(latest),
        progress=sum(task.progress for task in latest) // len(latest),
        counts=dict(Counter(task.status for task in latest)),
        credits_held=sum(task.hold.total for task in latest),
        credits_spent=sum(segment.credits for segment in segments if segment.file),
        created_at=batch.created_at,
        items=[
            ItemTask(**dict(task_view(files, task)), name=item.name, variant_id=item.variant_id)
            for item, task in found.items
        ],
    )
