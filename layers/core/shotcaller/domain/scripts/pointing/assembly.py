"""A script cut from its source, by a model's pointers. Only scaffolding is left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import LONGEST_SHOT, Field, Line, Script, Shot
from shotcaller.domain.scripts.pointing.answer import Pointers
from shotcaller.domain.scripts.pointing.bounds import Stretch, stretches
from shotcaller.domain.scripts.pointing.locating import Labelled, Located, locate
from shotcaller.domain.scripts.pointing.marks import LABEL, SHOT_MARK, key_of
from shotcaller.domain.scripts.pointing.seconds import Timing, timings
from shotcaller.domain.scripts.pointing.source import Source
from shotcaller.domain.scripts.reading import Doubt, Variant
from shotcaller.domain.scripts.words import QUOTATION, excerpt, has, is_placeholder

_CELL_END = lazy(rf"[\n\r|\t]|<br ?/?>|;(?= ?(?P<label>{LABEL.pattern}))")
_LEADING = lazy(r"(?:[\s*>:,;、。!?)\]】”」]|[-–—#.\"]++(?!\w)|[(\[【]\s{0,2}(?=$))*+")
_TRAILING = " \u3000*|,;:、([【“「-–—"
_ATTRIBUTION = 16


@dataclass(frozen=True, slots=True)
class Provenance:
    dialogue_verbatim: bool
    duration_from_source: bool


@dataclass(frozen=True, slots=True)
class Assisted:
    """`shots` has one entry for each shot of the variant."""

    variant: Variant
    shots: tuple[Provenance, ...]


def assemble(text: str, answers: Sequence[tuple[range, Pointers | None]]) -> Assisted | None:
    """From each chunk's pointers, which are None where it has none. None if no pointer led anywhere."""
    source = Source(text)
    located: list[Located] = []
    notes: list[range] = []
    unread = []
    for chunk, pointers in answers:
        shots, noted = locate(source, chunk, pointers) if pointers else ([], [])
        located, notes = located + shots, notes + noted
        if not (shots or (pointers and not pointers.shots)):
            unread.append(chunk)
    if not located:
        return None
    parts = stretches(source, located, unread, notes)
    timed, doubts = timings(source, parts)
    speakers = {key_of(source.cut(line.label)) for shot in located for line in shot.lines} - {""}
    built = [_Builder(source, part, speakers, each) for part, each in zip(parts, timed, strict=True)]
    outside = [range(parts[0].span.start), range(parts[-1].span.stop, len(text))]
    doubts += [Doubt("pointing.unread", source.row(chunk)) for chunk in unread]
    doubts += [doubt for each in built for doubt in each.doubts] + _stray_notes(source, outside)
    script = Script(tuple(each.shot for each in built), _notes(source, outside, notes))
    variant = Variant(script, doubts=tuple(sorted(doubts, key=lambda doubt: doubt.row or 0)))
    return Assisted(variant, tuple(each.provenance for each in built))


def _notes(source: Source, outside: list[range], pointed: list[range]) -> str:
    between = [span for span in pointed if not any(span.start in each for each in outside)]
    spans = sorted(outside + between, key=lambda span: span.start)
    rows = (row.strip() for span in spans for row in source.cut(span).splitlines())
    return "\n".join(row for row in rows if _says_something(row))


def _stray_notes(source: Source, outside: list[range]) -> list[Doubt]:
    strays = ([run for run in source.free(span) if _says_something(source.cut(run))] for span in outside)
    return [_about(source, "kept_in_notes", runs[0]) for runs in strays if runs]


def _says_something(text: str) -> bool:
    return any(char.isalnum() or char >= "\U0001f000" for char in text)


def _about(source: Source, name: str, span: range) -> Doubt:
    text = excerpt(source.cut(span).strip().splitlines()[0])
    return Doubt(f"pointing.{name}", source.row(span), {"text": text})


