"""A finished reading against its source, whichever layout gave it. It only doubts, and changes nothing."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice

from shotcaller.domain.scripts.assembly.names import is_like_name, is_person, name_of
from shotcaller.domain.scripts.assembly.speech import names_sound
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.lengths import take_length
from shotcaller.domain.scripts.model import Field, Script, Shot
from shotcaller.domain.scripts.reading import Doubt, Variant
from shotcaller.domain.scripts.stamps import COUNT, SPAN, TIME, Stamp, may_hold_span, read_stamp
from shotcaller.domain.scripts.words import (
    QUOTATION,
    ends_sentence,
    excerpt,
    fold,
    has,
    is_placeholder,
    letters,
    masked,
    rows_of,
    source,
    term,
    unquoted,
)

# Each finding is looked for in the whole source. So many are warning enough, and keep the time linear.
_MOST_FINDINGS = 30
_REACH = 40
_SLACK_SECONDS = 0.5
# The last shot is suspect at so many times the longest other, and so many letters more.
_LONG_TIMES, _LONG_LETTERS = 2, 50
_ABOUT_TIMES = frozenset(
    ("no_end", "unreadable_time", "overlap", "gap", "maybe_timeline", "times_differ", "sheet.shared_time")
)

_SET_OFF_SPAN = lazy(rf"(?:^\W{{0,6}}|[(\[【|] ?)({SPAN})|(?<![\d:.])({SPAN}) ?[:|)\]】]")
_HEADING = lazy(
    rf"(?:^|[。.!?;|] ?)\W{{0,6}}(?:(?:{source('shot')}|scene|场景) ?#?(?:{COUNT})"
    rf"|第(?:{COUNT})个?(?:镜头?|幕)|{source('unnumbered')}) ?[:(\]】|]"
)
_TIME = lazy(rf"(?<![\w.:]){TIME}")
_TIMED_TITLE = lazy(rf"[^,。.;]{{1,20}}[(\[【]{TIME}[)\]】]")
_CUE = lazy(
    rf"(?:^|[,。.;!?] ?)(?:{source('person')}(?: ?\(_*+\))?:|(?:旁白|口播|台词|画外音|vo) (?![a-z])) ?(?=\w)"
)
_LENGTH = r"(?<![\d.:~–—至到-])(\d{1,3}(?:\.\d)?)[ -]?" + source("unit") + r"(?![a-z]|以?内| ?[-–~至到] ?\d)"
_TOTAL = lazy(
    rf"{source('total')}[\W约为]{{0,8}}{_LENGTH}|{_LENGTH}[^,。.;:\d]{{0,24}}?{source('film')}"
    rf"|{source('film')}[^,。.;(\d]{{0,30}}\({_LENGTH}"
)
_SUM_ROW = lazy(r"\W{0,6}(?:合计|总计|total)\W{0,60}(\d{1,3}(?:\.\d)?) ?(?:秒|s)?\W*+")


@dataclass(frozen=True, slots=True)
class _Finding:
    """`text` is how its row is found."""

    name: str
    text: str
    values: dict[str, str] = field(default_factory=dict)


def audited(variants: Sequence[Variant], rows: Sequence[tuple[int, str]]) -> tuple[Variant, ...]:
    """`rows` are the source's, with their numbers. No doubt is told twice."""
    sums = [text for _, text in rows if _SUM_ROW.fullmatch(fold(text[:200]))] if len(variants) == 1 else []
    found = ((at, each) for at, variant in enumerate(variants) for each in _findings(variant, sums))
    findings, result = list(islice(found, _MOST_FINDINGS)), list(variants)
    texts = [letters(text) for _, text in rows] if findings else []
    whole, ends = "".join(texts), list(accumulate(map(len, texts)))
    for at, finding in findings:
        place, known = _place(finding.text, whole), result[at].doubts
        row = rows[bisect_right(ends, place)][0] if place >= 0 else rows[0][0]
        values = {"text": excerpt(finding.text), **finding.values}
        told = ((each.row, each.name) == (row, finding.name) for each in known)
        if not any(told) and all(each.values.get("text") != values["text"] for each in known):
            result[at] = replace(result[at], doubts=(*known, Doubt(finding.name, row, values)))
    return tuple(result)


