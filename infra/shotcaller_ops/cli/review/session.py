"""One review at the terminal: its question, its progress, its evidence and its diff."""

import secrets
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import ndiff
from pathlib import Path

from shotcaller_ops.cli.client import ApiError, Client, Json
from shotcaller_ops.cli.printing import printable
from shotcaller_ops.cli.terminal import YES, Terminal

_POLL_SECONDS = 0.4
_NO = ("n", "no", "不", "否", "不要", "拒绝")


@dataclass(frozen=True, slots=True)
class Session:
    """When it is `quiet`, standard output is left for the JSON."""

    client: Client
    terminal: Terminal
    yes: bool
    quiet: bool

    def run(self, body: Json, documents: Sequence[Path]) -> Json:
        """The retrospective, or the review as it stands where nobody answered."""
        for file in documents:
            self.client.call(
                "POST", "account/documents", {"name": file.name, "assetId": self.client.upload(file)}
            )
        review = self.client.call(
            "POST", "assistant/reviews", body | {"clientReviewId": secrets.token_hex(16)}
        )
        path = f"assistant/reviews/{review['agentRunId']}"
        try:
            while review["phase"] != "retrospective":
                if (following := self._next(review, path)) is None:
                    self.terminal.tell("review.cli_waiting", id=review["agentRunId"])
                    return review
                review = following
        except KeyboardInterrupt:
            with suppress(ApiError):
                self.client.call("POST", f"{path}/cancel")
            raise
        ended = self.client.call("GET", f"{path}/retrospective")
        if not ended["proposal"]:
            self._show(self._report(ended))
        self._show([ended["result"], self.terminal.phrase("review.cli_cost", **ended["cost"])])
        return ended

    def _next(self, review: Json, path: str) -> Json | None:
        if review["phase"] == "brief":
            asked = review["question"]
            text = self.terminal.ask("review.cli_question", question=asked["question"])
            return self.client.answer(review["agentRunId"], asked["id"], {"text": text}) if text else None
        if review["phase"] == "proposal":
            self._show(self._report(review))
            return self._decide(path, {"proposalId": review["proposal"]["id"]})
        self.terminal.tell("review.cli_researching")
        while (review := self.client.call("GET", path))["phase"] == "research":
            time.sleep(_POLL_SECONDS)
        return review

    def _decide(self, path: str, named: Json) -> Json | None:
        answer = YES[0] if self.yes else self.terminal.ask("review.cli_accept")
        if not answer:
            return None
        if answer.lower() in YES:
            return self.client.call("POST", f"{path}/accept", named)
        return self.client.call(
            "POST", f"{path}/reject", named | {"reason": "" if answer.lower() in _NO else answer}
        )

    def _show(self, lines: Iterable[str]) -> None:
        print(printable("\n".join(lines)), file=sys.stderr if self.quiet else sys.stdout, flush=True)

    def _report(self, review: Json) -> Iterator[str]:
        yield review["summary"]
        yield from (f"! {warning}" for warning in review["warnings"])
        if review["evidence"]:
            yield f"\n{self.terminal.phrase('review.cli_findings')}"
        for number, finding in enumerate(review["evidence"], 1):
            yield f"{number}. {finding['text']}"
            for cited in finding["citations"]:
                quote = "" if cited["quote"] in finding["text"] else f" {' '.join(cited['quote'].split())}"
                yield f"   [{cited['title']}]{quote}"
        if proposal := review["proposal"]:
            yield f"\n{self.terminal.phrase('review.cli_proposal')}"
            for change in proposal["changes"]:
                yield self.terminal.phrase(f"review.cli_{change['action']}", **change)
                old, new = (str((change[side] or {}).get("text", "")) for side in ("before", "after"))
                yield from (
                    f"   {line}" for line in ndiff(old.splitlines(), new.splitlines()) if line[0] in "+-"
                )
            yield from (f"! {one['message']}" for one in proposal["differences"])
            yield from (f"! {warning}" for warning in proposal["warnings"])
        yield ""
