"""The vocabulary of `packs/reply.toml`, and loose look-up in a model's JSON."""

from collections.abc import Mapping
from typing import Any

from shotcaller import packs
from shotcaller.domain.scripts.lazy import lazy

_WORDS = packs.table("reply")
_DEEPEST = 16
_SEPARATORS = lazy(r"[\s_-]")

PATTERNS: Mapping[str, Any] = _WORDS["patterns"]


def folded(word: str) -> str:
    return _SEPARATORS.sub("", word).lower()


def is_key(key: str, *roles: str) -> bool:
    return any(folded(key) in _WORDS["keys"][role] for role in roles)


def values(data: Mapping[str, object], role: str) -> list[object]:
    """What `data` holds under any of the names for `role`, the likeliest first."""
    known = {folded(key): value for key, value in data.items()}
    return [known[name] for name in _WORDS["keys"][role] if name in known]


def text_under(data: Mapping[str, object], role: str) -> str:
    return next(
        (text for value in values(data, role) if isinstance(value, str) and (text := tidy(value))), ""
    )


def tidy(text: str) -> str:
    """JSON escapes can spell half of a surrogate pair, which could never be stored."""
    return text.encode(errors="ignore").decode().strip()


def noted(data: Mapping[str, object], depth: int = 0) -> list[str]:
    """A row of text for each member that says something."""
    return [f"{tidy(key)}: {text}" for key, value in data.items() if (text := flat(value, depth + 1))]


def flat(value: object, depth: int = 0) -> str:
    """Any value as one row of text."""
    if value is None or depth > _DEEPEST:
        return ""
    if isinstance(value, dict):
        return ", ".join(noted(value, depth))
    if isinstance(value, list):
        return "; ".join(filter(None, (flat(item, depth + 1) for item in value)))
    return tidy(str(value))
