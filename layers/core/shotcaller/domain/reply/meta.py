"""The model's line of JSON, read liberally."""

import json
import re
from collections.abc import Mapping
from typing import cast, get_args

from shotcaller import packs
from shotcaller.domain.params import Kind
from shotcaller.domain.reply.events import Meta
from shotcaller.domain.reply.words import PATTERNS, folded, is_key, text_under, tidy, values
from shotcaller.domain.routing.decision import Action, Refusal
from shotcaller.domain.scripts.lazy import lazy

_NUMBER = r"(\d{1,6}(?:\.\d{1,20})?)"
_SECONDS = lazy(rf"(?:{_NUMBER} ?(?:{PATTERNS['unit']})? ?[-–~] ?)?{_NUMBER} ?(?:{PATTERNS['unit']})?", re.I)
_RATIO = lazy(r"([1-9]\d?) ?[:：/x×] ?([1-9]\d?)")


def json_object(text: str) -> dict[str, object]:
    """The object that `text` spells, or an empty one."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def is_meta(data: Mapping[str, object]) -> bool:
    return any(is_key(key, "action", "mode", "seconds", "ratio", "options", "assets") for key in data)


def read_meta(data: Mapping[str, object]) -> Meta:
    offered = next(iter(values(data, "options")), None)
    # Some models take "options" to mean the video's parameters.
    sources = (data, offered) if isinstance(offered, dict) else (data,)
    seconds = (read_seconds(value) for source in sources for value in values(source, "seconds"))
    ratios = (_RATIO.fullmatch(text_under(source, "ratio")) for source in sources)
    return Meta(
        action=read_action(data),
        mode=text_under(data, "mode").lower() or None,
        seconds=next(filter(None, seconds), None),
        ratio=next((f"{ratio[1]}:{ratio[2]}" for ratio in ratios if ratio), None),
        kind=_kind(data),
        options=_options(offered),
        refusal=next((name for name in get_args(Refusal) if name == data.get("refusal")), None),
    )


def read_action(data: Mapping[str, object]) -> Action | None:
    said = folded(text_under(data, "action"))
    actions = packs.table("reply")["actions"].items()
    return next((cast(Action, action) for action, names in actions if said in names), None)


def read_seconds(value: object) -> float | None:
    """A positive length, from 12, "12", "12s" or the span "3-15s"."""
    match = _SECONDS.fullmatch(str(value).strip()) if isinstance(value, str | int | float) else None
    seconds = round(float(match[2]) - float(match[1] or 0), 3) if match else 0
    return seconds if seconds > 0 else None


def _kind(data: Mapping[str, object]) -> Kind | None:
    kinds: tuple[Kind, ...] = ("video", "image")
    said = (text_under(data, role).lower() for role in ("kind", "action", "mode"))
    return next((kind for word in said for kind in kinds if word.endswith(kind)), None)


def _options(offered: object) -> tuple[str, ...]:
    labels = map(_label, offered) if isinstance(offered, list) else ()
    return tuple(dict.fromkeys(filter(None, labels)))


def _label(option: object) -> str:
    if isinstance(option, dict):
        return text_under(option, "label")
    if isinstance(option, str):
        return tidy(option)
    return str(option) if read_seconds(option) else ""
