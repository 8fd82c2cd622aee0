"""Finishing what earlier runs of `make` confirmed and did not save."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.make.attempts import (
    PLAN_STALE,
    asks_another,
    is_over,
    next_attempt,
    other_plan,
    partly_made,
    see_through,
    tell_what_is_made,
)
from shotcaller_ops.cli.make.batches import BatchPurchase
from shotcaller_ops.cli.make.delivery import deliver
from shotcaller_ops.cli.make.file_names import file_in
from shotcaller_ops.cli.make.receipts import Receipt, Receipts
from shotcaller_ops.cli.make.screen import Screen
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.cli.outputs import why_unwritable


def finish_earlier(
    client: Client, screen: Screen, receipts: Receipts, wish: Wish, *, yes: bool
) -> Json | None:
    """A report, if one of them was this very request, which is then not bought again."""
    for receipt in receipts.left_behind():
        earlier = _Earlier(client, screen, receipts, receipt, wish, yes)
        try:
            if (report := earlier.finish()) and earlier.is_same:
                return report
        except ApiError as error:
            if error.code != PLAN_STALE:
                raise
            screen.warn(str(error))
            # A new plan would buy again what is made, and only the price of the rest was named.
            if yes and earlier.is_same:
                screen.tell("delivery.not_reordered")
                return {"status": "not_confirmed"}
            receipts.discard(receipt)
    return None


@dataclass(frozen=True, slots=True)
class _Earlier:
    """The purchase of a `receipt`, met by a run that has a `wish` of its own."""

    client: Client
    screen: Screen
    receipts: Receipts
    receipt: Receipt
    wish: Wish
    yes: bool

    @property
    def is_same(self) -> bool:
        return self.receipt.wish == self.wish.digest

    def finish(self) -> Json | None:
        step = _step_of(self.client, self.receipt)
        if "batchId" in step:
            return self._finish_batch(step["batchId"])
        if "taskId" in step:
            return self._finish_task(self.client.call("GET", f"long/status/{step['taskId']}"))
        self.receipts.discard(self.receipt)
        return None

    def _finish_task(self, task: Json) -> Json | None:
        if is_over(task) and not task.keys() & {"videoUrl", "imageUrls"}:
            self.receipts.discard(self.receipt)
            return None
        if (task_id := self._to_follow(task)) is None:
            return None
        if self.receipt.is_for(task):
            report = see_through(self.client, self.screen, task_id, self._place(), yes=self.yes)
        else:
            report = deliver(self.client, self.screen, task_id, self._place())
        if is_over(report["task"]):
            self.receipts.discard(self.receipt)
        if self.is_same and report["status"] == "uncertain":
            if not self.yes and self.screen.agrees("delivery.ask_reorder"):
                self.receipts.discard(self.receipt)
                return None
            self.screen.tell("delivery.not_reordered")
        return report

    def _to_follow(self, task: Json) -> str | None:
        if not partly_made(task):
            return task["taskId"] if self._goes_on(unasked=task["status"] == "uncertain") else None
        if not self._may_buy_rest(task):
            return None
        if not self.receipt.is_for(task):
            raise other_plan(self.screen)
        tell_what_is_made(self.screen, task)
        return next_attempt(self.client, task) if self.yes or asks_another(self.screen, task) else None

    def _finish_batch(self, batch_id: str) -> Json | None:
        purchase = BatchPurchase(self.client, self.screen, self.receipts, self.receipt, batch_id)
        batch = purchase.read()
        if purchase.owes_files(batch):
            if not self._goes_on():
                return None
            purchase.nudge(batch)
        elif not self._may_buy_rest(batch) or (
            batch["status"] != "succeeded" and not purchase.buy_missing(batch, yes=self.yes)
        ):
            return None
        return purchase.see_through(self._place(), yes=self.yes)

    def _goes_on(self, *, unasked: bool = False) -> bool:
        self.screen.tell("delivery.interrupted", message=self.receipt.message)
        return self.yes or unasked or self.screen.agrees("delivery.ask_finish")

    def _may_buy_rest(self, bought: Json) -> bool:
        """A next attempt costs credits, so only the same request, with the same files, makes one."""
        confirmed_at = datetime.fromisoformat(bought["createdAt"]).timestamp()
        return self.is_same and all(file.stat().st_mtime <= confirmed_at for file in self.wish.files)

    def _place(self) -> Path:
        """Another request's goes where it was meant to, unless that name is taken or unwritable."""
        meant, target = Path(self.receipt.output), self.wish.target
        if self.is_same:
            return target
        if why_unwritable(file_in(meant)):
            return target if target.is_dir() else target.parent
        return meant.parent if not meant.is_dir() and (meant.exists() or meant == target) else meant


def _step_of(client: Client, receipt: Receipt) -> Json:
    """It names no task and no batch where the confirmation never arrived."""
    try:
        steps = client.call("GET", f"assistant/runs/{receipt.run_id}")["steps"]
    except ApiError as error:
        if error.status == 404:
            return {}
        raise
    step: Json = next(step for step in steps if step["id"] == receipt.step_id)
    return step
