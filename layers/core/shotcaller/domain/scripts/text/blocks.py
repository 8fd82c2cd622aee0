"""A heading and the rows below it, as a raw shot."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shotcaller.domain.language import HAN, detect_language, say
from shotcaller.domain.scripts.assembly.inline import fields_in
from shotcaller.domain.scripts.assembly.names import is_like_name, is_person, is_short, name_of
from shotcaller.domain.scripts.labels import role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import RawShot
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.text.marks import SEPARATORS, is_only_time, take_time
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row, undressed
from shotcaller.domain.scripts.words import (
    ASIDE,
    ESCAPE,
    ends_sentence,
    fold,
    has,
    is_escaped,
    is_placeholder,
    is_quoted,
    term,
)

_BAR = lazy(r"[|｜\t]")
_SENTENCE = lazy(r"[，。；：:;|｜\t“\"「]|\.$|.{41}")
_OPENING_ASIDE = lazy(rf"^({ASIDE.pattern})[:：]")
_CUE = lazy(r"[A-Z][A-Z\d .'’#-]{1,24}")


def raw_shot(row: Row, heading: Heading, body: list[Row], above: list[Field]) -> RawShot:
    """`above` is what a section's title says of the shot."""
    texts = [each.text for each in body]
    texts = list(_with_cues_joined(texts if heading.canonical else _with_colons(texts)))
    time, title, rest = _heading_parts(row, heading, texts)
    own = [(at, text) for at, text in enumerate(texts) if text][:2]
    for at, text in own:
        if not time and is_only_time(text):
            time, texts[at] = text.strip(":："), ""
        elif not (time or heading.canonical) and role_in(text) == "visual" and text.endswith((")", "）")):
            time, texts[at] = take_time(text)
    number = [] if heading.number is None else [Field("#", str(heading.number))]
    opening = list(_cells(rest))
    # The assembler counts rows from the heading's.
    first = opening.pop().text if opening and not opening[-1].label else ""
    prose = Field("", "\n".join((first, *texts)))
    return RawShot(row.number, title, time, (*number, *above, *opening, prose, *heading.cells))


def _heading_parts(row: Row, heading: Heading, body: list[str]) -> tuple[str, str, str]:
    """Its time, its title, and what is already the shot's text."""
    if heading.canonical and heading.rest.startswith(ESCAPE):
        title, closed, after = heading.rest[1:].rpartition(ESCAPE)
        if closed:
            return take_time(after)[0], title, take_time(after)[1]
    if heading.title:
        time, title = take_time(heading.title)
        return time or heading.time, title, ""
    if is_escaped(heading.rest):
        return heading.time, "", heading.rest
    time, rest = (heading.time, heading.rest) if heading.time else take_time(heading.rest)
    rest = re.sub(r"^(?:[.．](?!\d)|[ ,]*+[-=]{1,2}>)", "", rest).lstrip(SEPARATORS)
    rest = _OPENING_ASIDE.sub(r"\1", rest)
    label, text = split_label(rest)
    timed = bool(time) and fold(f"{time}):") in fold(row.text)
    # 产品 and CTA are labels within a shot, and name one where they head it.
    if (
        role_of(label) == "other"
        and not heading.canonical
        and (timed or not text or (time and label.isupper()))
    ):
        return time, label, text
    if role_of(label):
        return time, "", rest
    if parted := _title_and_text(rest, timed=timed):
        return time, *parted
    rest = rest.rstrip(SEPARATORS)
    title = rest[1:-1].strip() if ASIDE.fullmatch(rest) and not heading.canonical else rest
    return (time, title, "") if _is_title(title, row, heading, body) else (time, "", rest)


def _title_and_text(rest: str, *, timed: bool) -> tuple[str, str] | None:
    """Of "开场 画面：…", and of "开场（3秒）：…", whose colon is `timed`."""
    title, *fields = fields_in(rest) or [""]
    if fields and role_in(fields[0]) == "visual" and _is_brief(title):
        return title, rest[len(title) :].lstrip(SEPARATORS)
    title, text = split_label(rest)
    return (title, text) if timed and text and title and _is_brief(title) and not is_person(title) else None


