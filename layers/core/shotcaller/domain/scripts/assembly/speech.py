"""The lines in a dialogue field, and what else people put there."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise

from shotcaller.domain.language import HAN, detect_language, say
from shotcaller.domain.scripts.assembly.names import is_like_name, is_person, may_be_name, name_of
from shotcaller.domain.scripts.assembly.pieces import Piece
from shotcaller.domain.scripts.labels import role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line
from shotcaller.domain.scripts.words import (
    ASIDE,
    ESCAPE,
    QUOTATION,
    ends_sentence,
    fold,
    has,
    is_placeholder,
    is_quoted,
    letters,
    masked,
    term,
)

_NEXT_SPEAKER = lazy(r"(?<=[。.!?…;/”\"」 ])([^\W_]{1,10}+(?: ?\(_*+\))?):(?!\d|//)")
_OPENING = lazy(r"[【\[]([^【】\[\]]{1,12})[】\]]|([^“\"「]{1,12})(?=[“\"「])")
_DASHES = "-–—"
_LAST_SENTENCE = lazy(r"(?<=[。.!！?？]) ?+(\w[^。.!！?？]{1,30}+[。.]?)\Z")
_HONORIFIC = lazy(r"\b(?:mrs?|ms|dr|prof)\. ?$", re.IGNORECASE)
_ITALIC = lazy(r"\*[^*\"“]++\*")
_EITHER = lazy(r"(?<!\b[Vv])/|[+＋&、]")
_TEXT_OF = lazy(r"(?<=..)(?:文案|内容|內容|文本|稿|[ _](?:script|text|copy|lines?))$", re.IGNORECASE)


def speech_in(piece: Piece, speakers: Set[str]) -> Iterator[Line | Field]:
    """Its lines without their quotation marks, and beside them the sounds and captions that it held."""
    own = _speaker_in(piece)
    found = turns(piece.text, speakers, named_only=bool(own))
    if piece.role == "bare" and found[0].speaker:
        # "小林：妈妈：…" is still 小林's.
        found = [Line("", piece.text)]
    for turn in found:
        yield from _spoken(turn.speaker or own, turn.text)


def turns(text: str, speakers: Set[str], *, named_only: bool = False) -> list[Line]:
    """Who says what. With `named_only`, a label is a speaker only if it is known to be a person."""
    named = bool(_turn(text, speakers, named_only).speaker)
    cuts = [
        found.start()
        for found in _NEXT_SPEAKER.finditer(masked(text))
        if _ends_turn(text[max(0, found.start() - 6) : found.start()])
        and (_is_known(found[1], speakers) or (named and is_like_name(text[slice(*found.span(1))])))
    ]
    *earlier, last = (text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)]))
    return [_turn(part, speakers, named_only) for part in (*(each.rstrip("/;； ") for each in earlier), last)]


def said_and_after(text: str) -> tuple[str, str]:
    """In `"Hello." She leaves.` the picture goes on after the words."""
    said = QUOTATION.match(text)
    after = text[said.end() :].lstrip(" ,，。.") if said else ""
    is_prose = letters(ASIDE.sub("", after)) and ":" not in fold(after) and not QUOTATION.match(after)
    return (said[0], after) if said and is_prose and not said[0][-2].isalnum() else (text, "")


def audio_is_speech(text: str, speakers: Set[str]) -> tuple[bool, bool]:
    """Whether an A/V script's audio is speech and not sound, and whether that is sure."""
    speaker = turns(text, speakers)[0].speaker
    if (speaker and not has("sound", speaker)) or is_quoted(text) or is_placeholder(text):
        return True, True
    personal, sound = has("personal", text), has("sound", text)
    if QUOTATION.search(text) or (sound and not personal):
        return False, True
    describes = text[:1].islower() or term("subject").match(fold(text))
    is_sentence = ends_sentence(text) and (len(text.split()) > 2 or len(HAN.findall(text)) > 5)
    return personal or (is_sentence and not describes), personal and not sound


def names_sound(text: str) -> bool:
    """A few words with no full stop, one of them a sound's: "Alarm buzzing"."""
    words = ASIDE.sub("", text).strip()
    brief = len(words.split()) <= 4 and len(HAN.findall(words)) <= 6 and not ends_sentence(words)
    return brief and has("sound", words) and not (has("personal", words) or re.search(r"[:：“\"]", words))


