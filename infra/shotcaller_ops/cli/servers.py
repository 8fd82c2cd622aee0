"""A command's server: the one that the environment names, or a local stack of its own."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from platformdirs import user_data_path

from shotcaller.adapters.endpoints import Misconfigured, bearer, endpoint
from shotcaller.domain.language import Language
from shotcaller_ops.cli.client import Client
from shotcaller_ops.cli.terminal import Terminal
from shotcaller_ops.errors import BadInput
from shotcaller_ops.local.config import StackConfig
from shotcaller_ops.local.stack import Stack, running_stack


def remote_client(language: Language) -> Client | None:
    """None where the environment names no server. The console's link serves as its address."""
    url, api_key = (os.environ.get(f"SHOTCALLER_{name}", "").strip() for name in ("URL", "API_KEY"))
    if not url:
        return None
    if not api_key:
        raise BadInput("SHOTCALLER_URL needs SHOTCALLER_API_KEY")
    try:
        endpoint(url, "")
        bearer(api_key)
    except Misconfigured as error:
        raise BadInput(f"SHOTCALLER_URL or SHOTCALLER_API_KEY cannot be used: {error}") from error
    return Client(url.partition("#")[0], api_key, language, "SHOTCALLER_URL")


def own_stack(state: Path, terminal: Terminal) -> AbstractContextManager[Stack]:
    config = StackConfig.from_env(os.environ)
    terminal.tell("cli.starting")
    return running_stack(state, config, tell=terminal.tell)


def usual_state(command: str) -> Path:
    return user_data_path("shotcaller") / command
