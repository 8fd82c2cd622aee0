"""The tool calls of a chat completion, put together from their fragments."""

import json
from dataclasses import dataclass
from uuid import uuid4

from shotcaller.adapters.llm.answer_text import mended
from shotcaller.adapters.untrusted import dig, text_at
from shotcaller.ports.chat import Chunk, Replay, ToolCall

PROTOCOL = "openai"


def new_call_id() -> str:
    return f"call_{uuid4().hex[:24]}"


@dataclass(slots=True)
class _Draft:
    id: str
    name: str = ""
    arguments: str = ""
    extra: object = None


class ToolCalls:
    """Also keeps what some services want back: the reasoning, and each call's `extra_content`."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._drafts: list[_Draft] = []
        self._open: dict[str, _Draft] = {}
        self._reasoning = ""

    def read(self, choice: object) -> bool:
        """Whether `choice` held any of a call."""
        self._reasoning += text_at(choice, "delta", "reasoning_content")
        self._reasoning = text_at(choice, "message", "reasoning_content") or self._reasoning
        whole, pieces = (dig(choice, part, "tool_calls") for part in ("message", "delta"))
        if isinstance(whole, list) and whole:
            self._drafts, self._open = [], {}
            for index, call in enumerate(whole):
                self._add(index, call)
        elif isinstance(pieces, list):
            for piece in pieces:
                self._add(dig(piece, "index"), piece)
        return bool(whole or pieces)

    def take(self) -> list[Chunk]:
        """The calls so far, each with an id of its own, and then their replay."""
        drafts = {}
        for draft in self._drafts:
            drafts[draft.id if draft.id and draft.id not in drafts else new_call_id()] = draft
        self._drafts, self._open = [], {}
        calls = [ToolCall(id, draft.name, mended(draft.arguments)) for id, draft in drafts.items()]
        extras = {id: draft.extra for id, draft in drafts.items() if draft.extra}
        if not (calls and (extras or self._reasoning)):
            return [*calls]
        kept = json.dumps({"reasoning": self._reasoning, "extras": extras})
        return [*calls, Replay(PROTOCOL, self._model, kept)]

    def _add(self, index: object, piece: object) -> None:
        id, draft = mended(text_at(piece, "id")), self._open.get(str(index))
        name = mended(text_at(piece, "function", "name"))
        # Some gateways give every call the same index, or none.
        if draft is None or (name and id and draft.id and id != draft.id):
            draft = self._open[str(index)] = _Draft(id)
            self._drafts.append(draft)
        arguments = dig(piece, "function", "arguments")
        draft.id, draft.name = draft.id or id, draft.name or name
        draft.arguments += json.dumps(arguments) if isinstance(arguments, dict) else text_at(arguments)
        draft.extra = dig(piece, "extra_content") or draft.extra
