"""Telling a speaker's name from any other label."""

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.labels import role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import ASIDE, fold, has, rows_of, source, term

_MOST_CHARACTERS = 10
_MOST_WORDS = 4
_PERSON = lazy(
    rf"(?:(?<![a-z]){source('person')}|^[男女我她他甲乙丙]|^[a-d]$"
    r"|[^ a-z] ?(?:os|vo|同期声?)) ?[a-d\d甲乙丙]?$"
)
# A voice from off screen, or "Coach Dan".
_MARKED = lazy(
    rf"(?i:[(（](?:v\.?o\b|o\.?s\b|off\b|画外|旁白|配音|口播))"
    rf"|^(?i:{source('person')}|dr|mrs?|ms)\.? [A-Z][a-z]+$"
)
_CAST_ENTRY = lazy(r"[,，、;；/]| and |和")
_SEVERAL = lazy(r"[,，、/和&\n]| and ")
_CAST_NAME = lazy(r"[(（:：—–]| - ")


def name_of(label: str) -> str:
    """The same for 小林 and 小林（笑）."""
    return fold(ASIDE.sub("", label)).strip()


def is_short(label: str) -> bool:
    name = name_of(label)
    return len(HAN.findall(name)) <= _MOST_CHARACTERS and len(name.split()) <= _MOST_WORDS


def may_be_name(label: str) -> bool:
    name = name_of(label)
    if is_person(label) and len(name) < 2:
        return True
    return is_short(label) and any(map(str.isalpha, name)) and not has("no_name", name)


def is_one_name(text: str) -> bool:
    return may_be_name(text) and not _SEVERAL.search(text)


def is_like_name(label: str) -> bool:
    """Stricter: as short as a name, and in English with its capital."""
    name = name_of(label)
    shaped = label[:1].isupper() and " " not in name if name.isascii() else len(name) <= 3
    return shaped and may_be_name(label) and not has("says", name)


def is_person(label: str) -> bool:
    return is_short(label) and bool(
        _PERSON.search(name_of(label)) or (_MARKED.search(label) and not role_of(label.split()[-1]))
    )


def names_in(text: str) -> set[str]:
    """Of "Lin (30), Ben: a courier"."""
    entries = (_CAST_NAME.split(entry, maxsplit=1)[0] for entry in _CAST_ENTRY.split(ASIDE.sub("", text)))
    return {name for name in map(name_of, entries) if may_be_name(name) and not role_of(name)}


def cast_of(notes: str) -> set[str]:
    """The names after "角色：", on its line or listed below it."""
    names, listing = set(), False
    for row in rows_of(notes):
        label, text = split_label(row.replace("**", "").strip("-*•# "))
        if term("cast").search(fold(label)) or term("cast").fullmatch(fold(text)):
            listing = not (label and text)
            names |= names_in(text)
        elif listing := listing and not role_of(label):
            names |= names_in(label or _CAST_ENTRY.split(ASIDE.sub("", text))[0])
    return names
