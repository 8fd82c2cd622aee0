"""A stored failure in the review's language. The ledger keeps only its words, in its own run's language."""

from shotcaller import packs
from shotcaller.domain.language import Language, say, values_in
from shotcaller.domain.problems import Failure

_AREAS = ("provider", "task", "turn")


def reworded(failure: Failure, language: Language) -> str:
    """By the phrase that it was made from. If none fits, as it was stored."""
    for area in _AREAS:
        for name, entry in packs.table(f"phrases/{area}").items():
            if entry.get("code") != failure.code:
                continue
            for phrase in (entry["en"], entry["zh"]):
                if (values := values_in(phrase, failure.message)) is not None:
                    return say(f"{area}.{name}", language, **values)
    return failure.message
