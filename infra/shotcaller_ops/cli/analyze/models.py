"""The models that the settings name, to describe and to transcribe a video."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from shotcaller.adapters.speech.choice import speech_service
from shotcaller.domain.analysis.vision import FIRST_TOKEN_SECONDS
from shotcaller.ports.speech import Speech
from shotcaller.services.analysis.describing import describe
from shotcaller.services.analysis.examining import Describe
from shotcaller.services.models.slots import Models
from shotcaller_functions.chat_models import seats
from shotcaller_ops.local.config import chat_key, read_choices, speech_key


def describer(settings: Mapping[str, str]) -> Describe | None:
    chat = seats(read_choices(settings), partial(chat_key, settings))
    if not (chat and chat["analyzer"]):
        return None
    models: Any = Models(chat=chat, first_token_seconds=FIRST_TOKEN_SECONDS)
    return partial(describe, models)


def transcriber(settings: Mapping[str, str]) -> Speech | None:
    choices = read_choices(settings)
    key = speech_key(settings, choices)
    return speech_service(
        choices.speech_provider, choices.speech_endpoint, choices.speech_model, lambda: key, None
    )
