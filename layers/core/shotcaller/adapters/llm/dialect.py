"""The parameters that one model takes, learned from its complaints."""

import base64
import re
from dataclasses import dataclass, replace

from shotcaller.adapters.llm.tool_calls import PROTOCOL
from shotcaller.adapters.untrusted import dig, parse_json
from shotcaller.ports.chat import ChatRequest, Message, Tool, ToolCall

MAX_RESENDS = 5
_OPTIONAL = {"temperature": "temperature", "stream_options": "stream_options|include_usage"}
_NAMES_THE_LIMIT = re.compile(r"max[_ ]?(?:completion|output|new)?[_ ]?tokens")
_NUMBER = re.compile(r"(?<![\w.-])\d{3,7}(?![\w-])")
_USUAL_CAPS = (16_384, 8_192, 4_096)
_LOWEST_CAP = 1_000


@dataclass(frozen=True, slots=True)
class Dialect:
    """With `fills_context` no limit is sent, and the answer gets whatever room the prompt leaves."""

    limit_name: str = "max_tokens"
    cap: int | None = None
    fills_context: bool = False
    rejected: frozenset[str] = frozenset()

    def body(self, model: str, request: ChatRequest) -> dict[str, object]:
        body: dict[str, object] = {
            "model": model,
            "messages": [_message(message, model) for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            "temperature": request.temperature,
        }
        if request.tools:
            body["tools"] = list(map(_tool, request.tools))
        if not self.fills_context:
            body[self.limit_name] = self.limit(request)
        return {name: value for name, value in body.items() if name not in self.rejected}

    def adapted(self, complaint: str, request: ChatRequest) -> "Dialect":
        """An equal dialect means that the complaint is about something else."""
        complaint = complaint.lower()
        named = {name for name, words in _OPTIONAL.items() if re.search(words, complaint)}
        if named - self.rejected:
            return replace(self, rejected=self.rejected | named)
        if not _NAMES_THE_LIMIT.search(complaint):
            return self
        if "context" in complaint:
            return replace(self, fills_context=True)
        sent = self.limit(request)
        stated = [cap for cap in map(int, _NUMBER.findall(complaint)) if _LOWEST_CAP <= cap < sent]
        if stated:
            return replace(self, cap=max(stated) - ("exclusive" in complaint))
        if "max_completion_tokens" in complaint and self.limit_name == "max_tokens":
            return replace(self, limit_name="max_completion_tokens")
        return replace(self, cap=next((cap for cap in _USUAL_CAPS if cap < sent), self.cap))

    def lasting(self) -> "Dialect":
        """Without what was true of one long prompt only."""
        return replace(self, fills_context=False)

    def limit(self, request: ChatRequest) -> int:
        return min(request.max_tokens, self.cap or request.max_tokens)


def _tool(tool: Tool) -> dict[str, object]:
    function = {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
    return {"type": "function", "function": function}


def _call(call: ToolCall, extra: object) -> dict[str, object]:
    """Servers that parse the history refuse broken arguments, even their own model's."""
    arguments = call.arguments if isinstance(parse_json(call.arguments), dict) else "{}"
    sent = {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
    return {**sent, "extra_content": extra} if extra else {**sent}


def _calling(message: Message, model: str) -> dict[str, object]:
    kept = parse_json(message.payload_for(PROTOCOL, model))
    calls = [_call(call, dig(kept, "extras", call.id)) for call in message.tool_calls]
    sent: dict[str, object] = {"role": "assistant", "content": message.text or None, "tool_calls": calls}
    return sent | {"reasoning_content": dig(kept, "reasoning")} if dig(kept, "reasoning") else sent


def _message(message: Message, model: str) -> dict[str, object]:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.tool_calls:
        return _calling(message, model)
    if not message.images:
        return {"role": message.role, "content": message.text}
    links = (f"data:image/jpeg;base64,{base64.b64encode(image).decode()}" for image in message.images)
    images = [{"type": "image_url", "image_url": {"url": link}} for link in links]
    return {"role": message.role, "content": [{"type": "text", "text": message.text}, *images]}
