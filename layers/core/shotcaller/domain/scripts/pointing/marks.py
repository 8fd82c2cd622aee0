"""The scaffolding of a script: shot marks, times and labels. Patterns are over folded text."""

import re

from shotcaller.domain.routing.lexicon import term
from shotcaller.domain.scripts import stamps
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import ASIDE, letters

_COUNT = r"(?:\d{1,3}(?!\d)|[一二三四五六七八九十]{1,3}+)"
_NAMED_SHOT = (
    rf"(?:(?:分镜头?|镜头|shot|scene) ?#?{_COUNT}(?![直点样秒个转]|\.\d| ?s\b)"
    rf"|第 ?{_COUNT} ?个?(?:分镜|镜头?|幕))"
)
_LEAD = r"[ \t#*>|\[【(-]{0,8}"

HEADING = lazy(rf"^{_LEAD}{_NAMED_SHOT}|[\[【]{_NAMED_SHOT}", re.M)
SHOT_MARK = lazy(
    rf"{HEADING.pattern}|(?<=[。;.!?]) ?{_NAMED_SHOT}(?= ?[:(,])"
    rf"|^{_LEAD}\d{{1,3}}(?: ?[.、)|\t](?!\d[^\s|])|\r?$)",
    re.M,
)
TIME = lazy(lambda: rf"(?<![\d.a-z])(?<!\d:)(?:{stamps.TIME}|{term('duration').pattern})")
LABEL = lazy(r"([^:,.。;!?|<>\t\n\"“”「」()\[\]【】]{1,24}(?:\([^()\n]{1,24}\))?)[*】\] ]{0,3}:(?!\d\d|//)")


def key_of(label: str) -> str:
    """Its letters without its directions, by which a model's spelling is matched with the source's."""
    return letters(ASIDE.sub("", label)).lower()


def stands_apart(folded: str, start: int, end: int) -> bool:
    """Whether a time is a mark, and not part of a sentence such as "boils in 3 seconds"."""
    before, after = folded[max(0, start - 8) : start].rstrip(" "), folded[end : end + 8]
    spaced_from_han = folded[start - 1 : start] == " " and not before[-1:].isascii()
    opens = spaced_from_han or not before[-1:].isalpha()
    return opens and not (after[:1].isalpha() or (after[:1] == " " and before[-1:] == ","))
