"""Which language a user writes, and our phrases in it."""

import re
from typing import Literal

from shotcaller import packs

Language = Literal["zh", "en"]

HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_ENGLISH_GLUE = re.compile(r"\b(?:a|an|the|for|of|this|my|our|me|with|about|is|please)\b", re.IGNORECASE)


def detect_language(text: str, default: Language = "en") -> Language:
    """A product's name in the other language does not change the answer."""
    han, words = len(HAN.findall(text)), len(_LATIN_WORD.findall(text))
    if not han:
        return "en" if words else default
    english = words + 3 * len(_ENGLISH_GLUE.findall(text))
    return "zh" if 2 * han > english else "en"


def say(key: str, language: Language, /, **values: object) -> str:
    """The phrase `area.name` from `packs/phrases/area.toml`."""
    area, name = key.split(".")
    phrase: str = packs.table(f"phrases/{area}")[name][language]
    if language == "zh":
        values |= {name: _in_chinese(str(values[name])) for name in ("cause", "detail") if name in values}
    return phrase.format(**values)


def values_in(phrase: str, text: str) -> dict[str, str] | None:
    """What was put in the phrase's placeholders, if the text was made from it."""
    parts = _PLACEHOLDER.split(phrase)
    found = re.fullmatch("(.*)".join(map(re.escape, parts[::2])), text, re.DOTALL)
    return dict(zip(parts[1::2], found.groups(), strict=True)) if found else None


def _in_chinese(cause: str) -> str:
    for english, chinese in packs.table("causes").items():
        if (values := values_in(english, cause)) is not None:
            return str(chinese).format(**values)
    return cause
