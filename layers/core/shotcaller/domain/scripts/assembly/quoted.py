"""Speech inside a sentence. A quoted sign, caption or name is none."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from shotcaller.domain.language import HAN
from shotcaller.domain.scripts.assembly.names import is_like_name, is_person, name_of
from shotcaller.domain.scripts.assembly.speech import names_sound
from shotcaller.domain.scripts.labels import role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Line
from shotcaller.domain.scripts.words import (
    ASIDE,
    QUOTATION,
    ends_sentence,
    fold,
    has,
    is_placeholder,
    letters,
    masked,
    source,
    term,
)

_REACH = 60
_LONGEST_NAME = 8
_SENTENCE_BREAK = lazy(r"[。!?;]|(?<!v\.o)(?<!mr)(?<!dr)\.(?= )")
# What may stand between the verb and the words.
_AFTER_VERB = lazy(
    r"[着了道]?(?:一?[句声])?[ ,:–—-]*|[^,:]{0,12}:\s*|(?: [a-z' -]{1,40}|,[a-z ]{1,20})[,:] *"
    r"| (?:[a-z]{1,16}ly|(?:to|at|into) [a-z ]{1,16}) "
)
_SAID_AFTER = lazy(
    rf"[ ,—-]{{0,3}}[^,。.!?;:]{{0,24}}?(?<![a-z]){source('says')}(?![a-z])[^:“\"]{{0,24}}?(?:[,。.;]|$)"
)
_SHOWN_SAYS = lazy(rf"(?<![a-z])(?:{source('shown')}(?: on [a-z ]{{1,24}}?|上)?|that|which) ?$")
_UNQUOTED = lazy(
    rf"(?<![a-z])(?:{source('says')}(?: ?\(_*+\)|, [a-z]{{1,16}}ly)?: ?"
    r"|(?:vo|voice[ -]?over|narrator) [-–—] |(?:旁白|口播)——)(?![“\"「'‘ ])"
)
# "Dad, laughing: …" and 妈妈一脸惊喜：….
_MANNER = lazy(
    rf"(?<![a-z]){source('person')}(?P<manner>(?:, ?|(?![ -~]))[^,。.!?;:“”\"()]{{1,20}}): ?(?=\w)"
)
_UNSAID = lazy(rf"{source('unsaid')}{source('says')}[ :]?$")
_SOMEBODY = lazy(r"[她他]|\b(?:s?he|they)\b")
# `Tom: "…"` and `[Mia, teasing]: "…"`.
_CUE = lazy(
    r"(?:[\[【]([^\[\]【】,，]{1,24}+)[^\[\]【】]{0,40}[\]】]"
    r"|^ ?(\w{1,16})(?: ?\([^()]{0,30}\))?)[:：] ?$"
)
# After `"…,"` any verb is one of saying.
_TAG = lazy(r" (?:s?he|it|they|the [a-z]{1,16}|[A-Z][a-z]{1,16}) [a-z]{1,16}(?:s|ed)\b")
# "… Mia says" and "Mia grins and says".
_PROPER = lazy(
    r"(?<![A-Za-z])(?!(?:The|An?|Male|Female|Then|She|He|They|It|In|On|At|As|With|And)\b)([A-Z][a-z]+)"
    r" (?:[a-z]+s(?: (?!as |while |s?he )[a-z]+){0,4} and )?$"
)


@dataclass(frozen=True, slots=True)
class Quote:
    line: Line
    spoken: bool = True
    sure: bool = True


def quotes_in(prose: str, speakers: Set[str]) -> Iterator[Quote]:
    """What is spoken in one row of prose, and what may be."""
    done, previous = 0, None
    for found in QUOTATION.finditer(prose):
        text, lead = found[0][1:-1].strip(), prose[max(done, found.start() - _REACH) : found.start()]
        runs_on = previous if done and not letters(lead).strip("和and") else None
        done, answers = found.end(), previous is not None and previous.spoken
        if letters(text):
            previous = _judged(text, _last_sentence(lead), prose[done : done + _REACH], speakers, runs_on)
            # In an exchange, a few words may be the answer.
            if (
                answers
                and not previous.spoken
                and not term("shown").search(fold(lead))
                and _named(lead, speakers)
            ):
                previous = Quote(previous.line, spoken=False, sure=False)
            if previous.spoken or not previous.sure:
                yield previous
    yield from _unquoted(prose, speakers)


def _last_sentence(lead: str) -> str:
    hidden = masked(lead)
    return lead[max((stop.end() for stop in _SENTENCE_BREAK.finditer(hidden)), default=0) :]


def _judged(text: str, lead: str, tail: str, speakers: Set[str], runs_on: Quote | None) -> Quote:
    if (cue := _CUE.search(lead)) and _is_speaker(name := (cue[1] or cue[2]).strip(), speakers):
        return Quote(Line(name, text))
    if _UNSAID.search(fold(lead)):
        return Quote(Line("", text), spoken=False, sure=not ends_sentence(text))
    return _by_sentence(text, ASIDE.sub("", lead), tail, speakers, runs_on)


def _by_sentence(text: str, lead: str, tail: str, speakers: Set[str], runs_on: Quote | None) -> Quote:
    folded, after = fold(lead), fold(tail)
    verbs, shown = (list(term(name).finditer(folded)) for name in ("says", "shown"))
    if verbs and not (shown and shown[-1].start() >= verbs[-1].end()):
        verb = verbs[-1]
        if _SHOWN_SAYS.search(folded[: verb.start()]) and verb[0].startswith(("say", "said", "说")):
            return Quote(Line("", text), spoken=False)
        if _AFTER_VERB.fullmatch(folded[verb.end() :]):
            return Quote(Line(_speaker(lead, verb, speakers), text))
    said = _SAID_AFTER.match(after)
    if (
        said
        and not shown
        and not term("shown").search(said[0])
        and (not letters(lead) or not text[-1].isalnum())
    ):
        verb_after = term("says").search(after)
        return Quote(Line(_speaker(tail, verb_after, speakers) if verb_after else "", text))
    if text.endswith(",") and not shown and _TAG.match(tail):
        return Quote(Line("", text))
    if runs_on:
        return Quote(Line(runs_on.line.speaker, text), runs_on.spoken, runs_on.sure)
    label = re.split(r"[,，]", lead.rstrip(":： "))[-1].strip()
    if folded.rstrip().endswith(":") and (is_person(label) or name_of(label) in speakers):
        return Quote(Line(label, text))
    if shown or term("shown").search(after[:12]):
        return Quote(Line("", text), spoken=False)
    return _without_cue(text, lead, speakers)


def _is_speaker(name: str, speakers: Set[str]) -> bool:
    if role_of(name) or term("shown").search(fold(name)):
        return False
    return name_of(name) in speakers or (name.isascii() and is_like_name(name))


def _without_cue(text: str, lead: str, speakers: Set[str]) -> Quote:
    """A whole sentence is likelier said than shown, and a few words are a name."""
    speaker, introduced = _named(lead, speakers), lead.rstrip().endswith((":", "："))
    somebody = introduced and bool(speaker or _SOMEBODY.search(fold(lead)))
    if somebody or ends_sentence(text):
        return Quote(Line(speaker, text), sure=somebody)
    is_name = len(HAN.findall(text)) <= _LONGEST_NAME and len(text.split()) <= 3
    return Quote(Line("", text), spoken=False, sure=is_name and not introduced)


def _unquoted(prose: str, speakers: Set[str]) -> Iterator[Quote]:
    """`（旁白：真好用）`, `她说：真好用` and, never surely, `她喊，完了`."""
    for aside in ASIDE.finditer(prose):
        label, text = split_label(aside[0][1:-1])
        role = role_of(label) or ("voice" if is_person(label) and aside[0][0] == "【" else None)
        if role in ("voice", "dialogue") and not (
            is_placeholder(text) or names_sound(text) or QUOTATION.search(text)
        ):
            yield Quote(Line(label if role == "voice" else "", text))
    hidden = masked(prose)
    marked = _UNQUOTED.search(hidden)
    if verb := marked or term("says_plainly").search(hidden):
        ends = [stop.end() for stop in _SENTENCE_BREAK.finditer(hidden.rstrip("。!?. "), verb.end())]
        end = next(
            (at for at in ends if term("goes_on").match(hidden[at : at + _REACH].lstrip())), len(prose)
        )
        lead, text = _last_sentence(prose[: verb.start()][-_REACH:]), prose[verb.end() : end].strip()
        if not is_placeholder(text) and not QUOTATION.search(text) and not _SHOWN_SAYS.search(fold(lead)):
            yield Quote(Line(_named(lead, speakers), text), sure=bool(marked) and not ends)
    elif ":" in hidden and (cue := _MANNER.search(hidden)):
        text, manner = prose[cue.end() :].strip(), cue["manner"].strip(", ")
        if has("personal", text) and not (role_of(manner) or has("shown", manner) or QUOTATION.search(text)):
            yield Quote(Line(prose[cue.start() : cue.start("manner")], text), sure=False)


def _speaker(clause: str, verb: re.Match[str], speakers: Set[str]) -> str:
    word = clause[verb.start() : verb.end()]
    if role_of(word) == "voice":
        return word
    proper = _PROPER.search(clause[: verb.start()])
    return proper[1] if proper else _named(clause[: verb.start()], speakers)


def _named(lead: str, speakers: Set[str]) -> str:
    """The subject of the nearest clause that has one. No speaker is better than the wrong one."""
    for clause in reversed(re.split(r"[,，]", lead)):
        folded = fold(clause)
        if _SOMEBODY.match(folded.lstrip()):
            return ""
        person = term("person").search(folded)
        spans = [person.span()] if person else []
        spans += [
            (start, end)
            for start in range(len(folded) if speakers else 0)
            for end in range(start + 2, start + _LONGEST_NAME + 1)
            if folded[start:end] in speakers and _stands_alone(folded, start, end)
        ]
        if spans:
            start, end = min(spans, key=lambda span: (span[0], -span[1]))
            is_object = re.search(
                r"(?:[对向给朝跟着]|\b(?:to|at|with|her|his)(?: the| a)? )$", folded[:start]
            )
            return "" if is_object else clause[start:end]
    return ""


def _stands_alone(folded: str, start: int, end: int) -> bool:
    return not re.search(r"[a-z]", folded[start - 1 : start] + folded[end : end + 1])
