"""Time marks that nothing sets off: "In the first 3 seconds … From 3 to 8 seconds …", "前3秒…，4-6秒…".

A sentence may name a time for many reasons, so these count only as a chain from the film's start.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shotcaller.domain.scripts.labels import SPEECH, role_in
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.stamps import BARE_SPAN, TIME, Stamp, read_stamp
from shotcaller.domain.scripts.text.headings import SPELT
from shotcaller.domain.scripts.text.model import Heading
from shotcaller.domain.scripts.text.rows import Row, cut
from shotcaller.domain.scripts.words import has, letters, source, term, unquoted

_MARK = lazy(
    rf"(?:^|(?<=[。!?;,:”\"」→])|(?<=[.\u4e00-\u9fff] )|(?=[(\[【])) ?"
    rf"(?:{source('time_lead')}{{0,3}}?(?:[(\[【] ?)?"
    rf"(?P<time>(?:at |@|t ?= ?|seconds? )?{TIME}|seconds? {BARE_SPAN})"
    rf"|(?:^|[(\[【])(?P<bare>{BARE_SPAN})(?=[)\]】:]| [|—–-] )"
    rf"|^(?P<spaced>{BARE_SPAN})(?= (?!{source('other_unit')}(?![a-z]))[^\W\d]))"
    r"(?: ?[)\]】])?(?:[内时处里](?=[,:]))?"
)
# The length may come later in its sentence: "Then she rinses it, about 6 seconds, …".
_LATE = lazy(
    rf"(?:^|(?<=[。!?;”\"」])|(?<=\. ))(?P<then>{source('then')},? ?)"
    rf"[^。.!?;:\d]{{2,60}}?, ?(?P<time>{TIME})(?=[,。.;])"
)
_MAY_HOLD_TIME = lazy(r"(?i)[\d秒]|second")
_SPELT = lazy(rf"\b(?:{'|'.join(SPELT)})\b(?=(?: to \w{{1,5}})? seconds?\b)")
_SLACK = 1


@dataclass(frozen=True, slots=True)
class _Mark:
    """`at` is its row's place among the rows. It is `set_off` by a colon, and `runs_on` after a comma.

    It `follows` if a word such as "then" says that it goes on from the one before. A `spaced` span has
    no unit and only a space after it, as "1-2 eggs" has.
    """

    at: int
    start: int
    end: int
    time: str
    stamp: Stamp
    set_off: bool
    runs_on: bool
    follows: bool
    spaced: bool = False

    @property
    def is_span(self) -> bool:
        return self.stamp.end is not None and not term("opening_time").match(self.time)


def chained(rows: list[Row]) -> tuple[list[Row], dict[int, Heading]]:
    """The rows cut at the chain's marks, and their headings. There are none without a chain."""
    marks = [mark for at, row in enumerate(rows) for mark in _marks(at, row)]
    # The first may be the span of the whole film.
    firsts = [at for at, mark in enumerate(marks) if mark.stamp.start in (0, 1)][:2]
    chain = next(filter(_is_convincing, (_chain(marks[at:]) for at in firsts)), [])
    in_row: dict[int, list[_Mark]] = {}
    for mark in chain:
        in_row.setdefault(mark.at, []).append(mark)
    parts: list[Row] = []
    headings = {}
    for at, row in enumerate(rows):
        own = in_row.get(at, [])
        parts += cut(row, [mark.start for mark in own])
        ends = [*(mark.start for mark in own[1:]), len(row.text)]
        for place, (mark, end) in enumerate(zip(own, ends, strict=False), len(parts) - len(own)):
            headings[place] = Heading(row.text[mark.end : end].strip().rstrip("→ "), time=mark.time)
    return parts, headings


def _marks(at: int, row: Row) -> Iterator[_Mark]:
    if row.is_escaped or not _MAY_HOLD_TIME.search(row.text):
        return
    if role_in(row.text) in ("time", "unspoken", *SPEECH):
        return
    hidden = _SPELT.sub(lambda word: f"{SPELT.index(word[0]) + 1:0{len(word[0])}}", unquoted(row.text))
    late = {found.start("time"): found for found in _LATE.finditer(hidden)} if has("then", hidden) else {}
    done = 0
    for found in _MARK.finditer(hidden):
        time = re.sub(
            r"^seconds? ", "", re.sub(r"^t ?= ?", "@", found["time"] or found["bare"] or found["spaced"])
        )
        after = hidden[found.end() : found.end() + 12]
        stamp, start = read_stamp(time), found.start()
        sentence, before, done = late.get(found.start("time")), done, found.end()
        if stamp and stamp.start is None and sentence and sentence.start() >= before:
            yield _Mark(at, sentence.start(), sentence.end("then"), time, stamp, False, False, follows=True)
        elif stamp and (letters(after) or not start) and not term("wish").match(after):
            set_off, runs_on = after.lstrip()[:1] == ":", hidden[start - 1 : start] == ","
            follows = bool(term("following_time").match(time)) or has("then", found[0])
            yield _Mark(at, start, found.end(), time, stamp, set_off, runs_on, follows, bool(found["spaced"]))


def _chain(marks: list[_Mark]) -> list[_Mark]:
    chain, clock = marks[:1], marks[0].stamp.end
    for mark in marks[1:]:
        stamp, last = mark.stamp, chain[-1].stamp
        if stamp.start is None:
            # After spans alone, "最后2秒定格" may be the end of the last one.
            follows = mark.follows and (mark.set_off or not chain[0].is_span)
        elif clock is None:
            follows = stamp.start > (last.start or 0)
        else:
            follows = 0 <= round(stamp.start - clock, 3) <= _SLACK
        if follows:
            chain.append(mark)
            clock = stamp.end or (clock + stamp.length if clock and stamp.length else None)
    return chain


def _is_convincing(chain: list[_Mark]) -> bool:
    """A request also says, in one breath, what the first 3 seconds and the last 2 are for."""
    if chain[0].spaced and chain[0].stamp.start:
        return False
    spans = [mark for mark in chain if mark.is_span]
    from_start = chain[0].stamp.start == 0 or chain[0].stamp.placed
    if not (spans and from_start) and any(mark.runs_on and not mark.set_off for mark in chain[1:]):
        return False
    return len(chain) > 2 or (len(chain) == 2 and bool(spans))
