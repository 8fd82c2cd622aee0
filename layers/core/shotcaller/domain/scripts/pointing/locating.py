"""Where in one chunk of the source each shot that a model pointed at stands."""

from collections import Counter
from dataclasses import dataclass, field

from shotcaller.domain.routing.lexicon import fold
from shotcaller.domain.scripts.assembly.names import may_be_name
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.likeness import words
from shotcaller.domain.scripts.model import Line, Shot
from shotcaller.domain.scripts.pointing.answer import Pointers
from shotcaller.domain.scripts.pointing.marks import HEADING, TIME, key_of
from shotcaller.domain.scripts.pointing.source import Source
from shotcaller.domain.scripts.words import has

_SENTENCE = lazy(r"[^。！？!?\n“”\"]+")
_REST_OF_CELL = lazy(r"[^\n\r|\t;:(【\[]*+(?!:)")
_SHORTEST_LANDMARK = 3
_NOWHERE = range(0)


@dataclass(frozen=True, slots=True)
class Labelled:
    """A line and its speaker, or a field and its label. The label may stand anywhere, or be empty."""

    label: range
    text: range


@dataclass(slots=True)
class Located:
    """A shot as places in the source. `seconds` are the model's. `altered`: it gave words of its own."""

    seconds: float | None = None
    title: range = _NOWHERE
    visual: list[range] = field(default_factory=list)
    lines: list[Labelled] = field(default_factory=list)
    fields: list[Labelled] = field(default_factory=list)
    labels: list[range] = field(default_factory=list)
    altered: bool = False

    @property
    def extent(self) -> range:
        spans = [self.title, *self.visual, *self.labels, *(each.text for each in self.lines + self.fields)]
        starts, stops = [span.start for span in spans if span], [span.stop for span in spans if span]
        return range(min(starts, default=0), max(stops, default=0))


def locate(source: Source, chunk: range, pointers: Pointers) -> tuple[list[Located], list[range]]:
    """The chunk's shots, in the source's order and never overlapping, and its notes."""
    placed = _placed(source, chunk, pointers.shots)
    landmarks = [at for _, marks in placed for at in marks]
    notes = _notes(source, chunk, pointers.notes, landmarks)
    speakers = {key_of(line.speaker) for shot in pointers.shots for line in shot.lines} - {""}
    located: list[Located] = []
    cursor, invented = chunk.start, False
    for nth, (shot, own) in enumerate(placed):
        later = next((marks for _, marks in placed[nth + 1 :] if marks), [])
        end = min((at for at in later if at > max([cursor, *own[:1]])), default=chunk.stop)
        found = _Finder(source, range(cursor, end), speakers).find(shot)
        if found.extent:
            located.append(found)
            cursor = found.extent.stop
        else:
            invented = True
        if located and invented:
            located[-1].altered, invented = True, False
    return located, notes


def _pieces(shot: Shot) -> set[str]:
    title, visual, *others = shot.texts
    return {" ".join(words(text)) for text in (_bare_title(title), *visual.split("\n"), *others)}


def _placed(source: Source, chunk: range, shots: tuple[Shot, ...]) -> list[tuple[Shot, list[int]]]:
    """Shots in the source's order, each with its landmarks: where its unique words stand, the longest first.

    The next shot's landmarks stop the cursor, so that one stray pointer cannot carry it past good ones.
    """
    uses = Counter(piece for shot in dict.fromkeys(shots) for piece in _pieces(shot))
    keyed, place, seen = [], chunk.start, set()
    for shot in shots:
        unique = [piece for piece in _pieces(shot) if uses[piece] == 1 and len(piece) >= _SHORTEST_LANDMARK]
        found = (
            source.places(piece, chunk) for piece in sorted(unique, key=lambda piece: (-len(piece), piece))
        )
        marks = [spans[0].start for spans in found if len(spans) == 1 and shot not in seen]
        seen.add(shot)
        place = marks[0] if marks else place
        keyed.append((place, shot, marks))
    return [(shot, marks) for _, shot, marks in sorted(keyed, key=lambda each: each[0])]


def _notes(source: Source, chunk: range, notes: tuple[str, ...], landmarks: list[int]) -> list[range]:
    taken = []
    for row in (row for note in notes for row in note.splitlines()):
        apart = [span for span in source.places(row, chunk) if source.is_apart(span)]
        if apart and not any(at in apart[0] for at in landmarks):
            label = source.label_before(apart[0].start) or apart[0]
            taken.append(source.take(range(label.start, apart[0].stop)))
    return taken


def _bare_title(title: str) -> str:
    for pattern in (HEADING, TIME):
        if match := pattern.search(fold(title)):
            rest = title[: match.start()], title[match.end() :]
            title = title if all(map(key_of, rest)) or fold(rest[1])[:1].isalpha() else "".join(rest)
    return title.strip(" *#:：-–—|【】[]()（）")


