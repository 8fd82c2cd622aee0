"""Times in a heading, and the rows that open a shot by their time: "(0-3s) …", "2–4 秒：…"."""

import re

from shotcaller.domain.scripts.labels import role_in, role_of, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.stamps import BARE_SPAN, SPAN, TIME, read_stamp
from shotcaller.domain.scripts.text.headings import list_item
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row, cut
from shotcaller.domain.scripts.words import fold, has, is_escaped, letters, unquoted

SEPARATORS = " \t\u3000:：|｜,，;；、·/→—–-"

_ONLY_TIME = lazy(rf"[(\[【]?{TIME}[)\]】]?:?")
_TIME_END = lazy(r"(?i)[\d秒分右束尾]|sec|min|nds?\b|utes?\b")

_LABEL = r"(?:(?:时长|时间|duration|time):? ?)?"
_BRACKETED = lazy(rf"[(\[【] ?{_LABEL}({TIME}) ?[)\]】]")
_BESIDE = r"(?: ?[,|/:·;] ?| [—–-] | )"
_IN_BRACKET = lazy(rf"(?<=[(\[【]){_LABEL}({TIME}){_BESIDE}|{_BESIDE}{_LABEL}({TIME})(?=[)\]】])")
_LEADING = lazy(rf"[ :|,、./·—–-]{{0,4}}(?:from |at |在)?({TIME})(?=$|[ :|,;、(【\[/·—–-]|\.(?!\d))")
_RUN_ON = lazy(rf"({SPAN})")
_DELIMITED = lazy(
    rf"(?:[|;,·/]| [—–-]) ?({TIME}) ?(?=[|;/·]|[—–-] |:(?!\d)|[。.]?$)| ({SPAN}):?$"
    rf"|(?:(?<![a-z]) |  )({TIME})$|(?<=黄金)(前\d秒)|(?<=[景写拍镜]) ({TIME})(?= )"
    rf"|(?:(?<=^end)|(?<=^ends))(?: at)? ({TIME})\.?$"
)
_NAMED = lazy(rf"(?:^|[,;。| ])(?:时长|duration )({TIME})(?=$|[,;。.| ])")
_UNITLESS = lazy(rf"[(\[]({BARE_SPAN})[)\]]:?$")
_INLINE = lazy(rf"[(\[【] ?({SPAN}|{TIME}(?=\):)) ?[)\]】]|(?<![\d:.a-z])(?:from |在)?({SPAN})(?= ?[:,])")
_AFTER_SENTENCE = lazy(rf"(?:(?<=[。.!?”\"])|(?=[^)]{{1,16}}\)[。.;])) ?\(({TIME})\)")
# The canonical heading, which needs none of the patterns above.
_PLAIN = lazy(r"([^\d秒()（）\[\]【】\"“「']*+)\((\d{1,5}(?:\.\d{1,3})?s)\)")
_STOPS = '。.!?;:”"'
_LONGEST_TITLE = 24


def take_time(text: str) -> tuple[str, str]:
    """The time that a heading states, and the heading without it."""
    if plain := _PLAIN.fullmatch(text):
        return plain[2], plain[1].strip()
    folded = unquoted(text)
    bracketed = list(_BRACKETED.finditer(folded))
    spans = [found for found in bracketed if _RUN_ON.fullmatch(found[1])]
    leading = _LEADING.match(folded)
    if leading and not (_RUN_ON.fullmatch(leading[1]) or _stands_apart(folded, leading)):
        leading = None
    last = bracketed[-1] if bracketed and not letters(text[bracketed[-1].end() :]) else None
    found = leading or next(iter(spans), last) or next(iter(bracketed), None)
    for pattern in (_IN_BRACKET, _NAMED, _DELIMITED, _UNITLESS):
        found = found or pattern.search(folded)
    if not found:
        return "", text
    before, after = text[: found.start()], text[found.end() :]
    if found in bracketed and before.endswith(" ") and not after[:1].isalnum():
        before = before.rstrip()
    return text[slice(*found.span(found.lastindex or 0))], (before + after).strip()


def is_only_time(text: str) -> bool:
    return _TIME_END.search(text[-5:]) is not None and _ONLY_TIME.fullmatch(fold(text)) is not None


def time_heading(row: Row) -> Heading | None:
    """A row that starts with a time, or is a short title with one, or ends in one."""
    item = list_item(row)
    text = item.rest if item else row.text
    label = split_label(text)[0]
    is_field = role_of(label) not in (None, "visual", "title", "action") and not _BRACKETED.search(
        fold(label)
    )
    if (is_field and not has("unnumbered", label)) or is_escaped(text):
        return None
    time, rest = take_time(text)
    if not time and (run_on := _RUN_ON.match(fold(text))):
        time, rest = text[: run_on.end()], text[run_on.end() :]
    if not time or not read_stamp(time):
        return None
    before, _, after = text.partition(time)
    if len(before) > _LONGEST_TITLE and letters(after):
        return None
    return Heading(rest, time=time)


def leads_with_time(row: Row, heading: Heading) -> bool:
    return not any(map(str.isalpha, row.text.partition(heading.time)[0]))


def cut_at_times(row: Row) -> list[Row]:
    """A prompt may run all its time marks into one paragraph, each before its sentence or each after it."""
    folded = "" if is_escaped(row.text) else unquoted(row.text)
    spans = list(_INLINE.finditer(folded))
    found = spans or list(_AFTER_SENTENCE.finditer(folded))
    if not found or role_in(row.text) in ("time", "dialogue", "voice", "unspoken"):
        return [row]
    trails = not letters(folded[found[-1].end() :]) or folded.startswith((". ", "。"), found[0].end())
    if len(found) > 1 and trails and letters(folded[: found[0].start()]):
        stops = (re.match(r"[。.,;! ]*", folded[mark.end() : mark.end() + 4]) for mark in found)
        return cut(
            row, [mark.end() + (stop.end() if stop else 0) for mark, stop in zip(found, stops, strict=True)]
        )
    places, done = [], 0
    for mark in spans:
        lead = folded[done : mark.start()].rstrip()
        if letters(folded[mark.end() : mark.end() + 12]) and letters(lead).strip("0123456789"):
            places += _place(lead, done, mark, titled=folded[mark.end() :][:1] == ":" and bool(mark[1]))
        done = mark.end()
    return cut(row, places)


def _place(lead: str, done: int, mark: re.Match[str], *, titled: bool) -> list[int]:
    """Where the shot of this mark begins: at it, or at the title in "… Demo (3-8s): …"."""
    if lead[-1] in _STOPS:
        return [mark.start()]
    sentence = max(map(lead.rfind, _STOPS)) + 1
    if titled and len(lead) - sentence <= _LONGEST_TITLE:
        # A list's number ends no sentence.
        return [done + sentence] if done or not letters(lead[:sentence]).isdecimal() else []
    return [mark.start()] if done else []


def _stands_apart(folded: str, time: re.Match[str]) -> bool:
    """In "3 seconds later" the time is part of the sentence."""
    return bool(re.search(r":|\ds$", time[1])) or not re.match(r"[ -][a-z]", folded[time.end() :])
