"""All three routing tiers without a server, for `eval --model`."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from shotcaller.domain.routing.decision import Route, Situation
from shotcaller.domain.routing.rules import route
from shotcaller.services.models.calls import Calls
from shotcaller.services.models.routing import fast_route, full_route
from shotcaller.services.models.slots import Models
from shotcaller_functions.chat_models import seats
from shotcaller_ops.cli.routing.evaluate import Decide
from shotcaller_ops.errors import BadInput, Failed
from shotcaller_ops.local.config import chat_key, read_choices


@contextmanager
def all_tiers() -> Iterator[Decide]:
    chat = seats(read_choices(os.environ), partial(chat_key, os.environ))
    if chat is None:
        raise BadInput("--model needs SHOTCALLER_LLM_BASE_URL and SHOTCALLER_LLM_MODEL")

    async def by_model(message: str, situation: Situation) -> Route:
        calls = Calls(Models(chat=chat))
        if decided := await fast_route(calls, message, situation) or await full_route(
            calls, message, situation
        ):
            return decided
        raise Failed(" ".join(calls.warnings("en")), "MODEL_FAILED")

    with asyncio.Runner() as runner:

        def decide(message: str, situation: Situation) -> Route:
            decided = route(message, situation)
            return decided if decided.action else runner.run(by_model(message, situation))

        yield decide
