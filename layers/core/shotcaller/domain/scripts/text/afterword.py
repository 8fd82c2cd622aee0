"""Where a script's last shot ends, and the text about the whole film begins."""

import re
from collections.abc import Set

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.assembly.inline import fields_in
from shotcaller.domain.scripts.assembly.names import is_person, name_of
from shotcaller.domain.scripts.assembly.quoted import quotes_in
from shotcaller.domain.scripts.assembly.speech import audio_is_speech
from shotcaller.domain.scripts.chatter import VARIANT_TITLE, is_farewell, is_preface
from shotcaller.domain.scripts.labels import SPEECH, is_film_wide, role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.text.headings import list_item
from shotcaller.domain.scripts.text.rows import Row
from shotcaller.domain.scripts.words import ASIDE, fold, has, is_escaped, is_quoted, masked, term

_OWN = ("visual", "time", *SPEECH)
_SENTENCE_START = lazy(r"(?:(?<=[。!;”\"」])|(?<=\. ))(?![。.,;!])")
_HASHTAGS = lazy(r"(?:#[^\s#\d][^\s#]*+#? *+){2,}+")
_REACH = 120


def is_variant_title(row: Row) -> bool:
    return VARIANT_TITLE.match(fold(row.text)) is not None


def is_chatter(text: str) -> bool:
    """Whether a chatbot says it, before a script or after one."""
    return is_preface(text) or is_farewell(text)


def is_closing(name: str) -> bool:
    return is_film_wide(name) or term("closing").fullmatch(name_of(name)) is not None


def label_in(row: Row) -> str:
    return name_of(split_label(row.text)[0])


def afterword_in(text: str) -> int:
    """The same within a paragraph: "… She leaves. Style: warm.". The text's length where it has none."""
    hidden = "" if is_escaped(text) else masked(text)
    starts = (found.start() for found in _SENTENCE_START.finditer(hidden))
    for start in starts:
        sentence = hidden[start : start + _REACH].lstrip()
        label, said = split_label(sentence)
        if is_film_wide(label) or _holds_throughout(label, said):
            return start
        is_last = not _SENTENCE_START.search(sentence.rstrip("。.! ")[1:])
        if term("film_rule").match(sentence) or (is_last and _is_rule(sentence)):
            return len(text) if _speaks(text[start:]) else start
    return len(text)


def _speaks(text: str) -> bool:
    voiced = any(role_in(part) == "voice" for part in fields_in(text)[1:])
    return voiced or any(quote.spoken for quote in quotes_in(text, frozenset()))


def closing_fields(body: list[Row], used: Set[str], *, terse: bool) -> int:
    """Where the music or the look that only the last shot has begins: it is likelier the film's.

    So are a camera and a sound, where the other shots are `terse`: a row each.
    """
    end = len(body)
    filled = [(at, row) for at, row in enumerate(body) if row.text]
    for at, row in reversed(filled if terse else filled[1:]):
        label, text = split_label(row.text)
        is_said = not label and at and role_in(body[at - 1].text) in SPEECH
        if row.is_escaped or is_said or _speaks(row.text) or name_of(label) in used:
            break
        is_sound = role_of(label) == "audio" and audio_is_speech(text, frozenset()) != (True, True)
        is_rule = not label and _is_rule(fold(row.text).strip("()"), least=1 if terse else 3)
        if (
            is_rule
            or (terse and (is_sound or has("shot_field", label)))
            or (has("film_field", label) and not has("last_cue", text))
        ):
            end = at
        elif not label or role_of(label) or is_person(label):
            break
    return end


def closing_remarks(body: list[Row]) -> int:
    """Below shots of one row each, where the last rows begin that have no label and nothing spoken."""
    end = len(body)
    for at, row in reversed(list(enumerate(body))):
        if row.is_escaped or split_label(row.text)[0] or is_quoted(row.text) or _speaks(row.text):
            return len(body) if row.text.endswith((":", "：")) else end
        end = at
    return end


def _is_rule(sentence: str, *, least: int = 2) -> bool:
    """A clause of it gives a rule for the film, or at `least` so many, and half of them, name its look."""
    clauses = [clause.strip() for clause in re.split("[,、]", sentence[:_REACH])]
    looks = sum(has("look", clause) for clause in clauses)
    return any(map(term("film_rule").match, clauses)) or looks >= max(least, len(clauses) / 2)


def _holds_throughout(label: str, text: str) -> bool:
    return (
        role_of(label) in ("unspoken", "other", "audio")
        and has("throughout", f"{label} {text}")
        and not _speaks(text)
    )


def _is_only_sound(label: str, text: str) -> bool:
    return role_of(label) == "audio" and not audio_is_speech(text, frozenset())[0] and not _speaks(text)


def afterword(body: list[Row], used: Set[str], *, begun: bool, spaced: bool) -> int:
    """`used` are the earlier shots' labels. They are `spaced` if blank rows part their own paragraphs.

    The shot has `begun` if its heading already holds its text.
    """
    roles = [role_in(row.text) for row in body]
    last_own = max((at for at, role in enumerate(roles) if role in ("visual", "dialogue")), default=-1)
    spoken = any(role_of(label) in SPEECH or is_person(label) for label in used)
    apart = ruled = False
    for at, row in enumerate(body):
        if not row.text:
            apart, ruled = True, ruled or row.is_rule
            continue
        label = label_in(row)
        if not is_escaped(row.text) and label not in used:
            if (
                is_variant_title(row)
                or (spoken and term("all_lines").fullmatch(label or name_of(row.text)))
                or _HASHTAGS.fullmatch(row.source.strip())
                or (at > last_own and is_closing(label or _section_name(row)))
            ):
                return at
            if begun and _ends_shot(row, ruled=ruled, apart=apart and at > last_own, spaced=spaced):
                return at
        elif begun and ruled:
            return at
        begun = not row.text.endswith((":", "："))
        apart = ruled = False
    return len(body)


def _section_name(row: Row) -> str:
    """Of "三、注意事项". A longer row, such as 整体色调偏暖, is the shot's own sentence."""
    item = list_item(row)
    name = (item.rest if item else row.text).strip("【】[] ")
    return name if item or row.is_title or role_of(name) or has("closing", name) else ""


def _ends_shot(row: Row, *, ruled: bool, apart: bool, spaced: bool) -> bool:
    label, text = split_label(row.text)
    role = role_of(label or row.text)
    if ruled or (not label and (is_farewell(row.text) or term("comment").match(fold(row.text)))):
        return True
    if _holds_throughout(label, text):
        return True
    if not apart or (role in _OWN and not _is_only_sound(label, text)) or is_person(label) or is_quoted(text):
        return False
    is_header = row.is_title or not text or (ASIDE.fullmatch(row.text) and row.text[0] in "【[")
    if is_header or role == "notes":
        return True
    is_cue = (row.text.isupper() and not HAN.search(row.text)) or is_person(row.text)
    return not (spaced or is_cue or _speaks(row.text))
