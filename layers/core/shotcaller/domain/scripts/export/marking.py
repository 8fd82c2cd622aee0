"""Making sure that an export is read back as it was, by trying: what is not gets marked as literal."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.tables.literals import literal

ReadBack = Callable[[Script], Script]

# What a file cannot hold, and what a workbook takes for an escape or for formatting.
_UNSAFE = lazy(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|_x[0-9A-Fa-f]{4}_|<r>")
_MOST_TRIES = 24


def marked(script: Script, read_back: ReadBack) -> Script:
    """The script with as few literals as it takes."""
    safe = Script(
        tuple(_with_parts(shot, [*map(_safe, _parts(shot))]) for shot in script.shots), _safe(script.notes)
    )
    back = read_back(safe)
    if back == script:
        return safe
    suspects = back.shots if len(back.shots) == len(script.shots) else [None] * len(script.shots)
    shots = tuple(
        as_is if got == shot else _marked_shot(shot, read_back)
        for shot, as_is, got in zip(script.shots, safe.shots, suspects, strict=True)
    )
    for notes in dict.fromkeys((safe.notes, script.notes and literal(script.notes))):
        if read_back(Script(shots, notes)) == script:
            return Script(shots, notes)
    return all_marked(script)


def all_marked(script: Script) -> Script:
    shots = tuple(_with_parts(shot, _literals(shot)) for shot in script.shots)
    return Script(shots, script.notes and literal(script.notes))


def marked_name(name: str) -> str:
    survives = name.isprintable() and name == name.strip() and "⟦" not in name
    return name if survives else literal(name)


def _safe(text: str) -> str:
    return literal(text) if _UNSAFE.search(text) else text


def _marked_shot(shot: Shot, read_back: ReadBack) -> Shot:
    def comes_back(parts: list[str]) -> bool:
        return read_back(Script((_with_parts(shot, parts),))) == Script((shot,))

    plain, parts = [*map(_safe, _parts(shot))], _literals(shot)
    if comes_back(plain):
        return _with_parts(shot, plain)
    for at in range(len(parts) if len(parts) <= _MOST_TRIES else 0):
        fewer = [*parts[:at], plain[at], *parts[at + 1 :]]
        if fewer != parts and comes_back(fewer):
            parts = fewer
    return _with_parts(shot, parts)


def _parts(shot: Shot) -> list[str]:
    pairs = [(line.speaker, line.text) for line in shot.lines] + [(f.label, f.text) for f in shot.fields]
    return [shot.title, shot.visual, *(text for pair in pairs for text in pair)]


def _literals(shot: Shot) -> list[str]:
    """The picture is marked even when it is empty, since a row with nothing in it is no shot."""
    may_be_absent = {0, *range(2, 2 + 2 * len(shot.lines), 2)}
    return [literal(text) if text or at not in may_be_absent else "" for at, text in enumerate(_parts(shot))]


def _with_parts(shot: Shot, parts: Sequence[str]) -> Shot:
    pairs = list(zip(parts[2::2], parts[3::2], strict=True))
    lines = tuple(Line(*pair) for pair in pairs[: len(shot.lines)])
    fields = tuple(Field(*pair) for pair in pairs[len(shot.lines) :])
    return replace(shot, title=parts[0], visual=parts[1], lines=lines, fields=fields)
