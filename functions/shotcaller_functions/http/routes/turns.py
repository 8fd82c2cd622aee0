"""A turn, as a stream or as one answer."""

import asyncio
from dataclasses import replace
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request
from pydantic import AliasChoices, Field, StringConstraints, model_validator

from shotcaller.domain.batch_planning import items_named
from shotcaller.domain.language import detect_language, say
from shotcaller.domain.params import Params
from shotcaller.domain.plans import MAX_ITEMS
from shotcaller.domain.policy import Mode
from shotcaller.domain.prompts.selection import NO_CATEGORY
from shotcaller.domain.reply.events import Meta, ReplyText
from shotcaller.domain.routing.decision import LONGEST_MESSAGE
from shotcaller.domain.turns.events import MediaStatus, TurnEvent
from shotcaller.domain.turns.result import TurnResult
from shotcaller.services.turn.deps import TurnDeps
from shotcaller.services.turn.lease import Opening
from shotcaller.services.turn.opening import TurnRequest, open_turn
from shotcaller.services.turn.play import play
from shotcaller_functions.http.bodies import (
    Body,
    Id,
    MessageText,
    ParamsBody,
    ProductBody,
    ScriptText,
    SkillBody,
    params_of,
    product_of,
)
from shotcaller_functions.http.errors import as_problem, error_body
from shotcaller_functions.http.injected import Turns, UserId, rate_limited
from shotcaller_functions.http.streaming import DONE, EventStream, Write, frame, while_connected
from shotcaller_functions.http.variants import Scripts, language_of, variants_in
from shotcaller_functions.http.views.turns import TurnView, turn_view

router = APIRouter(prefix="/assistant", dependencies=[Depends(rate_limited)])


class AssetBody(Body):
    asset_id: Id


class TurnBody(Body):
    message: MessageText
    conversation_id: Id | None = None
    client_turn_id: Id | None = None
    mode: Mode | None = None
    skills: list[SkillBody] | None = Field(None, max_length=50)
    category_id: Annotated[str, StringConstraints(max_length=200)] | None = None
    topic_id: Id | None = None
    assets: list[AssetBody] | None = Field(None, max_length=30)
    product_id: Id | None = None
    product_context: ProductBody | None = None
    script: ScriptText | None = None
    scripts: Scripts | None = Field(None, validation_alias=AliasChoices("scripts", "variants"))
    params: ParamsBody | None = None

    def request(self) -> TurnRequest:
        return TurnRequest(
            message=self.message,
            conversation_id=self.conversation_id,
            client_turn_id=self.client_turn_id,
            mode=self.mode,
            skill_ids=tuple(skill.id for skill in self.skills or ()),
            category_id=NO_CATEGORY if self.category_id == "" else self.category_id,
            topic_id=self.topic_id,
            asset_ids=tuple(asset.asset_id for asset in self.assets or ()),
            product_id=self.product_id,
            product=product_of(self.product_context),
            script=self.script if self.script and self.script.strip() else None,
            params=params_of(self.params),
            variants=variants_in(self.scripts or []),
        )


class BatchBody(TurnBody):
    """Beside `scripts`, the message may say how to rewrite them, and may be left out."""

    message: Annotated[str, StringConstraints(max_length=LONGEST_MESSAGE)] = ""
    count: int | None = Field(None, ge=1, strict=True)
    item_ids: list[Id] | None = Field(None, min_length=1, max_length=MAX_ITEMS)

    @model_validator(mode="after")
    def _something_to_do(self) -> Self:
        if not (self.message.strip() or self.scripts):
            raise ValueError("give a message, scripts, or both")
        if self.item_ids and not (self.message.strip() and self.scripts):
            raise ValueError("itemIds needs the scripts, and a message that says how to rewrite them")
        return self

    def request(self) -> TurnRequest:
        asked = super().request()
        asked = replace(asked, batch=True, params=Params(count=self.count).over(asked.params))
        if self.scripts and not self.message.strip():
            return replace(
                asked,
                message=say("batch.title", language_of(self.scripts), count=len(asked.variants)),
                rewrite=(),
            )
        return replace(asked, rewrite=items_named(asked.variants, self.item_ids) if self.item_ids else None)


async def opened(http: Request, deps: TurnDeps, user_id: str, request: TurnRequest) -> Opening:
    http.state.language = detect_language(request.message)
    return await asyncio.to_thread(open_turn, deps, user_id, request)


@router.post("/chat/parse-stream")
async def parse_stream(http: Request, deps: Turns, user_id: UserId, body: TurnBody) -> EventStream:
    return _streamed(http, deps, await opened(http, deps, user_id, body.request()))


@router.post("/chat/batch-plan-stream")
async def batch_plan_stream(http: Request, deps: Turns, user_id: UserId, body: BatchBody) -> EventStream:
    return _streamed(http, deps, await opened(http, deps, user_id, await asyncio.to_thread(body.request)))


def _streamed(http: Request, deps: TurnDeps, opening: Opening) -> EventStream:
    ids = opening if isinstance(opening, TurnResult) else opening.lease

    async def produce(write: Write) -> None:
        def send(fields: dict[str, object]) -> None:
            write(frame({"agentRunId": ids and ids.run_id, **fields}))

        send({"type": "agent_run", "conversationId": ids and ids.conversation_id})
        try:
            result = await play(deps, opening, lambda event: send(_fields(event)))
            send({"type": "done", **turn_view(result).sent()})
        except Exception as error:
            send({"type": "error", **error_body(http, as_problem(error))})
        write(DONE)

    return EventStream(produce)


@router.post("/chat/parse")
async def parse(http: Request, deps: Turns, user_id: UserId, body: TurnBody) -> TurnView:
    return await whole(http, deps, await opened(http, deps, user_id, body.request()))


async def whole(http: Request, deps: TurnDeps, opening: Opening) -> TurnView:
    return turn_view(await while_connected(http.receive, play(deps, opening, lambda event: None)))


def _fields(event: TurnEvent) -> dict[str, object]:
    if isinstance(event, MediaStatus):
        return {
            "type": "media_status",
            "assetId": event.asset_id,
            "status": event.stage,
            "message": event.message,
        }
    if isinstance(event, Meta):
        return {"type": "meta", "action": event.action, "mode": event.mode, "duration": event.seconds}
    if isinstance(event, ReplyText):
        return {"type": "delta", "text": event.text}
    return {"type": "script_delta", "text": event.text, "scriptIndex": event.script_index}
