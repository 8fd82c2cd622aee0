"""What a review's model has been told and has said: an append-only log, with checkpoints."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from shotcaller.domain.ledger.records import LogItem
from shotcaller.domain.review.evidence import Passage

# Who wrote an entry is known by this field alone, which no provider is sent and no text can forge.
Source = Literal["user", "model", "tool", "runtime", "checkpoint"]
Notice = Literal[
    "plan_state",
    "pending_plan",
    "empty_output",
    "invalid_output",
    "truncated_tool_arguments",
    "limit_reached",
    "proposal_returned",
]

_GLIMPSE_CHARACTERS = 200
_MOST_GLIMPSES = 60


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str


class Refused(Exception):
    """A tool call that is not carried out. The message tells the model why."""


@dataclass(frozen=True, kw_only=True)
class Said:
    """A model's answer has `calls`, and the `replay` that its provider wants back with them.

    A tool's result names its call, and has the `passages` that the model is shown.
    A checkpoint stands for every entry before `keeps_from`.
    """

    source: Source
    text: str = ""
    notice: Notice | None = None
    calls: tuple[Call, ...] = ()
    replay: tuple[str, str, str] | None = None
    call_id: str = ""
    passages: tuple[Passage, ...] = ()
    keeps_from: int = 0

    @property
    def content(self) -> str:
        """As a provider is sent it."""
        if not self.passages:
            return self.text
        shown = [{"id": one.id, "title": one.title, "text": one.text} for one in self.passages]
        return as_data(passages=shown, **json.loads(self.text or "{}"))

    @property
    def characters(self) -> int:
        return len(self.content) + sum(len(call.arguments) for call in self.calls)


@dataclass(frozen=True, kw_only=True)
class Entry(LogItem):
    stored_as = "review"

    said: Said


def as_data(**facts: object) -> str:
    return json.dumps(facts, ensure_ascii=False, separators=(",", ":"))


def from_user(**facts: object) -> Said:
    return Said(source="user", text=as_data(**facts))


def notice(kind: Notice, **facts: object) -> Said:
    return Said(source="runtime", notice=kind, text=as_data(notice=kind, **facts))


def result(call: Call, passages: Sequence[Passage] = (), **facts: object) -> Said:
    return Said(source="tool", call_id=call.id, passages=tuple(passages), text=as_data(**facts))


def window(history: Sequence[Entry]) -> list[Said]:
    """What the model is sent: the latest checkpoint, and everything that it does not stand for."""
    latest = [entry.said for entry in history if entry.said.source == "checkpoint"][-1:]
    first = latest[0].keeps_from if latest else 0
    return latest + [one.said for one in history if one.seq >= first and one.said.source != "checkpoint"]


def passages_read(history: Iterable[Entry]) -> list[Passage]:
    return [passage for entry in history for passage in entry.said.passages]


def checkpoint(history: Sequence[Entry], most_characters: int) -> Said | None:
    """One is due when the window is too long. It keeps the user's words whole, and the latest exchange."""
    answers = [entry.seq for entry in history if entry.said.source == "model"]
    folded = max((entry.said.keeps_from for entry in history), default=0)
    if sum(said.characters for said in window(history)) <= most_characters or len(answers) < 2:
        return None
    if answers[-1] <= folded:
        return None
    earlier = [entry for entry in history if entry.seq < answers[-1]]
    told = [
        one.said for one in earlier if one.said.source == "user" or one.said.notice == "proposal_returned"
    ]
    read = {passage.id: passage.text[:_GLIMPSE_CHARACTERS] for passage in passages_read(earlier)}
    text = as_data(
        earlier=[json.loads(said.text) for said in told],
        openingsOfPassagesRead=dict(list(read.items())[-_MOST_GLIMPSES:]),
        passagesRead=len(read),
    )
    return Said(source="checkpoint", text=text, keeps_from=answers[-1])