def _place(text: str, whole: str) -> int:
    """A field's label, or a heading's time, may not stand beside the rest in the source."""
    keys = (letters(text), letters(text.partition(": ")[2]), letters(text)[:6])
    return next((at for key in keys if key and (at := whole.find(key[:_REACH])) >= 0), -1)


def _findings(variant: Variant, sums: list[str]) -> Iterator[_Finding]:
    script, clock = variant.script, 0.0
    if not script.shots:
        return
    if not any(doubt.name in _ABOUT_TIMES for doubt in variant.doubts):
        yield from _untimed(script.shots)
        yield from _other_total(script, sums)
    for shot in script.shots:
        clock += shot.seconds or 0
        yield from _shots_within(shot, clock if shot.seconds else 0)
        yield from _other_length(shot)
        yield from _unheard(shot)
        yield from _overheard(shot)
    for row in rows_of(script.notes):
        if any((span.start or 0) >= clock for span in _spans(row)):
            yield _Finding("maybe_shot", row)
    yield from _unpictured(script.shots)
    yield from _swollen(script.shots)


def _untimed(shots: Sequence[Shot]) -> Iterator[_Finding]:
    if any(shot.seconds for shot in shots):
        yield from (_Finding("no_seconds", _opening(shot)) for shot in shots if not shot.seconds)
        return
    stated = (each.text for shot in shots for each in shot.fields if role_of(each.label) == "time")
    within = (
        [found[0] for shot in shots if (found := _TIME.search(unquoted(" ".join(_texts(shot)))))]
        if len(shots) > 1
        else []
    )
    for time in islice(filter(read_stamp, (*stated, *(within if len(within) == len(shots) else ()))), 1):
        yield _Finding("unreadable_time", time, {"time": excerpt(time)})


def _other_total(script: Script, sums: list[str]) -> Iterator[_Finding]:
    """A question, such as an offer of a longer version, states none."""
    rows = [row for row in rows_of(script.notes) if "?" not in fold(row)]
    found = [(row, each) for row in rows for each in _TOTAL.finditer(fold(row))]
    found += [(row, each) for row in sums if (each := _SUM_ROW.fullmatch(fold(row[:200])))]
    stated, seconds = [(row, float(each[each.lastindex or 0])) for row, each in found], script.seconds
    if seconds and stated and all(abs(total - seconds) > _SLACK_SECONDS for _, total in stated):
        row, total = stated[0]
        yield _Finding("other_total", row, {"total": f"{total:g}", "seconds": f"{seconds:g}"})


def _spans(row: str) -> list[Stamp]:
    """Those that are set off as a mark is, which "wait 3-5 seconds" is not."""
    folded = unquoted(row)
    marks = (m[1] or m[2] for m in _SET_OFF_SPAN.finditer(folded)) if may_hold_span(folded) else ()
    return [stamp for mark in marks if "分" not in mark and "min" not in mark and (stamp := read_stamp(mark))]


def _shots_within(shot: Shot, end: float) -> Iterator[_Finding]:
    """A lone span within the shot's own time is a beat of it. A scene's field is about several shots."""
    fields = (each for each in shot.fields if role_of(each.label) != "action" or _has_digit(each.label))
    rows = _rows((shot.visual, *map(_written, fields), *(line.text for line in shot.lines)))
    spans = [_spans(row) for row in rows]
    several = sum(map(len, spans)) > 1
    for row, own in zip(rows, spans, strict=True):
        if any(several or (span.start or 0) >= end for span in own) or _is_heading(row, rows[0]):
            yield _Finding("maybe_shot", row)
            return


def _other_length(shot: Shot) -> Iterator[_Finding]:
    """A length that is still a clause of the picture is the shot's own, or that of a shot that was missed."""
    for time in islice(filter(None, (take_length(row)[0] for row in rows_of(shot.visual))), 1):
        if (stamp := read_stamp(time)) and stamp.length and stamp.length != shot.seconds:
            yield _Finding("unreadable_time", time, {"time": excerpt(time)})


