"""The vocabulary of `packs/scripts.toml`, and text in the form that it matches."""

import re
from functools import cache
from typing import Any

from shotcaller import packs
from shotcaller.domain.language import Language, say
from shotcaller.domain.routing import lexicon
from shotcaller.domain.scripts.lazy import lazy

# After a label's colon it makes the rest of the row that label's text, as it stands. At the start of a row
# it makes the row a further line of the text above.
ESCAPE = "\\"
ASIDE = lazy(r"[(（\[【][^()（）\[\]【】]*+[)）\]】]")
QUOTATION = lazy(
    r"“[^“”]*+”|「[^「」]*+」|『[^『』]*+』|«[^«»]*+»|(?<![\d])[\"＂][^\"＂]*+[\"＂]"
    r"|(?<![A-Za-z\d])['‘](?:[^'‘’]|(?<=[A-Za-z])['’](?=[a-z]))++['’](?![A-Za-z])"
)

EDGE = r"(?!(?<=[a-z])[a-z])"
ESCAPED_TEXT = lazy(r"(?:：|: )\\")
_LINE_END = lazy(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_SENTENCE_END = lazy(r"[。.!！?？…~～]\Z")
_LONGEST_EXCERPT = 30


def vocabulary() -> dict[str, Any]:
    return packs.table("scripts")


def fold(text: str) -> str:
    """Lower case, half width and simplified. Positions do not move."""
    return lexicon.fold(text).translate(_more_folding())


@cache
def _more_folding() -> dict[int, str]:
    variants = {ord(variant): plain for variant, plain in vocabulary()["variants"].split()}
    return variants | dict.fromkeys(map(ord, "\u3000\xa0\t"), " ")


def source(name: str) -> str:
    return f"(?:{'|'.join(vocabulary()['patterns'][name])})"


@cache
def term(name: str) -> re.Pattern[str]:
    """It never starts or ends inside a Latin word."""
    return re.compile(f"{EDGE}{source(name)}{EDGE}")


def has(name: str, text: str) -> bool:
    return term(name).search(fold(text)) is not None


def rows_of(text: str) -> list[str]:
    return _LINE_END.split(text)


def is_escaped(row: str) -> bool:
    return row.startswith(ESCAPE) or ESCAPED_TEXT.search(row) is not None


def as_label(name: str) -> str:
    """On one line, and without a backslash, which would be read back as an escape."""
    return " ".join(name.replace(ESCAPE, " ").split())


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-1:]) is not None


def is_quoted(text: str) -> bool:
    """Whether it is one quotation, directions apart."""
    return QUOTATION.fullmatch(ASIDE.sub("", text).strip(" 。.")) is not None


def is_placeholder(text: str) -> bool:
    word = fold(text).strip("()[]【】。. ")
    return word in vocabulary()["silence"] or not word.strip("-—–_/\\×")


def unquoted(text: str) -> str:
    """Folded, with the inside of quotations blanked in place."""
    return fold(QUOTATION.sub(_blanked, text))


def masked(text: str) -> str:
    """The same, with the inside of brackets blanked too."""
    return ASIDE.sub(_blanked, unquoted(text))


def _blanked(found: re.Match[str]) -> str:
    return found[0][0] + "_" * (len(found[0]) - 2) + found[0][-1]


def labelled(label: str, text: str, language: Language) -> str:
    return say("script.labelled", language, label=label, text=text) if label else text


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}…"
