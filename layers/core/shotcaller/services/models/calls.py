"""The model calls of one piece of work: time-outs, one retry, fallbacks, and what they used."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import TypeVar

from shotcaller.domain.language import Language, say
from shotcaller.domain.ledger.health import Mishap, ModelHealth, Source
from shotcaller.domain.ledger.runs import ModelUsage
from shotcaller.domain.slots import ChatSlot
from shotcaller.ports.chat import (
    ChatFailure,
    ChatRequest,
    Chunk,
    Finish,
    Message,
    Replay,
    Text,
    ToolCall,
    Usage,
)
from shotcaller.ports.errors import Unavailable
from shotcaller.services.models.health import note_call, resting_after
from shotcaller.services.models.slots import ChatDeps, Models, Seat

logger = logging.getLogger(__name__)

T = TypeVar("T")

_RETRY_PAUSE_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Answer:
    """`message` is ready to join the history. After `length` its last call may be cut short."""

    message: Message
    finish: Finish


class _Unusable(ChatFailure):
    """The model was reached, and gave no whole answer."""

    def __init__(self, why: str, message: Message, finish: Finish | None) -> None:
        super().__init__(why)
        self.answer = Answer(message, finish or Finish("length"))


class Calls:
    def __init__(self, deps: Models, just_read: ModelHealth | None = None) -> None:
        """`just_read` saves the first call of that model a round trip."""
        self._just_read = {just_read.id: just_read} if just_read else {}
        self._deps = deps
        self._shared = deps if isinstance(deps, ChatDeps) else None
        self._failed: dict[Source, tuple[str, str]] = {}
        self.usage: ModelUsage | None = None

    def warnings(self, language: Language) -> tuple[str, ...]:
        """Which providers failed, and how."""
        return tuple(
            say(phrase, language, model=source, cause=cause.rstrip("."))
            for source, (phrase, cause) in self._failed.items()
        )

    async def first(self, slot: ChatSlot, work: Callable[[Seat], Awaitable[T]]) -> T:
        """The work of the slot's first model that raises no `ChatFailure`. Raises one if all do."""
        for seat in (self._deps.chat or {}).get(slot, ()):
            if mishap := await self._resting_after(seat):
                self._failed.setdefault(seat.source, ("models.resting", mishap.message))
                continue
            try:
                done = await work(seat)
            except ChatFailure as failure:
                logger.warning("A model failed", extra={"model": str(seat.source), "cause": str(failure)})
                self._failed[seat.source] = ("models.failed", str(failure))
            else:
                return done
        raise ChatFailure("no model answered")

    async def whole(self, slot: ChatSlot, request: ChatRequest, *, patience: float | None = None) -> str:
        """A finished answer. Given `patience`, each model has one try, and that long to begin."""

        async def answer(seat: Seat) -> str:
            heard: list[str] = []
            if await self.stream(seat, request, heard.append, patience=patience) != Finish("stop"):
                raise ChatFailure("its answer was cut short")
            return "".join(heard)

        return await self.first(slot, answer)

    async def step(self, slot: ChatSlot, request: ChatRequest) -> Answer:
        """One step of a tool loop: words, calls or both.

        An answer that is empty or breaks off is its model's failure. If no other model does better, it is
        returned, so that the loop can ask again. One that broke off ends in `length`.
        """
        unusable: list[Answer] = []

        async def answer(seat: Seat) -> Answer:
            try:
                message, finish = await self._call(seat, request, lambda _: None, None)
                if finish is None:
                    raise _Unusable("its answer was cut short", message, finish)
            except _Unusable as failure:
                unusable.append(failure.answer)
                raise
            return Answer(message, finish)

        try:
            return await self.first(slot, answer)
        except ChatFailure:
            if unusable:
                return unusable[-1]
            raise

    async def stream(
        self, seat: Seat, request: ChatRequest, hear: Callable[[str], None], *, patience: float | None = None
    ) -> Finish | None:
        """One call, and one more after a passing failure that had said nothing. None: it was cut short."""
        _, finish = await self._call(seat, request, hear, patience)
        return finish

    async def _call(
        self, seat: Seat, request: ChatRequest, hear: Callable[[str], None], patience: float | None
    ) -> tuple[Message, Finish | None]:
        spoke = False

        def heard(text: str) -> None:
            nonlocal spoke
            spoke = spoke or bool(text.strip())
            hear(text)

        try:
            try:
                message, finish = await self._once(seat, request, heard, patience)
            except ChatFailure as failure:
                if not failure.passing or spoke or patience:
                    raise
                await asyncio.sleep(_RETRY_PAUSE_SECONDS)
                message, finish = await self._once(seat, request, heard, patience)
            if not (spoke or message.tool_calls) and finish != Finish("filtered"):
                raise _Unusable("its answer was empty", message, finish)
        except ChatFailure as failure:
            await self._note(seat, Mishap(failure.trouble, str(failure)))
            raise
        cut = None if finish else Mishap("other", "its answer was cut short")
        await self._note(seat, cut)
        return message, finish

    async def _once(
        self, seat: Seat, request: ChatRequest, hear: Callable[[str], None], patience: float | None
    ) -> tuple[Message, Finish | None]:
        self._count(seat, calls=1)
        message = Message("assistant", "")
        usual = self._deps.first_token_seconds
        finish, wait = None, min(patience or usual, usual)
        async with aclosing(seat.model.stream(request)) as chunks:
            while True:
                try:
                    async with asyncio.timeout(wait):
                        chunk = await anext(chunks, None)
                except TimeoutError:
                    if finish:
                        return message, finish
                    raise ChatFailure(f"silent for {wait:g} s", trouble="timeout") from None
                except Unavailable:
                    raise ChatFailure("its key could not be read") from None
                wait = self._deps.between_tokens_seconds
                message = _grown(message, chunk, request)
                match chunk:
                    case None:
                        return message, finish
                    case Text(text):
                        hear(text)
                    case Finish():
                        finish = chunk
                    case Usage(read, wrote):
                        self._count(seat, read=read, wrote=wrote)

    async def _resting_after(self, seat: Seat) -> Mishap | None:
        if not self._shared:
            return None
        if health := self._just_read.pop(seat.source.id, None):
            return health.resting_after(self._shared.now())
        return await asyncio.to_thread(resting_after, self._shared, seat.source)

    async def _note(self, seat: Seat, mishap: Mishap | None) -> None:
        if self._shared:
            await asyncio.to_thread(note_call, self._shared, seat.source, mishap)

    def _count(self, seat: Seat, *, calls: int = 0, read: int = 0, wrote: int = 0) -> None:
        """The usage is named after the model that was asked last."""
        used = self.usage or ModelUsage("")
        self.usage = replace(
            used,
            model=seat.source.model,
            calls=used.calls + calls,
            input_tokens=used.input_tokens + read,
            output_tokens=used.output_tokens + wrote,
        )


def _grown(message: Message, chunk: Chunk | None, request: ChatRequest) -> Message:
    match chunk:
        case Text(text):
            return replace(message, text=message.text + text)
        case ToolCall() if request.tools:
            return replace(message, tool_calls=(*message.tool_calls, chunk))
        case Replay():
            return replace(message, replay=chunk)
    return message
