"""Seeing a batch through: every video is saved, and a further attempt buys only what is missing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.make.attempts import other_plan
from shotcaller_ops.cli.make.delivery import ENDED, deliver
from shotcaller_ops.cli.make.file_names import numbered
from shotcaller_ops.cli.make.receipts import Receipt, Receipts
from shotcaller_ops.cli.make.screen import Screen


@dataclass(frozen=True, slots=True)
class BatchPurchase:
    client: Client
    screen: Screen
    receipts: Receipts
    receipt: Receipt
    batch_id: str

    def read(self) -> Json:
        return self.client.call("GET", f"long/batches/{self.batch_id}")

    def owes_files(self, batch: Json) -> bool:
        return any(
            item["status"] not in ENDED
            or ("videoUrl" in item and not self.receipts.saved(self.receipt, item["taskId"]))
            for item in batch["items"]
        )

    def nudge(self, batch: Json) -> None:
        """Repeating the confirmation queues again what a stopped stack lost."""
        with suppress(ApiError):
            self.client.confirm(batch, batch["attempt"])

    def buy_missing(self, batch: Json, *, yes: bool) -> bool:
        if self._was_edited(batch):
            raise other_plan(self.screen)
        credits = sum(item.get("creditsToRetry", 0) for item in batch["items"])
        self.screen.tell("batch.rest", credits=credits)
        if agreed := yes or self.screen.agrees("batch.ask_rest"):
            self.client.confirm(batch, batch["attempt"] + 1)
        return agreed

    def see_through(self, output: Path, *, yes: bool) -> Json:
        """`--yes` agreed to one attempt, so only a person asks for another."""
        report = self._deliver(output)
        while not yes and report["status"] == "failed" and self.buy_missing(report["batch"], yes=False):
            report = self._deliver(output)
        if report["status"] in ENDED and (
            report["status"] == "succeeded" or not report["batch"]["creditsSpent"]
        ):
            self.receipts.discard(self.receipt)
        elif report["status"] in ENDED:
            self.screen.tell("batch.run_again")
        return report

    def _deliver(self, output: Path) -> Json:
        items = self.read()["items"]
        kept: dict[str, list[str]] = {"files": [], "companionFiles": [], "clipFiles": []}
        for number, item in enumerate(items, 1):
            if (saved := self.receipts.saved(self.receipt, item["taskId"])) and saved.is_file():
                kept["files"].append(str(saved))
                continue
            self.screen.tell("batch.following", number=number, count=len(items), name=item["name"])
            report = deliver(self.client, self.screen, item["taskId"], numbered(output, number, item["name"]))
            for path in report["files"]:
                self.receipts.note_saved(self.receipt, item["taskId"], Path(path))
            for kind, paths in kept.items():
                paths += report[kind]
        batch = self.read()
        self.screen.tell("batch.made", made=batch["counts"].get("succeeded", 0), count=len(items), **batch)
        # An item that was left waiting may have ended since, and its video is still to be saved.
        status = "running" if batch["status"] in ENDED and self.owes_files(batch) else batch["status"]
        return {"status": status, "batchId": self.batch_id, "batch": batch, **kept}

    def _was_edited(self, batch: Json) -> bool:
        """The price of the rest is read from each item's last task, and holds only for that task's plan."""
        steps = self.client.call("GET", f"assistant/runs/{batch['agentRunId']}")["steps"]
        now = {step["id"]: step["plan"]["planHash"] for step in steps if "plan" in step}
        return not self.receipt.is_for(batch) or any(
            item["planHash"] != now[item["agentStepId"]] for item in batch["items"]
        )