class _Builder:
    """One shot. What is neither a title, a line, a field nor scaffolding is its picture."""

    def __init__(self, source: Source, part: Stretch, speakers: set[str], timed: Timing) -> None:
        self._source, self._speakers = source, speakers
        self._found = found = part.located or Located()
        self._visual: list[range] = []
        self._skipped: list[range] = []
        self._lines, self._fields = list(found.lines), list(found.fields)
        elsewhere = (each.label for each in found.lines + found.fields if each.label not in found.labels)
        self._unmet = Counter(map(source.cut, elsewhere))
        self._take_scaffolding(part.span, timed.span)
        for cell in self._cells(part.span):
            self._place(cell)
        self.shot = Shot(
            source.cut(found.title),
            timed.seconds,
            "\n".join(map(source.cut, self._visual)),
            tuple(Line(*each) for each in self._cut(self._lines)),
            tuple(Field(*each) for each in self._cut(self._fields)),
        )
        exact = bool(part.located) and not found.altered and not any(map(self._may_be_speech, self._skipped))
        self.provenance = Provenance(exact, timed.doubt is None)
        row = source.row(part.span)
        self.doubts = [Doubt("pointing.altered", row)] if found.altered else []
        self.doubts += [_about(source, "skipped", span) for span in self._skipped[:1]]
        if timed.doubt:
            values = {"seconds": f"{timed.seconds or 0:g}", "most": str(LONGEST_SHOT)}
            self.doubts.append(Doubt(f"pointing.{timed.doubt}", row, values))

    def _cut(self, parts: list[Labelled]) -> list[tuple[str, str]]:
        ordered = sorted(parts, key=lambda each: each.text.start)
        return [(self._source.cut(each.label), self._source.cut(each.text)) for each in ordered]

    def _take_scaffolding(self, stretch: range, time: range) -> None:
        source = self._source
        if mark := SHOT_MARK.search(source.folded, stretch.start, stretch.stop):
            source.take(
                range(*mark.span()) if not key_of(source.text[stretch.start : mark.start()]) else range(0)
            )
        if time:
            label = source.label_before(time.start)
            timed = label and label.start >= stretch.start and role_of(source.cut(label)) == "time"
            source.take(range(label.start if label and timed else time.start, time.stop))

    def _cells(self, stretch: range) -> Iterator[range]:
        folded = self._source.folded
        for run in self._source.free(stretch):
            start = run.start
            for end in _CELL_END.finditer(folded, run.start, run.stop):
                if not end["label"] or role_of(end["label"][:-1]):
                    yield range(start, end.start())
                    start = end.end()
            yield range(start, run.stop)

    def _tidied(self, span: range) -> range:
        folded = self._source.folded
        leading = _LEADING.match(folded, span.start, span.stop)
        start = leading.end() if leading else span.start
        text = folded[start : span.stop].rstrip(_TRAILING)
        if text.count('"') % 2 and text.endswith('"'):
            text = text[:-1].rstrip(_TRAILING)
        return range(start, start + len(text))

    def _place(self, cell: range, role: str | None = None) -> None:
        source, span = self._source, self._tidied(cell)
        match = LABEL.match(source.folded, span.start, cell.stop)
        label = source.trimmed(range(*match.span(1)), " *") if match else range(0)
        rest = range(match.end(), cell.stop) if match else span
        name, own = key_of(source.cut(label)), role_of(source.cut(label))
        if own in ("visual", "dialogue") and role is None:
            self._place(rest, own)
        elif not _says_something(source.cut(span)) or self._is_scaffolding(span, role):
            return
        elif self._unpointed(span) <= self._allowance(span):
            self._visual.append(span)
        else:
            self._skipped.append(span)
            text = self._tidied(rest)
            if text and role != "visual" and (role or own == "voice" or name in self._speakers):
                self._lines.append(Labelled(label, text))
            elif text and name and role is None and self._unpointed(text) and not has("says", name):
                self._fields.append(Labelled(label, text))
            else:
                self._visual.append(span)

    def _is_scaffolding(self, span: range, role: str | None) -> bool:
        """A speaker or a label in a cell of its own, once for each use; or the word for no dialogue."""
        text = self._source.cut(span)
        if self._unmet[text] and self._unpointed(span):
            self._unmet[text] -= 1
            return True
        return is_placeholder(text) and (role == "dialogue" or self._unpointed(span) > 0)

    def _unpointed(self, span: range) -> int:
        letters = (at for at in span if self._source.text[at].isalnum())
        return sum(not any(at in shown for shown in self._found.visual) for at in letters)

    def _allowance(self, span: range) -> int:
        """Nobody points at the "she says" beside a quotation."""
        quoted = (line.text for line in self._found.lines if self._source.quotation(line.text))
        beside = any(0 <= line.start - span.stop <= 3 or 0 <= span.start - line.stop <= 3 for line in quoted)
        return _ATTRIBUTION if beside and not self._has_quotation(span) else 0

    def _has_quotation(self, span: range) -> bool:
        found = QUOTATION.finditer(self._source.folded, span.start, span.stop + 1)
        return any(self._unpointed(range(*match.span())) for match in found)

    def _may_be_speech(self, span: range) -> bool:
        row = range(self._source.folded.rfind("\n", 0, span.start) + 1, span.stop + 3)
        touching = (line.text.start in row and span.start <= line.text.stop + 1 for line in self._lines)
        return self._has_quotation(span) or any(touching)
