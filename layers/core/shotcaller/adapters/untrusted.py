"""Reading an outside service's answer, which may have any shape and say anything."""

import json
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

_DETAIL_CHARS = 200
_SECRETS = re.compile(r"(?:https?://|data:\w+/)\S+|\bBearer \S+|\bsk-[\w*-]+", re.IGNORECASE)
_REQUEST_ID = re.compile(r"Request id:.*", re.IGNORECASE)


def parse_json(content: bytes | str) -> object:
    """None for what is not JSON."""
    try:
        return json.loads(content, strict=False)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str | int) -> object:
    """What lies at `path` in parsed JSON, or None if it has another shape."""
    for step in path:
        if not isinstance(value, dict | list):
            return None
        try:
            value = value[step]  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def text_at(value: object, *path: str | int) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def count_at(value: object, *path: str) -> int | None:
    """A positive number, which may be sent as a string."""
    found = dig(value, *path)
    with suppress(ValueError, OverflowError):
        if isinstance(found, str | int | float) and 0 < float(found) < math.inf:
            return round(float(found))
    return None


def time_at(value: object, name: str, *, per_second: int = 1) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        if count := count_at(value, name):
            return datetime.fromtimestamp(count / per_second, UTC)
    return None


def fit_to_show(text: str, api_key: str) -> str:
    """A service's own words as one short line, without keys or links."""
    if key := api_key.strip():
        text = text.replace(key, "[hidden]")
    text = "".join(char if char.isprintable() else " " for char in text[: 20 * _DETAIL_CHARS])
    line = " ".join(_REQUEST_ID.sub("", _SECRETS.sub("[hidden]", text)).split()).rstrip(".:")
    return line if len(line) <= _DETAIL_CHARS else f"{line[: _DETAIL_CHARS - 1]}…"
