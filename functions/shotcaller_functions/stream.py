"""The stream function: everything that calls a chat model, and the event stream."""

import os

from fastapi import FastAPI

from shotcaller.adapters.media.images import PillowImages
from shotcaller.adapters.secrets import StoredKey
from shotcaller.adapters.sheets import SheetFiles
from shotcaller.adapters.sqs import SqsQueue
from shotcaller.domain.catalogue import build_catalogue
from shotcaller.domain.chinese import writes_traditional
from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.prompts.shipped import shipped
from shotcaller.domain.turns.briefing import layered_prompt
from shotcaller.domain.turns.intent import understand
from shotcaller.domain.turns.turn import Context, Turn
from shotcaller.services.turn.deps import TurnDeps
from shotcaller_functions.chat_models import seats
from shotcaller_functions.http.app import build_app
from shotcaller_functions.settings import Settings
from shotcaller_functions.wiring import shared

# Modules of `http/routes`. An instance loads them in this order, and only as far as its requests need.
AREAS = ("turns", "events", "chat", "answers", "imports")


def wire(settings: Settings) -> TurnDeps:
    chat_models = seats(settings, StoredKey(settings.llm_secret).get) if settings.llm_base_url else None
    return TurnDeps(
        **shared(settings),
        chat=chat_models,
        images=PillowImages(),
        sheets=SheetFiles(),
        analyses=SqsQueue(settings.analysis_queue),
        reviews=SqsQueue(settings.review_queue),
    )


def create_app(deps: TurnDeps, *, on_demand: bool = False) -> FastAPI:
    return build_app(deps, AREAS, on_demand=on_demand)


def warm_up() -> None:
    """Read the packs and compile their patterns, so that no user's turn waits for that."""
    turn = Turn(
        message="给这款保温杯做一条15秒的视频",
        language="zh",
        mode=None,
        references=(),
        product=ProductContext(),
        script=None,
        params=Params(),
        traditional=writes_traditional("视频", usual=False),
    )
    layered_prompt(turn, understand(turn, Context(library=shipped()), build_catalogue("animatic")))


def app() -> FastAPI:
    """What `run.sh` serves."""
    warm_up()
    return create_app(wire(Settings.from_env(os.environ)), on_demand=True)
