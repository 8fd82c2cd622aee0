"""`shotcaller dev`: the local stack, kept running."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.servers import usual_state
from shotcaller_ops.cli.terminal import Terminal
from shotcaller_ops.local.config import StackConfig
from shotcaller_ops.local.stack import Stack, running_stack


def dev(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8787,
    state: Annotated[
        Path | None, typer.Option(help="Where it keeps its state.", show_default="your data folder")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the whole system on this machine, and serve its API."""
    folder, config = state or usual_state("dev"), StackConfig.from_env(os.environ)
    with (
        suppress(KeyboardInterrupt),
        running_stack(folder, config, port=port, tell=Terminal("en").tell) as stack,
    ):
        print(_as_json(stack) if as_json else _as_text(stack), flush=True)
        while True:
            stack.check()
            time.sleep(0.5)


def _console(stack: Stack, key: str) -> str:
    return f"{stack.url}/#key={key}"


def _as_json(stack: Stack) -> str:
    return json.dumps(
        {
            "url": stack.url,
            "consoleUrl": _console(stack, stack.api_key),
            "apiKey": stack.api_key,
            "operatorKey": stack.operator_key,
            "awsEndpoint": stack.aws_endpoint,
        }
    )


def _as_text(stack: Stack) -> str:
    return f"""Shotcaller is running. Ctrl-C stops it.

  Console       {_console(stack, stack.api_key)}
  As operator   {_console(stack, stack.operator_key)}
  API           {stack.url}/api/video
  Operator key  {stack.operator_key}
  AWS emulator  {stack.aws_endpoint}
  State, logs   {stack.state}

To use it from another terminal:

  export SHOTCALLER_URL={stack.url} SHOTCALLER_API_KEY={stack.api_key}
  shotcaller make "make a 15 second ad for my steel flask"
"""
