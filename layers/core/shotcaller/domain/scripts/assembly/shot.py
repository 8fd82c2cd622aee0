"""Building one shot's text from its pieces."""

from dataclasses import dataclass, replace

from shotcaller.domain.scripts.assembly.names import is_like_name, is_one_name, name_of
from shotcaller.domain.scripts.assembly.pieces import Piece
from shotcaller.domain.scripts.assembly.quoted import quotes_in
from shotcaller.domain.scripts.assembly.speakers import Speakers
from shotcaller.domain.scripts.assembly.speech import audio_is_speech, said_and_after, speech_in
from shotcaller.domain.scripts.labels import SPEECH
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line, Shot
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.words import (
    ASIDE,
    QUOTATION,
    as_label,
    ends_sentence,
    excerpt,
    fold,
    has,
    is_placeholder,
    is_quoted,
    letters,
    term,
)

_THIRD_PERSON = lazy(r"[她他△▲]|(?:She|He|They) ")


@dataclass(slots=True)
class _Entry:
    """A line under its speaker, or a field under its label, that may still grow."""

    label: str
    rows: list[str]
    quoted: bool = False
    names_speaker: bool = False
    doubt: Doubt | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.rows)


class ShotBuilder:
    """Takes a shot's pieces in order. Its seconds wait for the times of all the shots."""

    def __init__(self, title: str, speakers: Speakers) -> None:
        self._speakers = speakers
        self._title = " ".join(title.split())
        self._visual = self._last = _Entry("", [])
        self._lines: list[_Entry] = []
        self._fields: list[_Entry] = []
        self._doubts: list[Doubt] = []
        self._previous = Piece("blank", "", "", 0)

    def add(self, piece: Piece) -> None:
        if piece.role == "further":
            self._last.rows.append(piece.text)
        elif piece.literal:
            self._literal(piece)
        elif piece.role == "loose":
            piece = self._loose(piece)
        elif piece.role == "bare":
            self._bare(piece)
        elif piece.text:
            self._labelled(piece)
        self._previous = piece

    def finish(self) -> tuple[Shot, list[Doubt]]:
        """Speech that is both quoted in the picture and written out as a line is said once."""
        written = "".join(letters(line.text) for line in self._lines if not line.quoted)
        said = [line for line in self._lines if not line.quoted or letters(line.text) not in written]
        lines, fields = [Line(as_label(line.label), self._words_of(line)) for line in said], self._fields
        cast = [entry for entry in fields if entry.names_speaker]
        if len(cast) == 1 and {line.speaker for line in lines} in ({""}, {cast[0].text}):
            lines = [replace(line, speaker=cast[0].text) for line in lines]
            fields = [entry for entry in fields if entry is not cast[0]]
        kept = tuple(Field(entry.label, entry.text) for entry in fields)
        doubts = self._doubts + [line.doubt for line in said if line.doubt]
        return Shot(self._title, None, self._visual.text, tuple(lines), kept), doubts

    def _words_of(self, line: _Entry) -> str:
        """同字幕 stands for the caption's."""
        captions = (each.text.strip('“”"') for each in self._fields if has("caption", each.label))
        return next(captions, line.text) if term("as_caption").fullmatch(fold(line.text)) else line.text

    def _literal(self, piece: Piece) -> None:
        if piece.role == "visual":
            self._last = self._visual
            self._visual.rows.append(piece.text)
        elif piece.role in ("dialogue", "voice"):
            self._keep(Line(piece.label if piece.role == "voice" else "", piece.text))
        else:
            self._keep(Field(piece.label, piece.text))

    def _labelled(self, piece: Piece) -> None:
        if piece.role == "visual":
            aside = "" if piece.in_cell else "".join(ASIDE.findall(piece.label))
            self._picture(aside + piece.text, piece.row)
        elif piece.role == "audio":
            is_speech, sure = audio_is_speech(piece.text, self._speakers.known)
            if not sure:
                self._doubt(piece, taken=is_speech)
            (self._speech if is_speech else self._field)(piece)
        elif piece.role in SPEECH:
            self._speech(piece)
        elif piece.role == "title" and not self._title:
            self._title = " ".join(piece.text.split())
        elif letters(piece.text) or not is_placeholder(piece.text):
            self._field(piece)

    def _loose(self, piece: Piece) -> Piece:
        """A row with no label goes on with the piece above it, or is picture. Returns what it became."""
        above = self._previous
        going_on = replace(above, text=piece.text, row=piece.row)
        named = above.role == "bare" and name_of(above.label) in self._speakers.known
        speaks = named or above.role in ("dialogue", "voice")
        wraps = speaks and above.text.endswith((",", "，", "、"))
        if wraps or (
            self._visual.rows and self._in_field(above) and not speaks and not QUOTATION.search(piece.text)
        ):
            self._last.rows.append(piece.text)
            return going_on
        sure = not above.text or is_quoted(piece.text)
        if speaks and (sure or not (named or _is_stage(above.text, piece.text))):
            if not sure:
                self._doubt(piece, taken=True)
            self._speech(going_on)
            return going_on
        # Where the picture is already told, the words may go on after a direction: （停顿）.
        pauses = speaks and bool(self._visual.rows) and ASIDE.fullmatch(piece.text)
        self._picture(piece.text, piece.row)
        return above if pauses else piece

    def _in_field(self, above: Piece) -> bool:
        open_ended = above.role not in ("blank", "time", "speaker") and bool(above.text)
        return open_ended and bool(self._fields) and self._last is self._fields[-1]

    def _bare(self, piece: Piece) -> None:
        name = name_of(piece.label)
        if name in self._speakers.known:
            if name in self._speakers.unsure:
                self._doubt(piece, taken=True)
            if piece.text:
                self._speech(piece)
        elif piece.in_cell or not piece.text:
            self._picture(piece.source, piece.row)
        else:
            if is_like_name(piece.label) and ends_sentence(piece.text):
                self._doubt(piece, taken=False)
            self._field(piece)

    def _speech(self, piece: Piece) -> None:
        goes_on = piece.role != "dialogue" and not piece.in_cell
        said, after = said_and_after(piece.text) if goes_on else (piece.text, "")
        for part in speech_in(replace(piece, text=said), self._speakers.known):
            self._keep(part)
        if after:
            self._picture(after, piece.row)

    def _picture(self, text: str, row: int) -> None:
        self._last = self._visual
        self._visual.rows.append(text)
        self._listen(text, row)

    def _field(self, piece: Piece) -> None:
        self._keep(Field(piece.label, piece.text))
        self._last.names_speaker = piece.role == "speaker" and is_one_name(piece.text)
        if piece.role in ("action", "number", "audio", "bare"):
            self._listen(piece.source if piece.role == "bare" else piece.text, piece.row)

    def _keep(self, part: Line | Field) -> None:
        self._last = _Entry(part.speaker if isinstance(part, Line) else part.label, [part.text])
        (self._lines if isinstance(part, Line) else self._fields).append(self._last)

    def _listen(self, prose: str, row: int) -> None:
        for quote in quotes_in(prose, self._speakers.known):
            doubt = None if quote.sure else _unclear(quote.line.text, row, taken=quote.spoken)
            if quote.spoken:
                self._lines.append(_Entry(quote.line.speaker, [quote.line.text], quoted=True, doubt=doubt))
            elif doubt:
                self._doubts.append(doubt)

    def _doubt(self, piece: Piece, *, taken: bool) -> None:
        self._doubts.append(_unclear(piece.text, piece.row, taken=taken))


def _is_stage(said: str, row: str) -> bool:
    """Whether the row after a line is what happens, and not more that is said."""
    closed = is_placeholder(said) or said.endswith(tuple('”"」'))
    told = _THIRD_PERSON.match(row) and not has("personal", row)
    directs = any(has(name, row) for name in ("camera", "framing", "adds_caption"))
    return bool(closed or told or directs or ASIDE.fullmatch(row))


def _unclear(text: str, row: int, *, taken: bool) -> Doubt:
    return Doubt("taken_as_speech" if taken else "not_taken_as_speech", row, {"text": excerpt(text)})