class _Finder:
    """Takes one shot's words from a window of the source. A shot's parts may stand in any order."""

    def __init__(self, source: Source, window: range, speakers: set[str]) -> None:
        self._source, self._window, self._speakers = source, window, speakers
        self._found = Located()

    def find(self, shot: Shot) -> Located:
        source, found = self._source, self._found
        found.seconds = shot.seconds
        for row in shot.visual.splitlines():
            found.visual += self._spans(row, "visual")
        spoken = [(line, span) for line in shot.lines for span in self._spans(line.text, "line")]
        others = [(each.label, span) for each in shot.fields for span in self._spans(each.text, "field")]
        found.lines = [self._line(line, span) for line, span in spoken]
        for label, span in others:
            own = self._take_label(source.label_before(span.start))
            found.fields.append(Labelled(own or self._mention(label, span), span))
        self._title(_bare_title(shot.title))
        return found

    def _spans(self, text: str, role: str) -> list[range]:
        """The words whole; else each of their sentences, as it stands or nearly."""
        if not any(map(str.isalnum, text)):
            return []
        if whole := self._best(text, role):
            return [whole]
        sentences = [each for each in _SENTENCE.findall(text) if any(map(str.isalnum, each))]
        spans = [self._best(each, role) for each in sentences] if len(sentences) > 1 else [None]
        if role != "visual" and self._shown(text):
            self._found.altered |= role == "line"
            return list(filter(None, spans))
        self._found.altered |= role == "line" or not all(spans)
        missing = (
            [text] if not any(spans) else [s for s, span in zip(sentences, spans, strict=True) if not span]
        )
        near = (self._source.nearest(each, self._window) for each in missing)
        spans += [self._keep(span, role) for span in near if span and self._may_be(span, role)]
        return list(filter(None, spans))

    def _best(self, text: str, role: str) -> range | None:
        source = self._source
        spans = [span for span in source.places(text, self._window) if self._may_be(span, role)]
        spans.sort(key=lambda span: not source.is_apart(span))
        return self._keep(spans[0], role) if spans else None

    def _keep(self, span: range, role: str) -> range:
        """A picture is not taken, since speech may be quoted inside it."""
        if role == "visual":
            return span
        inside = self._source.quotation(span) if role == "line" else None
        inner = inside and range(max(span.start, inside.start), min(span.stop, inside.stop))
        return self._source.take(inner or span)

    def _shown(self, text: str) -> bool:
        return any(self._source.places(text, span) for span in self._found.visual)

    def _may_be(self, span: range, role: str) -> bool:
        if not any(span.start < shown.stop and shown.start < span.stop for shown in self._found.visual):
            return True
        label = self._source.label_before(span.start)
        said = self._source.quotation(span) or (label and role_of(self._source.cut(label)) != "visual")
        return role == "line" and bool(said)

    def _title(self, title: str) -> None:
        source, body = self._source, self._found.extent
        spans = [
            s for s in source.places(title, self._window) if source.is_apart(s) and self._may_be(s, "title")
        ]
        above = [span for span in spans if span.stop <= body.start]
        if spans := above[-1:] or [span for span in spans if not body or span.start < body.stop]:
            self._found.title = source.take(spans[0])
        else:
            self._found.altered |= bool(key_of(title))

    def _line(self, line: Line, span: range) -> Labelled:
        source = self._source
        span = self._completed(span)
        label = source.label_before(span.start) or _NOWHERE
        if label and self._is_speaker(label):
            speaker = self._take_label(label)
            self._found.altered |= key_of(line.speaker) not in key_of(source.cut(label))
        else:
            speaker = self._mention(line.speaker, span)
        return Labelled(speaker, span)

    def _is_speaker(self, label: range) -> bool:
        """The words ahead of a colon may be another label, or prose: "she turns and says:"."""
        text = self._source.cut(label)
        if role_of(text) == "voice" or key_of(text) in self._speakers:
            return True
        prose = has("says", text) or not self._may_be(label, "label")
        return may_be_name(text) and not (role_of(text) or prose)

    def _completed(self, span: range) -> range:
        """A line fills its quotation marks or its label's cell, even if the model gave only a part."""
        source, window = self._source, self._window
        whole = source.quotation(span)
        if not whole:
            row = max(source.folded.rfind(mark, 0, span.start) for mark in "\n|\t;") + 1
            colon = source.folded.rfind(":", row, span.start)
            rest = _REST_OF_CELL.match(source.folded, span.stop)
            whole = range(colon + 1, rest.end() if rest else span.stop) if colon >= 0 else span
        beside = source.free(range(max(whole.start, window.start), min(whole.stop, window.stop)))
        more = [run for run in beside if span.start == run.stop or span.stop == run.start]
        more = [run for run in more if source.quotation(span) or self._may_be(run, "rest")]
        self._found.altered |= any(key_of(source.cut(run)) for run in more)
        start, stop = min(run.start for run in (span, *more)), max(run.stop for run in (span, *more))
        return source.take(source.trimmed(range(start, stop), " *\u3000"))

    def _take_label(self, label: range | None) -> range:
        if not label or label.start < self._window.start:
            return _NOWHERE
        self._found.labels.append(self._source.take(label))
        return label

    def _mention(self, name: str, near: range) -> range:
        """Where the source has a name that does not lead its words: in a sentence, a cast list, a header."""
        span = self._source.mention(name, near.start)
        self._found.altered |= bool(key_of(name)) and not span
        return span or _NOWHERE
