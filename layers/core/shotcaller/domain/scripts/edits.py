"""Changing one shot. The others are not touched."""

import re
from dataclasses import dataclass, replace
from itertools import chain, repeat

from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.assembly.script import assemble
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.reading import RawShot
from shotcaller.domain.scripts.timing import fitted
from shotcaller.domain.scripts.words import QUOTATION


@dataclass(frozen=True, slots=True)
class ShotEdit:
    """None leaves a part as it is."""

    title: str | None = None
    seconds: float | None = None
    visual: str | None = None
    dialogue: str | None = None
    fields: tuple[Field, ...] | None = None


def with_shot(script: Script, number: int, edit: ShotEdit) -> Script:
    old = _shot(script, number)
    texts = {
        "title": edit.title and " ".join(edit.title.split()),
        "visual": edit.visual and edit.visual.strip(),
    }
    given = {**texts, "seconds": edit.seconds, "fields": edit.fields}
    shot = replace(old, **{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    if edit.dialogue is not None:
        said = _read("dialogue", edit.dialogue)
        # A sound or a caption among the lines is not spoken.
        shot = replace(shot, lines=said.lines, fields=tuple(dict.fromkeys((*shot.fields, *said.fields))))
        shot = replace(shot, visual=_requoted(shot, old.lines)) if edit.visual is None else shot
    elif edit.visual is not None:
        shot = replace(shot, lines=_lines_with_picture(old, shot.visual))
    return replace(script, shots=(*script.shots[: number - 1], shot, *script.shots[number:]))


def without_shot(script: Script, number: int) -> Script:
    _shot(script, number)
    if len(script.shots) == 1:
        raise Problem("revision.last_shot")
    return replace(script, shots=script.shots[: number - 1] + script.shots[number:])


def refitted(script: Script, seconds: float | None) -> Script:
    if better := fitted(script, seconds):
        return better
    raise Problem("revision.cannot_fit")


def _read(label: str, text: str) -> Shot:
    return assemble([RawShot(1, "-", cells=(Field(label, text),))], "").script.shots[0]


def _requoted(shot: Shot, before: tuple[Line, ...]) -> str:
    """A line that the picture quotes is changed there too, or the provider would be given both wordings."""
    kept = {line.text for line in shot.lines}
    gone = [line.text for line in before if line.text not in kept]
    new = [line.text for line in shot.lines if all(line.text != old.text for old in before)]
    changed = dict(zip(gone, chain(new, repeat("")), strict=False))

    def requoted(found: re.Match[str]) -> str:
        words = changed.get(found[0][1:-1].strip())
        return found[0] if words is None else words and f"{found[0][0]}{words}{found[0][-1]}"

    return QUOTATION.sub(requoted, shot.visual)


def _lines_with_picture(old: Shot, visual: str) -> tuple[Line, ...]:
    """Lines that were quoted in the old picture go with it, and those that the new one quotes come."""
    gone = {line.text for line in _read("visual", old.visual).lines if line.text not in visual}
    kept = [line for line in old.lines if line.text not in gone]
    said = {line.text for line in kept}
    return (*kept, *(line for line in _read("visual", visual).lines if line.text not in said))


def _shot(script: Script, number: int) -> Shot:
    if not 1 <= number <= len(script.shots):
        raise Problem("request.not_found", what="shot")
    return script.shots[number - 1]
