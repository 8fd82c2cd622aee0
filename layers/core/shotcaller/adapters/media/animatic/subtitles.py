"""A shot's lines as subtitles, timed through the shot."""

from collections.abc import Iterator
from dataclasses import dataclass

from shotcaller.adapters.media.animatic import theme
from shotcaller.adapters.media.animatic.cards import Card, divide
from shotcaller.adapters.media.animatic.layout import Layout
from shotcaller.adapters.media.animatic.lettering import balanced, clauses, wrap
from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.model import Line
from shotcaller.domain.scripts.pace import speaking_seconds

_ROWS = 2
_PHRASE_EMS = 18  # A wide frame could hold more, but not be read at a glance.
_FRAMES_A_CUE = 6
_PAUSE_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Cue:
    speaker: str
    rows: tuple[str, ...]
    size: int


def cues(card: Card, layout: Layout, language: Language) -> list[tuple[range, Cue]]:
    """Each cue lasts in proportion to the time that it takes to say."""
    found = [cue for line in card.shot.lines for cue in _cues(line, layout)]
    most = max(1, len(card.frames) // _FRAMES_A_CUE)
    if len(found) > most:
        found[most - 1 :] = [next(_cues(Line("", say("animatic.more_lines", language)), layout))]
    weights = [float(speaking_seconds(" ".join(cue.rows))) + _PAUSE_SECONDS for cue in found]
    return list(zip(divide(card.frames, weights), found, strict=True))


def _cues(line: Line, layout: Layout) -> Iterator[Cue]:
    room, size = layout.subtitles.width, layout.px(theme.SUBTITLE_SIZE)
    for text in _phrases(line.text, size, min(room, _PHRASE_EMS * size)):
        rows = balanced(text, size, room)
        for at in range(0, len(rows), _ROWS):
            yield Cue(line.speaker, tuple(rows[at : at + _ROWS]), size)


def _phrases(text: str, size: int, room: int) -> Iterator[str]:
    """As many whole clauses as one cue holds, so that a subtitle changes where the speaker breathes."""
    phrase = ""
    for clause in clauses(text):
        if phrase and len(wrap(phrase + clause, size, room)) > _ROWS:
            yield phrase.strip()
            phrase = ""
        phrase += clause
    yield phrase.strip()
