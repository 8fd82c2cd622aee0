"""What a chatbot writes around its scripts: a preface, a title for each version, and a farewell."""

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import fold, source

VARIANT_TITLE = lazy(lambda: rf"[【\[=]*+ ?{source('variant')}")
_PREFACE = lazy(lambda: source("preface"))
_FAREWELL = lazy(lambda: source("farewell"))


def is_preface(text: str) -> bool:
    return _PREFACE.match(fold(text)) is not None


def is_farewell(text: str) -> bool:
    return _FAREWELL.match(fold(text)) is not None