def _is_brief(text: str) -> bool:
    short = len(HAN.findall(text)) <= 5 and len(text.split()) <= 3
    return short and not (has("framing", text) or _SENTENCE.search(text))


def _is_title(text: str, row: Row, heading: Heading, body: list[str]) -> bool:
    labels = [split_label(each)[0] for each in body if each]
    pictured = any(role_of(label) == "visual" for label in labels)
    if heading.canonical:
        return not _SENTENCE.search(text) or (pictured and not re.search(r"[:：“\"]", text))
    # A name may stand in quotation marks, where no sentence does.
    if _SENTENCE.search(text.strip('"“”') if row.is_title and text[-2:-1].isalnum() else text):
        return False
    described = "" in labels or any(role_of(label) in ("action", "number") for label in labels)
    return pictured or (described and (row.is_title or _is_brief(text)))


def _cells(rest: str) -> Iterator[Field]:
    """Between bars, what follows the picture and has no label is sound or speech."""
    pictured = False
    parts = [rest] if is_escaped(rest) else _BAR.split(rest)
    for part in filter(None, map(undressed if parts[1:] else str.strip, parts)):
        role = role_in(part)
        if part != rest and not role and is_only_time(part) and read_stamp(part):
            yield Field(say("script.duration", detect_language(rest)), part)
        elif not role and part != rest and (is_placeholder(part) or (pictured and _may_be_said(part))):
            yield Field(say("script.audio", detect_language(rest)), part)
        else:
            pictured |= role == "visual" or not (
                role or len(part) <= 4 or term("framing").fullmatch(fold(part))
            )
            yield Field("", part)


def _may_be_said(text: str) -> bool:
    return is_quoted(text) or ends_sentence(text) or has("personal", text)


def _with_colons(texts: list[str]) -> list[str]:
    """A label may stand alone above its text with no colon. Only in such a shot is "Logo" one too."""
    alone = {
        at: role
        for at, (text, below) in enumerate(pairwise(texts))
        if below and not split_label(text)[0] and text[-1:].isalpha() and (role := role_of(text))
    }
    if not {"visual", "dialogue"} & {*alone.values()}:
        return texts
    marked = list(texts)
    for at in alone:
        if marked[at - 1 : at] == texts[at - 1 : at]:
            marked[at] += ":"
    return marked


def _with_cues_joined(texts: list[str]) -> Iterator[str]:
    """A screenplay has the speaker on a row of its own, above the words. The count of rows stays."""
    at = 0
    while at < len(texts):
        end = at + 1
        if _is_cue(texts[at]) or _is_named_above(texts, at):
            while end < len(texts) and _is_said(texts[end], first=end == at + 1):
                end += 1
        if end > at + 1:
            words = ("" if HAN.search(texts[at]) else " ").join(texts[at + 1 : end])
            yield say("script.dialogue", "en", text=f"{texts[at]}: {words}")
            yield from [""] * (end - at - 1)
        else:
            yield texts[at]
        at = end


def _is_cue(text: str) -> bool:
    name = ASIDE.sub("", text).strip()
    if not name or not is_short(text) or role_of(name) not in (None, "voice") or has("framing", name):
        return False
    if _CUE.fullmatch(name):
        return not (has("shown", name) or has("camera", name) or name.endswith((".", " END")))
    return is_person(name) and term("person").fullmatch(name_of(name)) is not None


def _is_named_above(texts: list[str], at: int) -> bool:
    """Any name is a cue where it opens a paragraph, and the action just above has it."""
    name = ASIDE.sub("", texts[at]).strip()
    if at < 2 or texts[at - 1] or len(name) < 2 or not (name.isalpha() and is_like_name(name)):
        return False
    is_other = role_of(name) or has("framing", name) or has("shown", name)
    return not is_other and any(name in text and name != text for text in texts[max(0, at - 8) : at])


def _is_said(text: str, *, first: bool) -> bool:
    return bool(text) and not is_escaped(text) and not role_in(text) and (first or not _is_cue(text))