def _is_heading(row: str, first: str) -> bool:
    if row == first and term("unnumbered").match(fold(row)):
        return False
    label, colon, _ = row.partition(": ")
    timed = row != first and not (colon and role_of(label))
    return bool(_HEADING.search(masked(row)) or (timed and _TIMED_TITLE.match(fold(row[:_REACH]))))


def _unheard(shot: Shot) -> Iterator[_Finding]:
    said = "".join(letters(line.text) for line in shot.lines)
    fields = [each for each in shot.fields if _may_hold_speech(each.label)]
    rows = _rows((shot.visual, *(each.text for each in fields)))
    cued = [each.text for each in fields if _is_cue(each, shot.visual)]
    cued += [row[cue.end() :] for row in rows if (cue := _CUE.search(masked(row)))]
    cued += [] if said else [told for row in rows_of(shot.visual) if (told := _reported(row))]
    for text in islice((*cued, *(quote for row in rows for quote in _sentences_quoted(row))), _MOST_FINDINGS):
        if letters(text)[:8] not in said and not is_placeholder(text):
            yield _Finding("not_taken_as_speech", text)


def _reported(row: str) -> str:
    """What follows "the baker says", where nothing marks the words."""
    hidden = masked(row)
    verb = term("telling").search(hidden)
    if not verb or has("shown", hidden[max(0, verb.start() - _REACH // 2) : verb.start()]):
        return ""
    return "" if QUOTATION.search(row, verb.end()) else row[verb.end() :].strip()


def _overheard(shot: Shot) -> Iterator[_Finding]:
    for line in shot.lines:
        if (not line.speaker and names_sound(line.text)) or term("as_caption").fullmatch(fold(line.text)):
            yield _Finding("taken_as_speech", line.text)


def _may_hold_speech(label: str) -> bool:
    role = role_of(label)
    return role not in ("unspoken", "notes", "visual") and not (has("shown", label) or has("sound", label))


def _is_cue(own: Field, picture: str) -> bool:
    if not any(map(str.isalpha, own.text)):
        return False
    if role := role_of(own.label):
        return role in ("dialogue", "voice")
    is_seen = is_like_name(own.label) and name_of(own.label) in fold(picture[:500])
    return is_person(own.label) or has("says", own.label) or is_seen or has("addressing", own.text)


def _sentences_quoted(row: str) -> Iterator[str]:
    for found in QUOTATION.finditer(row):
        text = found[0][1:-1].strip()
        long = len(text.split()) > 3 if text.isascii() else len(letters(text)) > 5
        around = f"{row[max(0, found.start() - _REACH) : found.start()]} {row[found.end() :][:12]}"
        if (long or ends_sentence(text)) and not has("shown", around):
            yield text


def _unpictured(shots: Sequence[Shot]) -> Iterator[_Finding]:
    """A talk has no picture at all, and a caption may be the whole of one."""
    any_picture = any(shot.visual for shot in shots)
    for shot in (shot for shot in shots if any(shot.texts) and not shot.visual):
        roles = {role_of(each.label) for each in shot.fields}
        if "other" in roles or (any_picture and "unspoken" not in roles):
            yield _Finding("no_picture", _opening(shot))
            return


def _swollen(shots: Sequence[Shot]) -> Iterator[_Finding]:
    *sizes, last = (sum(len(letters(text)) for text in _texts(shot)) for shot in shots)
    if sizes and last > max(_LONG_TIMES * max(sizes), max(sizes) + _LONG_LETTERS):
        yield _Finding("long_last_shot", _opening(shots[-1]))


def _texts(shot: Shot) -> list[str]:
    return [shot.visual, *(line.text for line in shot.lines), shot.title, *map(_written, shot.fields)]


def _opening(shot: Shot) -> str:
    return next(iter(_rows(_texts(shot))), "")


def _rows(texts: Iterable[str]) -> list[str]:
    return [row for text in texts for row in rows_of(text) if row]


def _written(own: Field) -> str:
    return f"{own.label}: {own.text}"


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
