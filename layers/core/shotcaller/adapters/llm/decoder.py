"""From the bytes of a chat completion to chunks. No I/O."""

from shotcaller.adapters.llm.answer_text import AnswerText, Rewritten
from shotcaller.adapters.llm.failures import failure_in_stream
from shotcaller.adapters.llm.sse import LineSplitter
from shotcaller.adapters.llm.tool_calls import ToolCalls
from shotcaller.adapters.untrusted import dig, parse_json, text_at
from shotcaller.ports.chat import ChatFailure, Chunk, Finish, Text, Thinking, Usage

MAX_LINE_BYTES = 2_000_000
_SSE_FIELDS = (":", "event:", "id:", "retry:")
_REASONING = ("reasoning_content", "reasoning")
# Any other reason, such as `abort`, does not say that the answer is whole.
_FINISHES = {
    **dict.fromkeys(("stop", "end_turn", "stop_sequence", "eos", "eos_token"), Finish("stop")),
    **dict.fromkeys(("tool_calls", "function_call"), Finish("stop")),
    **dict.fromkeys(("length", "max_tokens"), Finish("length")),
    **dict.fromkeys(("content_filter", "safety", "sensitive"), Finish("filtered")),
}


class CompletionDecoder:
    """Reads server-sent events, or one plain JSON completion. How the bytes are split makes no difference.

    An error is kept in `failure` instead of raised, so that the chunks ahead of it are not lost.
    `api_key` is only kept out of its message.
    """

    def __init__(self, api_key: str = "", model: str = "") -> None:
        self.ended = False
        self.failure: ChatFailure | None = None
        self._api_key = api_key
        self._lines = LineSplitter(MAX_LINE_BYTES)
        self._text = AnswerText()
        self._calls = ToolCalls(model)
        self._had_event = False
        self._document = ""
        self._finished = False
        self._usage: Usage | None = None

    def feed(self, data: bytes) -> list[Chunk]:
        chunks = self._read(self._lines.feed(data))
        if self._lines.overflowed and not self.ended:
            self._fail(ChatFailure("The model sent a line that is too long."))
        return chunks

    def close(self) -> list[Chunk]:
        """What remains. Usage comes last and once, since some gateways send a running count."""
        chunks = self._read(self._lines.flush())
        if not (self._had_event or self.ended):
            chunks += self._event(parse_json(self._document))
        chunks += self._calls.take()
        return [*chunks, self._usage] if self._usage else chunks

    def _read(self, lines: list[str]) -> list[Chunk]:
        chunks: list[Chunk] = []
        for line in lines:
            if self.ended:
                break
            if line.startswith("data:"):
                self._had_event = True
                data = line.removeprefix("data:").strip()
                self.ended = data == "[DONE]"
                chunks += self._event(parse_json(data))
            elif self._had_event:
                # Some gateways break off with the bare body of an error response.
                self._check(parse_json(line))
            elif not line.startswith(_SSE_FIELDS) and len(self._document) < MAX_LINE_BYTES:
                self._document += line
        return chunks

    def _event(self, event: object) -> list[Chunk]:
        choice = dig(event, "choices", 0)
        self._check(event)
        self._check(choice)
        self._usage = _usage(event) or self._usage
        if self.ended:
            return []
        chunks: list[Chunk] = []
        calling = not self._finished and self._calls.read(choice)
        if calling or any(dig(choice, part, name) for part in ("delta", "message") for name in _REASONING):
            chunks.append(Thinking())
        try:
            if text := self._new_text(choice):
                chunks.append(Text(text))
        except Rewritten:
            self._fail(ChatFailure("The model changed text that it had already sent."))
            return chunks
        finish = _FINISHES.get(text_at(choice, "finish_reason").lower())
        if finish and not self._finished:
            self._finished = True
            calls = self._calls.take()
            chunks += [*calls, Finish("tools") if calls and finish == Finish("stop") else finish]
        return chunks

    def _new_text(self, choice: object) -> str:
        if piece := _content(dig(choice, "delta")):
            return self._text.delta(piece)
        snapshot = _content(dig(choice, "message"))
        return self._text.snapshot(snapshot) if snapshot else ""

    def _check(self, holder: object) -> None:
        if dig(holder, "error"):
            self._fail(failure_in_stream(holder, self._api_key))

    def _fail(self, failure: ChatFailure) -> None:
        self.ended = True
        self.failure = self.failure or failure


def _content(holder: object) -> str:
    content = dig(holder, "content")
    if isinstance(content, list):
        return "".join(text_at(part, "text") for part in content if dig(part, "type") == "text")
    return text_at(content)


def _usage(event: object) -> Usage | None:
    counts = [str(dig(event, "usage", name)) for name in ("prompt_tokens", "completion_tokens")]
    if all(count.isdecimal() and len(count) < 10 for count in counts):
        return Usage(*map(int, counts))
    return None
