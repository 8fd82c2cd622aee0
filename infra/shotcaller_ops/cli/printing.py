"""Plain output. Text from a user, a file or a model never moves the cursor."""

import json
import re
import sys

from shotcaller_ops.errors import Failed

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(value: object) -> str:
    return " ".join(printable(str(value)).split())


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_failure(error: Failed, *, as_json: bool) -> int:
    """Gives the exit status."""
    print(printable(str(error)), file=sys.stderr)
    if as_json:
        print_json({"status": "error", "error": {"code": error.code, "message": str(error)}})
    return error.exit_code