def _is_known(label: str, speakers: Set[str]) -> bool:
    return name_of(label) in speakers or is_person(label) or role_of(label) == "voice"


def _turn(text: str, speakers: Set[str], named_only: bool) -> Line:
    # Such a speaker would be read back as an escape.
    if text.startswith(ESCAPE):
        return Line("", text)
    label, words = split_label(text)
    if label and (
        _is_known(label, speakers) or (may_be_name(label) and (not named_only or is_quoted(words)))
    ):
        return Line(label, words)
    opening = _OPENING.match(text)
    if opening:
        name, words = (opening[1] or opening[2]).strip(), text[opening.end() :].strip()
        dashed = name.endswith(tuple(_DASHES)) and is_like_name(name := name.rstrip(f"{_DASHES} "))
        if (dashed or _is_known(name, speakers)) and (opening[1] or is_quoted(words)):
            return Line(name, words)
    return Line("", text)


def _ends_turn(before: str) -> bool:
    """A space alone parts turns in Chinese, but only words in English."""
    last = "" if _HONORIFIC.search(before) else before.rstrip()[-1:]
    return bool(last) and last not in ":：" and not (last.isascii() and (last.isalnum() or last == ","))


def _speaker_in(piece: Piece) -> str:
    """旁白文案 and 字幕/旁白 are spoken by 旁白, and 台词（小林） by 小林."""
    if piece.role == "bare":
        return piece.label
    if piece.role == "voice":
        voices = (part.strip() for part in _EITHER.split(piece.label) if role_of(part) == "voice")
        return _TEXT_OF.sub("", piece.label if ASIDE.search(piece.label) else next(voices, piece.label))
    asides = () if piece.in_cell else ASIDE.findall(piece.label)
    return " ".join(aside[1:-1].strip() for aside in asides).strip()


def _spoken(speaker: str, written: str) -> Iterator[Line | Field]:
    fields: list[Field] = []
    text = ASIDE.sub(lambda aside: _set_aside(aside[0], fields), written).strip()
    text, sound = _without_sound(text)
    fields += [_direction(sound)] if sound else []
    is_character, bare = bool(speaker) and role_of(speaker) is None, ASIDE.sub("", text)
    # A character can say "None."
    if is_placeholder(text) and not (is_character and ends_sentence(text) and letters(text)):
        if is_character:
            yield _direction(f"{speaker} {text}".strip())
    elif letters(text) and (not letters(bare) or (is_placeholder(bare) and not is_character)):
        yield _direction(f"{speaker} {text}".strip() if text[0] in "([" else speaker + text)
    elif _ITALIC.fullmatch(text) and has("sound", text) and not speaker:
        yield _direction(text.strip("*"))
    elif not is_character and term("only_sound").fullmatch(fold(text)):
        yield _direction(f"{speaker} {text}".strip())
    else:
        yield Line(speaker, _unquoted(text))
    yield from fields


def _without_sound(text: str) -> tuple[str, str]:
    """Of `"Hello." + upbeat music` and of `Hello. MUSIC UNDER`."""
    if (last := _LAST_SENTENCE.search(text)) and term("only_sound").fullmatch(fold(last[1])):
        return text[: last.start()], last[1]
    said = QUOTATION.match(text)
    after = text[said.end() :].lstrip(" +＋,，;；/") if said else ""
    joint = text[said.end() :].lstrip()[:1] if said else ""
    added = joint in ("+", "＋") and not QUOTATION.search(after)
    closed = said and (not said[0][-2].isalnum() or joint == "/")
    return (said[0], after) if said and (added or (closed and names_sound(after))) else (text, "")


def _set_aside(aside: str, fields: list[Field]) -> str:
    label, text = split_label(aside[1:-1].strip())
    if role_of(label) != "unspoken" or not text:
        return aside
    fields.append(Field(label, text))
    return ""


def _direction(text: str) -> Field:
    return Field(say("script.direction", detect_language(text)), text)


def _unquoted(text: str) -> str:
    found = QUOTATION.search(text)
    if not (found and is_quoted(text) and found[0][1:-1].strip()):
        return text
    before, after = text[: found.start()], text[found.end() :]
    return text if letters(ASIDE.sub("", before)) else f"{before}{found[0][1:-1].strip()}{after}"
