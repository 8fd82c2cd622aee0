"""Several fields on one row: `画面：…；台词：…`."""

import re
from itertools import pairwise

from shotcaller.domain.scripts.assembly.names import is_person, name_of
from shotcaller.domain.scripts.labels import SPEECH, Role, role_in, role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import QUOTATION, letters, masked, term

# These begin a field after any punctuation. Others do so only after a semicolon or a bar.
ANYWHERE: tuple[Role, ...] = ("visual", "time", "unspoken", *SPEECH)

_LABEL_END = lazy(r":(?!//)|[】\]]")
_BOUNDARY = lazy(r"[;|。.!?,、/ ”\"」)【\[]")
_LABEL = lazy(r" *+[^\W_][\w /-]*+(?:\(_*+\))?")
_ASIDE_AFTER_STOP = lazy(r"(?<=[。.!?]) ?\((_++)\)(?= ?[^\s:])")
_TRAILING = lazy(r"(?:[;；|｜,，、/ →➡\ufe0f]|(?<= )[—–-]){1,8}\Z")
_LONGEST_LABEL = 28


def fields_in(row: str) -> list[str]:
    hidden, cuts = masked(row), [0]
    for end in _LABEL_END.finditer(hidden):
        for boundary in _BOUNDARY.finditer(
            hidden, max(cuts[-1] + 1, end.start() - _LONGEST_LABEL), end.start()
        ):
            bracketed = boundary[0] in "【["
            if bracketed == (end[0] != ":") and (_opens_bracketed if bracketed else _opens)(
                row, boundary, end
            ):
                cuts.append(boundary.start() if bracketed else boundary.end())
                break
    marks = (
        found
        for found in _ASIDE_AFTER_STOP.finditer(hidden)
        if role_of(row[slice(*found.span(1))]) == "voice"
    )
    cuts = sorted({*cuts, *(found.start() for found in marks)})
    earlier = [_TRAILING.sub("", row[start:end].strip()) for start, end in pairwise(cuts)]
    return [part for part in (*earlier, row[cuts[-1] :].strip()) if part]


def _opens_bracketed(row: str, boundary: re.Match[str], end: re.Match[str]) -> bool:
    has_text = bool(row[end.end() : end.end() + 2].strip())
    return has_text and role_of(row[boundary.end() : end.start()]) in (*ANYWHERE, "other")


def _opens(row: str, boundary: re.Match[str], end: re.Match[str]) -> bool:
    hidden, mark = boundary.string, boundary[0]
    if not _LABEL.fullmatch(hidden, boundary.end(), end.start()):
        return False
    label = row[boundary.end() : end.start()].strip()
    role = role_of(label)
    if mark in ";|":
        return role is not None or is_person(label)
    opens_name = mark in ".!?" and label[:1].isupper() if label.isascii() else mark in "。!?, "
    is_name = opens_name and _is_somebody(name_of(label))
    if not (role in ANYWHERE or is_name) or _sentence_goes_on(row, end.end()):
        return False
    if mark not in " /、.":
        return True
    before = hidden[max(0, boundary.start() - _LONGEST_LABEL) : boundary.start()]
    word = _BOUNDARY.split(before)[-1]
    in_sentence = word[-1:].isascii() and word[-1:].isalpha() and label[:1].islower()
    return not (in_sentence or (_TRAILING.sub("", f" {word}") and role_of(word + mark + label)))


def _is_somebody(name: str) -> bool:
    """妈妈, or her voice: 妈妈画外音."""
    person = term("person")
    return bool(
        person.fullmatch(name) or ((who := person.match(name)) and role_of(name[who.end() :]) == "voice")
    )


def _sentence_goes_on(row: str, at: int) -> bool:
    """Prose that quotes its speech, and goes on after it, stays one sentence."""
    said = QUOTATION.match(row, at + (row[at : at + 1] == " "))
    after = row[said.end() : said.end() + 2 * _LONGEST_LABEL].lstrip(" ,，。.;；|") if said else ""
    return bool(letters(after)) and not after.startswith(("(", "（")) and not role_in(after)
