"""The operator's settings, checked before anything starts."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError
from pydantic.alias_generators import to_pascal

from shotcaller.adapters.llm.protocols import not_installed
from shotcaller_functions.settings import PREFIX, Choices
from shotcaller_ops.errors import BadInput


class BadSettings(BadInput):
    pass


@dataclass(frozen=True, slots=True)
class StackConfig:
    """The template's parameters, and the keys for its secrets, both by logical id."""

    parameters: dict[str, str]
    secrets: dict[str, dict[str, str]] = field(repr=False)

    @staticmethod
    def from_env(environ: Mapping[str, str]) -> "StackConfig":
        choices = read_choices(environ)
        parameters = {
            to_pascal(name): str(value) for name, value in choices.model_dump(exclude_unset=True).items()
        }
        llm_keys = {name or "apiKey": chat_key(environ, name) for name in choices.chat_endpoints}
        keys = {
            "SpeechKey": {"apiKey": speech_key(environ, choices)},
            "VideoKey": {"apiKey": video_key(environ, choices)},
        }
        return StackConfig(parameters, {"LlmKey": llm_keys, **keys})


def read_choices(environ: Mapping[str, str]) -> Choices:
    try:
        choices = Choices.from_env(environ)
    except ValidationError as error:
        faults = (
            "".join(f"{PREFIX}{str(name).upper()}: " for name in fault["loc"])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        )
        raise BadSettings("\n".join(faults)) from error
    if missing := not_installed(choices.chat_protocols().values()):
        install = f"{sys.executable} -m pip install '.[protocols]'"
        raise BadSettings(f"The {missing[0]} protocol needs an extra. In Shotcaller's folder, run: {install}")
    return choices


def chat_key(environ: Mapping[str, str], endpoint: str) -> str:
    return environ.get(PREFIX + chat_key_setting(endpoint), "").strip()


def chat_key_setting(endpoint: str) -> str:
    """The default endpoint has no name."""
    return f"LLM_API_KEY_{endpoint.upper()}".rstrip("_")


def video_key(environ: Mapping[str, str], choices: Choices) -> str:
    key = environ.get(f"{PREFIX}VIDEO_API_KEY", "").strip()
    if choices.video_endpoint and not key:
        raise BadSettings(f"{PREFIX}VIDEO_PROVIDER={choices.video_provider} needs {PREFIX}VIDEO_API_KEY")
    return key


def speech_key(environ: Mapping[str, str], choices: Choices) -> str:
    """A server of one's own may need none."""
    key = environ.get(f"{PREFIX}SPEECH_API_KEY", "").strip()
    if choices.speech_provider and not (key or choices.speech_base_url):
        raise BadSettings(f"{PREFIX}SPEECH_PROVIDER={choices.speech_provider} needs {PREFIX}SPEECH_API_KEY")
    return key
