"""Telling a script's own lines from the fences, plan fields and chatter around them."""

import re

from shotcaller.domain.reply.headings import undecorated
from shotcaller.domain.reply.meta import read_seconds
from shotcaller.domain.reply.words import PATTERNS
from shotcaller.domain.scripts import chatter
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import fold, vocabulary

FENCE = lazy(r"\s*+(?:`{3,}+|~{3,}+)[\w-]*+\s*+")

_LONGEST_TITLE = 30
_RULE = lazy(r"[\s=*_#`—-]*+|=+ ?end[\w ]{0,12}=*", re.I)
_LABEL = lazy(r"([^:：，。,!?！？\"“]{1,24})[:：]")
_JSON_OPENS = lazy(r"\[?\s*+\{\s*+(?:[\"']\w+[\"']\s*:|\}|$)|\[$")
_JSON_GOES_ON = lazy(r"[\"{}\]]|\[(?![^\W\d])|[\d.]+,?$")
_JSON_TAIL = lazy(r"\{ ?\"(?:action|mode|duration|seconds|ratio)\" ?:[^{}]*+\}")
_DURATION = (
    rf"(?:{PATTERNS['duration_label']})[\"\s]*+[:：=][\"\s]*+(?:about |约|約)?"
    rf"([\d.–~-]++ ?(?:{PATTERNS['unit']})?)"
)
_DURATION_ROW = lazy(_DURATION, re.I)
_PLAN_FIELD = lazy(rf"\"?(?:{'|'.join((_DURATION, *PATTERNS['plan_fields']))})[\"\s,，;；|。.]*+", re.I)


def label_of(row: str) -> str:
    match = _LABEL.match(undecorated(row))
    return match[1].strip().lower() if match else ""


def has_role(row: str, *roles: str) -> bool:
    return any(label_of(row) in vocabulary()["labels"][role] for role in roles)


def opens_json(row: str) -> bool:
    return bool(_JSON_OPENS.match(row.strip()))


def is_variant_title(row: str) -> bool:
    return bool(chatter.VARIANT_TITLE.match(fold(undecorated(row))))


def untitled(row: str) -> str:
    """Nothing for a title such as "Script 2: Rain", but "Prompt 2:" may have the prompt itself after it."""
    title = chatter.VARIANT_TITLE.match(fold(undecorated(row)))
    if not title:
        return row
    rest = undecorated(row)[title.end() :].strip()
    return rest if len(rest) > _LONGEST_TITLE or any(stop in rest for stop in ",.，。") else ""


def is_preface(row: str) -> bool:
    return chatter.is_preface(undecorated(row))


def is_farewell(row: str) -> bool:
    return chatter.is_farewell(undecorated(row))


def stated_seconds(row: str) -> float | None:
    match = _DURATION_ROW.fullmatch(undecorated(row))
    return read_seconds(match[1]) if match else None


def script_rows(text: str) -> list[str]:
    """The lines of `text` without JSON and plan fields. Fences and rules become blank lines."""
    rows, depth = [], 0
    for row in map(str.strip, text.splitlines()):
        if opens_json(row) or (depth > 0 and _JSON_GOES_ON.match(row)):
            depth += sum(map(row.count, "{[")) - sum(map(row.count, "}]"))
            continue
        depth = 0
        if FENCE.fullmatch(row) or _RULE.fullmatch(row):
            rows.append("")
        elif not _is_plan(undecorated(row)):
            rows.append(_JSON_TAIL.sub("", row).removesuffix("```").rstrip())
    return rows


def _is_plan(row: str) -> bool:
    at = 0
    while field := _PLAN_FIELD.match(row, at):
        at = field.end()
    return 0 < at == len(row)
