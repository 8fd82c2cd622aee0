"""`===PROMPT===` and `===SCRIPT===`, whole or in part."""

import re

from shotcaller.domain.scripts.lazy import lazy

PROMPT = "===PROMPT==="
SCRIPT = "===SCRIPT==="

_WORD = r"(?:prompt|script)"
_BEGUN = "|".join(word[:length] for word in ("prompt", "script") for length in range(1, 6))
_NUMBERED = rf"{_WORD}[ _]?\d{{0,2}} ?"
_PART = rf"(?<!=)(?:={{3,}}+ ?(?:{_NUMBERED}=*+|{_BEGUN})?|=++)"
_LONGEST = 80

MARKER = lazy(rf"(?<!=)={{3,}}+(?: ?{_NUMBERED}=++|{_WORD}(?=\r?$))", re.I | re.M)
_PARTIAL = lazy(_PART, re.I)
_CUT_OFF = lazy(rf"{_PART}\Z", re.I)


def is_script_marker(marker: str) -> bool:
    return "script" in marker.lower()


def without_cut_marker(text: str) -> str:
    """`text` without the marker that it ends in, or in the middle of."""
    return _CUT_OFF.sub("", text.rstrip())


class MarkerWatch:
    """Holds back whatever may yet turn out to be a marker."""

    def __init__(self) -> None:
        self.held = ""

    def feed(self, char: str) -> tuple[str, str]:
        """The text now known to be no marker, and the marker, if any, that `char` comes after.

        After a marker, `char` has not been taken.
        """
        held = self.held
        if not held and char != "=":
            return char, ""
        if len(held) < _LONGEST and _PARTIAL.fullmatch(held + char):
            self.held += char
            return "", ""
        if marker := MARKER.match(held + char):
            self.held = ""
            return "", marker[0]
        if char != "=":
            self.held = ""
            return held + char, ""
        passed, self.held = (held[:1], held) if not held.strip("=") else (held, char)
        return passed, ""
