"""Telling text that was written for a program from text that may be a script."""

import re

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.labels import SPEECH, role_in
from shotcaller.domain.scripts.lazy import lazy

_SAMPLE, _LONGEST_LINE = 20_000, 400
_JSON = lazy(r"""\{\s*+(?:["'}]|\w+:)|\[\s*+(?:[\[{"\]]|-?[\d.]++\s*+,)""")
_MARKUP = lazy(r"<(?:[?!]|(?:html|head|body|div|table|svg|meta|script|style|section|h1|ul)\b)", re.IGNORECASE)
_TAGGED = lazy(r"</?[A-Za-z][\w:-]*+[\s>/]")
_LOG = lazy(
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d|[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d|\d{1,3}(?:\.\d{1,3}){3} )"
    r"|.{0,40}?\b(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL)\b|Traceback \(|File \".*line \d|at [\w.$]++\("
)
# "t=3s: …" and "from 3 to 8 seconds" open a shot.
_TIMED = lazy(r"(?:(?:t|time) ?= ?|from )\d")
_CODE = lazy(
    r"(?:import|from|package|using) [\w.\"{*]|(?:def|function|func|fn|class) \w++ ?[(:{]"
    r"|(?:const|let|var) \w++ ?[=:]"
    r"|#!|#include|//|return\b|(?:if|for|while|elif|with) .*[:{]$|(?:else|try):"
    r"|(?:echo|cd|export|sudo|pip|npm) "
    r"|(?:SELECT|INSERT INTO|CREATE TABLE|UPDATE|FROM|WHERE) "
    r"|[A-Za-z_][\w.\[\]-]*+ ?[+-]?= ?\S|[A-Za-z_][\w.]*+\(.*\);?$"
    r"|\[[a-z_.-]++\]$|(?:- )?[a-z_][a-z_\d.-]*+:(?: \S++)?$|.*(?:[{}]|\);)$|[a-z-]++: ?[^;]++;$"
)


def machine_kind(text: str) -> str | None:
    """The name of the refusal, if the text is data, markup, a log or code."""
    sample = text.lstrip()[:_SAMPLE]
    lines = [line.strip()[:_LONGEST_LINE] for line in sample.split("\n") if line.strip()]
    if _JSON.match(sample):
        return "data"
    if _MARKUP.match(sample):
        return "markup"
    foreign = [line for line in lines if role_in(line) not in ("visual", "time", *SPEECH)]
    foreign = [line for line in foreign if not _TIMED.match(line)]
    for kind, pattern in (("markup", _TAGGED), ("log", _LOG), ("code", _CODE)):
        if sum(bool(pattern.match(line)) for line in foreign) * 2 > len(lines):
            return kind
    return None


def has_sentences(text: str) -> bool:
    sample = text[:_SAMPLE]
    words = [
        word for word in re.findall(r"[^\W_]+", HAN.sub(" ", sample)) if word.isalpha() and len(word) < 25
    ]
    han = len(HAN.findall(sample))
    return len(words) + han / 2 >= 2 and (han + sum(map(len, words))) * 2 >= len("".join(sample.split()))
