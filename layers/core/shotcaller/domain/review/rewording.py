"""A stored failure in the review's language. The ledger keeps only its words, in its own run's language."""

import re

from shotcaller import packs
from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Failure

_AREAS = ("provider", "task", "turn")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def reworded(failure: Failure, language: Language) -> str:
    """By the phrase that it was made from. If none fits, as it was stored."""
    for area in _AREAS:
        for name, entry in packs.table(f"phrases/{area}").items():
            if entry.get("code") != failure.code:
                continue
            for phrase in (entry["en"], entry["zh"]):
                if (values := _values(phrase, failure.message)) is not None:
                    return say(f"{area}.{name}", language, **values)
    return failure.message


def _values(phrase: str, message: str) -> dict[str, str] | None:
    """What was put in the phrase's placeholders, if the message was made from it."""
    parts = _PLACEHOLDER.split(phrase)
    found = re.fullmatch("(.*)".join(map(re.escape, parts[::2])), message, re.DOTALL)
    return dict(zip(parts[1::2], found.groups(), strict=True)) if found else None
