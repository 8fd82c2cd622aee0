"""What a column's header or a line's label stands for."""

import re
from functools import cache, lru_cache
from string import digits
from typing import Literal

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.words import ASIDE, ends_sentence, fold, has, term, vocabulary

Role = Literal[
    "number", "title", "time", "start", "end", "visual", "dialogue", "speaker", "voice", "audio",
    "unspoken", "action", "notes", "other",
]  # fmt: skip

SPEECH: tuple[Role, ...] = ("dialogue", "voice", "audio")

_LONGEST = 48
_JOINT = lazy(r"[/、&+,|及与和或]| (?:and|or) ")
_IGNORED = lazy(r"[^\w#]|_")
# Of the roles that one header joins, as in 景别/画面.
_PRECEDENCE: tuple[Role, ...] = (
    "visual", "dialogue", "voice", "audio", "time", "unspoken", "title", "action", "speaker", "other",
)  # fmt: skip
_COLON = lazy(
    r"((?:(?<![a-z]{4}\. )[^:：，。,;；!?！？\"“”「」(（【\[)）]|[(（][^()（）:：]{0,30}[)）]"
    r"|[【\[][^【】\[\]:：]{0,30}[】\]]){1,32}+)(?:：|(?<!\d):(?!//)|:(?!\d|//))"
)
_BRACKETED = lazy(r"[【\[]([^【】\[\]:：]{1,24})[】\]] ?[:：]?")
_SPEAKER_MARK = lazy(r"[(（]([^()（）]{2,12})[)）] ?(?=[^\s:：])")
_ARROW = lazy(r"([^\W\d][\w -]{0,15}?) ?(?:→|->|=>|——| [–—] |[|｜](?!.*[|｜])) ?(?=\S)")


def role_of(label: str) -> Role | None:
    """None for a label that is not known, and so for any sentence."""
    return _role(label) if len(label) <= _LONGEST else None


def role_in(row: str) -> Role | None:
    """That of the row's label."""
    return role_of(split_label(row)[0])


def split_label(row: str) -> tuple[str, str]:
    """The label, if it has one, and the text of `画面：…`, `【画面】…`, `(VO) …` or `Visual → …`."""
    if (mark := _SPEAKER_MARK.match(row)) and _is_speaker(mark[1], row):
        return mark[1], row[mark.end() :]
    match = _BRACKETED.match(row)
    if not (match and (_is_known(match[1]) or match[0].endswith((":", "：")))):
        arrow = _ARROW.match(row)
        # "End card – Pack shot" is a title and its picture.
        roles = ("visual", *SPEECH) if arrow and " " in arrow[1] else ("visual", "unspoken", *SPEECH)
        match = arrow if arrow and role_of(arrow[1]) in roles else _COLON.match(row)
    if not match or not any(map(str.isalnum, ASIDE.sub("", match[1]))):
        return "", row
    return match[1].strip(), row[match.end() :].strip()


def _is_speaker(name: str, row: str) -> bool:
    return role_of(name) == "voice" or (ends_sentence(row) and bool(term("person").fullmatch(fold(name))))


def _is_known(label: str) -> bool:
    return bool(role_of(label) or is_film_wide(label) or role_of(label.rstrip(digits)) in SPEECH)


def is_unspoken_mark(aside: str) -> bool:
    """（字幕） or [SFX], and not （字幕+旁白）."""
    return role_of(aside[1:-1]) == "unspoken"


def is_film_wide(label: str) -> bool:
    """Whether the label is of something that holds for the whole film."""
    name = fold(label).replace("_", " ")
    return name in vocabulary()["labels"]["notes"] or name.startswith(tuple(vocabulary()["film_wide"]))


@lru_cache(maxsize=1024)
def _role(label: str) -> Role | None:
    name = fold(label)
    if ASIDE.search(name) and _key(bare := ASIDE.sub("", name)):
        return _with_asides(name, bare)
    # The stroke in V/O joins nothing.
    if whole := _labels()[0].get(_key(name)):
        return whole
    parts = [key for key in map(_key, _JOINT.split(name)) if key and key not in ("s", "秒")] or [_key(name)]
    roles = {_compound(part) for part in parts}
    if len(roles) == 1 or None in roles:
        return None if None in roles else roles.pop()
    if roles == {"start", "end"}:
        return "time"
    if (
        roles & set(SPEECH)
        and "visual" not in roles
        and re.search(r"音效|音乐|声音|audio|sfx|sound|music|bgm", name)
    ):
        return "audio"
    return next((role for role in _PRECEDENCE if role in roles), "other")


def _with_asides(name: str, bare: str) -> Role | None:
    """文案（字幕） and "Copy (on screen)" are captions, and "Tagline (VO)" is spoken."""
    role, asides = _role(bare), {role_of(aside[1:-1]) for aside in ASIDE.findall(name)}
    if (role == "dialogue" and "unspoken" in asides) or _labels()[0].get(_key(name)) == "unspoken":
        return "unspoken"
    return "voice" if role == "unspoken" and "voice" in asides and has("caption", bare) else role


def _key(word: str) -> str:
    return _IGNORED.sub("", word)


def _compound(key: str, depth: int = 3) -> Role | None:
    """The last word decides, unless it only says that the label is of text: 旁白文案."""
    known, before, after = _labels()
    if key in known or not depth:
        return known.get(key)
    cuts = [(key[:at], key[at:]) for at in range(1, len(key))]
    for head, tail in cuts:
        if tail in after and (role := _compound(head, depth - 1)) not in (None, "number"):
            return "dialogue" if role == "speaker" and known.get(tail) == "dialogue" else role
    for head, tail in cuts:
        # Two short Latin words, such as "to" and "no", would spell names.
        if (
            tail in known
            and _is_word(tail)
            and _is_word(head)
            and (head in before or _compound(head, depth - 1))
        ):
            return "speaker" if (known.get(head), known[tail]) == ("speaker", "title") else known[tail]
    return None


def _is_word(key: str) -> bool:
    return len(key) > 2 or key in ("no", "id", "vo", "#") or (len(key) == 2 and not key.isascii())


@cache
def _labels() -> tuple[dict[str, Role], set[str], set[str]]:
    known: dict[str, Role] = {}
    for role, names in vocabulary()["labels"].items():
        for name in names:
            known.setdefault(_key(fold(name)), "notes" if role == "remarks" else role)
    before, after = ({_key(word) for word in vocabulary()["affixes"][side]} for side in ("before", "after"))
    return known, before, after
