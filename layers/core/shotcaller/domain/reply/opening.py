"""Finding where the model's first line of JSON ends."""

import re

from shotcaller.domain.reply.meta import json_object
from shotcaller.domain.scripts.lazy import lazy

_LONGEST = 4000
_OBJECT = lazy(r'\{\s*(?:"|$)')
_FENCE = lazy(r"`{1,2}|```(?:j|js|jso|json)?\s*", re.I)


class Opening:
    """Collects the start of an answer until it is a whole object, or plainly is none."""

    def __init__(self) -> None:
        self._fence = ""
        self._json: list[str] = []
        self._depth = 0
        self._quoted = self._escaped = False

    @property
    def text(self) -> str:
        return self._fence + "".join(self._json)

    @property
    def is_json(self) -> bool:
        return bool(_OBJECT.match("".join(self._json)))

    @property
    def fenced(self) -> bool:
        return bool(self._fence)

    @property
    def data(self) -> dict[str, object]:
        return json_object("".join(self._json)) if len(self._json) <= _LONGEST else {}

    def feed(self, char: str) -> bool:
        """Whether that settles it."""
        if self._json or char == "{":
            self._json.append(char)
            self._follow(char)
            return self._depth == 0 or len(self._json) > _LONGEST
        if not self._fence and (char.isspace() or char == "\ufeff"):
            return False
        self._fence += char
        return len(self._fence) > _LONGEST or not _FENCE.fullmatch(self._fence)

    def _follow(self, char: str) -> None:
        if self._escaped:
            self._escaped = False
        elif char == '"':
            self._quoted = not self._quoted
        elif self._quoted:
            self._escaped = char == "\\"
        else:
            self._depth += (char == "{") - (char == "}")
