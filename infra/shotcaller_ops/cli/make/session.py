"""One `make`: from the message to the saved file."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from shotcaller_ops.cli.client import ApiError, Client, Json, available
from shotcaller_ops.cli.make.attempts import is_over, see_through
from shotcaller_ops.cli.make.batches import BatchPurchase
from shotcaller_ops.cli.make.receipts import Receipt, Receipts
from shotcaller_ops.cli.make.resuming import finish_earlier
from shotcaller_ops.cli.make.screen import Screen
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.errors import BadInput


@dataclass(frozen=True, slots=True)
class Session:
    """`run` gives a report: its `status`, the turn's fields, and any `task`, `batch` and `files`."""

    client: Client
    screen: Screen
    receipts: Receipts
    wish: Wish
    yes: bool

    def run(self) -> Json:
        if report := finish_earlier(self.client, self.screen, self.receipts, self.wish, yes=self.yes):
            return report
        turn = self._converse()
        if "plan" in turn:
            turn = self._retimed(turn)
            return turn | self._buy(turn)
        if "clarification" in turn:
            self._withdraw(turn)
        return turn | {"status": "no_plan"}

    def _converse(self) -> Json:
        wish = self.wish
        self._check_ids("skill", wish.skills, "public/assistant-skills", "skills")
        self._check_ids(
            "category", {wish.category or "none"} - {"none"}, "public/assistant-category-packs", "categories"
        )
        assets = [{"assetId": self.client.upload(file, video=file is wish.video)} for file in wish.files]
        turn = self.client.turn(wish.turn | {"assets": assets}, self.screen.stream)
        self.screen.finish_turn(turn)
        while asked := turn.get("clarification"):
            self.screen.show_question(turn)
            if self.yes or not (text := self.screen.ask("make.ask_answer")):
                self.screen.tell("make.unanswered")
                break
            numbered = {str(number): option["id"] for number, option in enumerate(asked["options"], 1)}
            answer = {"optionId": numbered[text]} if text in numbered else {"text": text}
            turn = self.client.answer(turn["agentRunId"], asked["id"], answer)
            self.screen.finish_turn(turn)
        turn.pop("type", None)
        return turn

    def _check_ids(self, kind: str, ids: Collection[str], path: str, name: str) -> None:
        """A turn only warns of an unknown id, and `--yes` would then buy what was not meant."""
        known = [entry["id"] for entry in self.client.call("GET", path)[name]] if ids else []
        for unknown in (one for one in ids if one not in known):
            raise BadInput(self.screen.phrase(f"make.unknown_{kind}", name=unknown, known=", ".join(known)))

    def _retimed(self, turn: Json) -> Json:
        """The turn with a plan in which the lines fit, if there is one and the user takes it."""
        offer, plan = turn["scripts"][0].get("retiming"), turn["plan"]
        if (
            self.yes
            or "items" in plan
            or not _too_long(turn)
            or not offer
            or not self.screen.agrees("make.ask_retime", seconds=offer["seconds"])
        ):
            return turn
        path = f"assistant/runs/{turn['agentRunId']}/steps/{plan['agentStepId']}/plan"
        edited = self.client.call("PATCH", path, {"planHash": plan["planHash"], "script": offer["text"]})
        script = self.client.call("POST", "assistant/script/check", {"script": offer["text"]})
        self.screen.show_script(script["text"], 1)
        return turn | {"plan": edited["plan"], "scripts": [script]}

    def _buy(self, turn: Json) -> Json:
        plan = turn["plan"]
        self.screen.show_plan(plan, available(self.client.call("GET", "account")["credits"]))
        too_long = _too_long(turn)
        agreed = False
        try:
            agreed = self._agreed(turn, too_long=too_long)
        finally:
            if not agreed:
                self._withdraw(turn)
                self.screen.tell("make.not_confirmed")
        if not agreed:
            return {"status": "not_confirmed"}
        wish, run_id, target = self.wish, turn["agentRunId"], self.wish.target
        receipt = Receipt(
            run_id, plan["agentStepId"], wish.digest, wish.message[:80], str(target), plan["planHash"]
        )
        with self.receipts.keeping(receipt):
            confirmed = self.client.confirm(plan | {"agentRunId": run_id}, plan["attempt"], force=too_long)
            if "items" in plan:
                batch = BatchPurchase(self.client, self.screen, self.receipts, receipt, confirmed["batchId"])
                return batch.see_through(target, yes=self.yes)
            report = see_through(self.client, self.screen, confirmed["taskId"], target, yes=self.yes)
            if is_over(report["task"]):
                self.receipts.discard(receipt)
            return report

    def _agreed(self, turn: Json, *, too_long: bool) -> bool:
        """`--yes` agrees only to a plan that nothing went wrong with."""
        if not self.yes:
            return self.screen.agrees(
                "make.ask_anyway" if too_long else "make.ask_confirm", credits=turn["plan"]["credits"]
            )
        if turn["degraded"] or too_long:
            self.screen.tell("make.yes_degraded" if turn["degraded"] else "make.yes_too_long")
            return False
        return True

    def _withdraw(self, turn: Json) -> None:
        with suppress(ApiError):
            self.client.call("POST", f"assistant/runs/{turn['agentRunId']}/cancel")


def _too_long(turn: Json) -> bool:
    if items := turn["plan"].get("items"):
        return any(item["lateShots"] for item in items)
    return bool(turn["scripts"][0]["issues"]) and turn["plan"]["kind"] == "video"
