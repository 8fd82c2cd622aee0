"""The settings of a deployment: those given, over those that the stack already has."""

from collections.abc import Mapping

from pydantic.alias_generators import to_pascal, to_snake

from shotcaller_functions.settings import PREFIX, Choices
from shotcaller_ops.local.config import BadSettings, StackConfig, chat_key_setting, read_choices

# Lambda allows a function 4 kB of environment. The names and the stack's own values take the rest.
SETTINGS_BYTES = 1800


def merged(
    environ: Mapping[str, str], parameters: Mapping[str, str], keys: Mapping[str, Mapping[str, str]]
) -> StackConfig:
    """A variable that is not set keeps its value, and an empty one returns to its default.

    A stored key is kept only for the address that it was given for.
    """
    before = {PREFIX + to_snake(name).upper(): value for name, value in parameters.items()}
    settings = before | {name: value for name, value in environ.items() if name.startswith(PREFIX)}
    old, new = _keyed(Choices.from_env(before)), _keyed(read_choices(settings))
    for variable, (secret, name, address) in new.items():
        stored = keys.get(secret, {}).get(name)
        earlier = old[variable][2] if variable in old else ""
        if settings.get(variable, "").strip() or not stored:
            continue
        # Tasks that are in flight still need it when their provider is no longer the configured one.
        if address in ("", earlier):
            settings[variable] = stored
        elif earlier and variable not in settings:
            raise BadSettings(f"The address that {variable} is for has changed. Set the key for {address}.")
    config = StackConfig.from_env(settings)
    if (size := sum(len(value.encode()) for value in config.parameters.values())) > SETTINGS_BYTES:
        longest = max(config.parameters, key=lambda name: len(config.parameters[name]))
        raise BadSettings(
            f"The settings take {size} bytes, and Lambda has room for {SETTINGS_BYTES}. "
            f"The longest is {PREFIX}{to_snake(longest).upper()}."
        )
    defaults = dict.fromkeys(map(to_pascal, Choices.model_fields), "") | {"VideoProvider": "animatic"}
    return StackConfig(defaults | config.parameters, config.secrets)


def _keyed(choices: Choices) -> dict[str, tuple[str, str, str]]:
    """For each key's variable: its secret, its name there, and the address that it is sent to."""
    chat = {
        PREFIX + chat_key_setting(name): ("LlmKey", name or "apiKey", url)
        for name, url in choices.chat_endpoints.items()
    }
    return chat | {
        f"{PREFIX}SPEECH_API_KEY": ("SpeechKey", "apiKey", choices.speech_endpoint),
        f"{PREFIX}VIDEO_API_KEY": ("VideoKey", "apiKey", choices.video_endpoint),
    }
