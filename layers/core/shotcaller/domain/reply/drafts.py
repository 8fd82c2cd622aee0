"""Gathering blocks into scripts."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from shotcaller.domain.language import Language
from shotcaller.domain.reply.blocks import Block
from shotcaller.domain.reply.events import ScriptText
from shotcaller.domain.reply.headings import Mark, canonical_rows
from shotcaller.domain.reply.markers import MARKER, without_cut_marker
from shotcaller.domain.reply.rows import (
    has_role,
    is_farewell,
    is_preface,
    is_variant_title,
    label_of,
    script_rows,
    stated_seconds,
    untitled,
)
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.text import parse_script

_MOST_SCRIPTS = 5


@dataclass(slots=True)
class _Draft:
    notes: list[str]
    shots: list[str] = field(default_factory=list)
    whole: bool = True

    def script(self) -> Script:
        parsed = parse_script("\n".join(self.shots))
        return replace(parsed, notes="\n".join(filter(None, (*self.notes, parsed.notes))))


class Drafts:
    def __init__(self, language: Language) -> None:
        self._language: Language = language
        self._drafts: list[_Draft] = []
        self._open: _Draft | None = None
        self._loose: list[str] = []
        self._next_number = 1.0

    @property
    def scripts(self) -> tuple[Script, ...]:
        return tuple(draft.script() for draft in self._drafts[:_MOST_SCRIPTS])

    @property
    def dropped(self) -> int:
        return len(self._drafts[_MOST_SCRIPTS:])

    @property
    def whole(self) -> bool:
        return all(draft.whole for draft in self._drafts[:_MOST_SCRIPTS])

    def add(self, block: Block) -> list[ScriptText]:
        """Take the next block. The last has none following."""
        text = block.text if block.following else without_cut_marker(block.text)
        events = []
        if block.mark and block.mark.is_shot:
            events = self._add_shot(replace(block, text=text), block.mark)
        else:
            self._loose.append(text)
        if block.following is None:
            self._drafts += [_Draft(notes) for notes in map(_notes, self._take_loose()) if notes]
        return events

    def _take_loose(self) -> list[str]:
        text, self._loose = "".join(self._loose), []
        return MARKER.split(text)

    def _add_shot(self, block: Block, mark: Mark) -> list[ScriptText]:
        draft = self._open or self._begin(mark)
        draft.whole &= not draft.shots or mark.start <= self._next_number
        self._next_number = mark.end
        own = block.own_text
        heading, _, body = own.partition("\n")
        rows = script_rows(body)
        restarts = bool(block.following and block.following.start == 1 <= mark.start)
        if restarts or own != block.text or block.following is None:
            rows = self._end(draft, rows, shared=restarts and own == block.text)
            self._loose.append(block.text[len(own) :])
        paragraph = takewhile(str.strip, body.strip().split("\n"))
        seconds = next(filter(None, map(stated_seconds, paragraph)), None)
        rows = canonical_rows(heading, list(filter(None, rows)), seconds, self._language)
        draft.whole &= len(rows) > 1 or not (draft.shots and "\n" in draft.shots[-1])
        gap = "\n\n" if draft.shots else ""
        draft.shots.append("\n".join(rows))
        index = len(self._drafts) - 1
        return [ScriptText(gap + draft.shots[-1], index)] if index < _MOST_SCRIPTS else []

    def _begin(self, mark: Mark) -> _Draft:
        notes = [row for section in self._take_loose() for row in _notes(section)]
        self._open = _Draft(notes, whole=mark.is_first or mark.start == self._next_number)
        self._drafts.append(self._open)
        return self._open

    def _end(self, draft: _Draft, rows: list[str], *, shared: bool) -> list[str]:
        """The last shot's own rows. With no marker between two scripts, `rows` are `shared` by both."""
        self._open = None
        if shared:
            starts = (at for at, row in enumerate(rows) if _starts_script(row, noted=bool(draft.notes)))
            end = next(starts, len(rows))
            rows, self._loose = rows[:end], ["\n".join(rows[end:])]
        end = _afterword(rows)
        draft.notes += _notes("\n".join(rows[end:]))
        return [row for row in rows[:end] if not is_variant_title(row)]


def _starts_script(row: str, *, noted: bool) -> bool:
    return is_variant_title(row) or (noted and has_role(row, "notes"))


def _afterword(rows: list[str]) -> int:
    """Where the text after a script's last shot begins: at a farewell, or at a paragraph with no label."""
    last_field = max((at for at, row in enumerate(rows) if has_role(row, "visual", "dialogue")), default=0)
    previous = ""
    for at in range(last_field, len(rows)):
        row = rows[at]
        if row and previous and not previous.endswith((":", "：")):
            apart = not rows[at - 1] and (not label_of(row) or row.endswith((":", "：")))
            if apart or is_farewell(row):
                return at
        previous = row or previous
    return len(rows)


def _notes(text: str) -> list[str]:
    rows = filter(None, script_rows(text))
    kept = (row for row in rows if not (is_preface(row) or is_farewell(row)))
    return list(filter(None, map(untitled, kept)))
