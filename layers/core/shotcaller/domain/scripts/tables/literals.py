"""Text between ⟦ and ⟧ is taken as it is. An export marks what would not be read back otherwise.

While a script is read, a meaningless word stands in for each such text.
"""

import re
from dataclasses import replace

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.reading import Variant

_LITERAL = lazy(r"⟦([^⟦⟧]*+)⟧")
_ESCAPE = lazy(r"\\(?:n|u[0-9a-f]{4}|U000[0-9a-f]{5}|U0010[0-9a-f]{4})")
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_DIGITS = str.maketrans("bcdfghjklm", "0123456789")
_STAND_IN = lazy(r"Qzxq([bcdfghjklm]{1,9})q")


def literal(text: str) -> str:
    """On one line, and with nothing that a file format would change."""
    return f"⟦{''.join(map(_escaped, text))}⟧"


def _escaped(char: str) -> str:
    if char.isprintable() and char not in "\\⟦⟧_":
        return char
    return "\\n" if char == "\n" else f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"


def _unescaped(escape: re.Match[str]) -> str:
    char = "\n" if escape[0] == "\\n" else chr(int(escape[0][2:], 16))
    return escape[0] if "\ud800" <= char <= "\udfff" else char


class StandIns:
    def __init__(self) -> None:
        self._texts: dict[str, int] = {}
        self._order: list[str] = []

    def word_for(self, text: str) -> str:
        if text not in self._texts:
            self._texts[text] = len(self._order)
            self._order.append(text)
        return f"Qzxq{str(self._texts[text]).translate(_LETTERS)}q"

    def hide(self, source: str, *, literals: bool = True) -> str:
        """Whatever only looks like a stand-in is hidden too, so that it comes back."""
        parts = _LITERAL.split(source) if literals else [source]
        parts[::2] = (_STAND_IN.sub(lambda found: self.word_for(found[0]), part) for part in parts[::2])
        parts[1::2] = (self.word_for(_ESCAPE.sub(_unescaped, part)) for part in parts[1::2])
        return "".join(parts)

    def show(self, text: str) -> str:
        return _STAND_IN.sub(self._text_of, text)

    def restore(self, variant: Variant) -> Variant:
        if not self._order:
            return variant
        script = Script(tuple(map(self._shot, variant.script.shots)), self.show(variant.script.notes))
        doubts = tuple(
            replace(doubt, values={name: self.show(value) for name, value in doubt.values.items()})
            for doubt in variant.doubts
        )
        return replace(variant, script=script, name=self.show(variant.name), doubts=doubts)

    def _text_of(self, found: re.Match[str]) -> str:
        at = int(found[1].translate(_DIGITS))
        return self._order[at] if at < len(self._order) else found[0]

    def _shot(self, shot: Shot) -> Shot:
        show = self.show
        lines = tuple(Line(show(line.speaker), show(line.text)) for line in shot.lines)
        fields = tuple(Field(show(field.label), show(field.text)) for field in shot.fields)
        return Shot(show(shot.title), shot.seconds, show(shot.visual), lines, fields)
