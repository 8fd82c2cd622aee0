"""The SHOTCALLER_ variables of the environment."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches

from shotcaller_functions.settings import PREFIX, Choices
from shotcaller_ops.cli.doctor.findings import Finding
from shotcaller_ops.cli.doctor.services import service_checks
from shotcaller_ops.errors import BadInput
from shotcaller_ops.local.config import StackConfig, chat_key_setting, read_choices

_NOT_CHOICES = ("URL", "API_KEY", "LLM_API_KEY", "VIDEO_API_KEY", "SPEECH_API_KEY")


def settings_and_services() -> Iterator[Finding]:
    """The services are asked only once the settings are valid."""
    try:
        StackConfig.from_env(os.environ)
    except BadInput as error:
        yield from (Finding("settings", "failed", fault) for fault in str(error).splitlines())
        yield from _unknown(endpoints=None)
        return
    choices = read_choices(os.environ)
    yield from list(_unknown(tuple(choices.chat_endpoints))) or [Finding("settings", "ok", "all are valid")]
    with ThreadPoolExecutor() as pool:
        yield from pool.map(lambda check: check(), service_checks(choices, os.environ))


def _unknown(endpoints: tuple[str, ...] | None) -> Iterator[Finding]:
    """A misspelt variable is otherwise ignored in silence."""
    known = [*map(str.upper, Choices.model_fields), *_NOT_CHOICES]
    known += map(chat_key_setting, endpoints or ())
    for name in sorted(name.removeprefix(PREFIX) for name in os.environ if name.startswith(PREFIX)):
        if name not in known and not (endpoints is None and name.startswith("LLM_API_KEY_")):
            advice = "".join(f"Did you mean {PREFIX}{near}?" for near in get_close_matches(name, known, 1))
            yield Finding("settings", "warning", f"{PREFIX}{name} is not a setting, and is ignored", advice)
