"""Which module has which command. Only the one asked for is imported, so the small ones start fast."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

from shotcaller_ops.cli.printing import print_failure
from shotcaller_ops.errors import BadInput, Failed

if TYPE_CHECKING:
    import typer

# Each is a function for Typer, or a group of commands.
_COMMANDS = {
    "make": "make.command:make",
    "dev": "dev:dev",
    "script": "script.command:app",
    "review": "review.command:review",
    "analyze": "analyze.command:analyze",
    "stitch": "stitch:main",
    "route": "routing.command:route",
    "eval": "routing.command:evaluate",
    "ops": "ops:app",
    "doctor": "doctor.command:doctor",
    "deploy": "deploy:deploy",
}


def run() -> None:
    asked = [name for name in sys.argv[1:2] if name in _COMMANDS]
    try:
        # `stitch` reads its own arguments: loading Typer would take a fifth of its time.
        (_command("stitch") if asked == ["stitch"] else _app(asked or list(_COMMANDS)))()
    except UnicodeEncodeError:
        _fail(BadInput("An argument or a setting is not UTF-8 text."))
    except OSError as error:
        _fail(Failed(f"{error.filename or 'shotcaller'}: {error.strerror or error}"))
    except Failed as error:
        _fail(error)


def _fail(error: Failed) -> NoReturn:
    try:
        print_failure(error, as_json="--json" in sys.argv)
        print(end="", flush=True)
    except OSError:
        # Standard output is what failed, and Python would try it once more as it exits.
        os._exit(error.exit_code)
    sys.exit(error.exit_code)


def _command(name: str) -> Any:
    module, attribute = _COMMANDS[name].split(":")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def _app(names: list[str]) -> "typer.Typer":
    import typer

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def about() -> None:
        """From a chat message to a finished video, paying only for what you confirm, once."""

    for name in names:
        command = _command(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app
