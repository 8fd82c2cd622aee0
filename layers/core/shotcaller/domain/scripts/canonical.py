"""The canonical text form of a script.

【镜头1】开场 (4s)          [Shot 1] Opening (4s)
画面：…                     Visual: …
台词：小林：…               Dialogue: Lin: …

What is written is read back, and a part that would come back as something else is written again behind a
backslash. So the text is plain wherever it can be, and these rules need not repeat the parser's.
"""

from shotcaller.domain.language import Language, say
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.text import MOST_CHARACTERS, parse_script
from shotcaller.domain.scripts.text.rows import read_rows
from shotcaller.domain.scripts.words import ESCAPE, is_escaped, labelled, letters, rows_of

# How far a shot is spelt out, step by step. `quoted` repeats the lines that its picture quotes.
_STEPS = ("title", "visual", "fields", "quoted", "lines")


def render_script(script: Script, language: Language) -> str:
    """A free-form prompt stays as it is, so one that is laid out in shots is read back as shots."""
    if not script.shots:
        return script.notes
    return "\n\n".join(filter(None, _blocks(script, language, first=1)))


def is_too_long(script: Script, language: Language) -> bool:
    """Whether its text passes the limit on one that is sent. Only near the limit need it be read back."""
    plain = (_shot(number, shot, language, set()) for number, shot in enumerate(script.shots, 1))
    least = len(script.notes) + sum(map(len, plain))
    near = MOST_CHARACTERS / 3 < least <= MOST_CHARACTERS
    return (len(render_script(script, language)) if near else least) > MOST_CHARACTERS


def render_shot(number: int, shot: Shot, language: Language) -> str:
    return _blocks(Script((shot,)), language, first=number)[1]


def render_fields(shot: Shot, language: Language) -> list[str]:
    """The rows of a shot that follow its picture, to be shown and not read back."""
    spoken = [say("script.dialogue", language, text=render_line(line, language)) for line in shot.lines]
    return spoken + [labelled(field.label, field.text, language) for field in shot.fields]


def render_line(line: Line, language: Language) -> str:
    return labelled(line.speaker, line.text, language)


def _blocks(script: Script, language: Language, first: int) -> list[str]:
    """The notes, then each shot."""
    spelt: list[set[str]] = [set() for _ in script.shots]
    notes = _notes(script.notes, literal=False)

    def written() -> list[str]:
        shots = enumerate(zip(script.shots, spelt, strict=True), first)
        return [notes, *(_shot(number, shot, language, steps) for number, (shot, steps) in shots)]

    for _ in range(len(_STEPS) + 2):
        blocks = written()
        read = parse_script("\n\n".join(filter(None, blocks)))
        if read == script:
            return blocks
        if len(read.shots) != len(script.shots):
            break
        if read.shots == script.shots:
            notes = _notes(script.notes, literal=True)
        for shot, back, steps in zip(script.shots, read.shots, spelt, strict=True):
            steps.update(_next_step(shot, back, steps))
    notes, spelt = _notes(script.notes, literal=True), [set(_STEPS) for _ in script.shots]
    return written()


def _next_step(shot: Shot, back: Shot, taken: set[str]) -> list[str]:
    if shot == back:
        return []
    wrong = {
        "title": (shot.title, shot.seconds) != (back.title, back.seconds),
        "visual": shot.visual != back.visual
        or (len(back.lines) > len(shot.lines) and shot.fields == back.fields),
        "fields": shot.fields != back.fields and len(back.lines) >= len(shot.lines),
        "quoted": shot.lines != back.lines,
        "lines": shot.lines != back.lines,
    }
    left = [step for step in _STEPS if step not in taken]
    return [step for step in left if wrong[step]][:1] or left


def _notes(notes: str, *, literal: bool) -> str:
    if not notes:
        return ""
    rows = zip(rows_of(notes), read_rows(notes), strict=True)
    return "\n".join(
        ESCAPE + text if literal or not row.text or text[0] == ESCAPE or _opens_shot(text) else text
        for text, row in rows
    )


def _opens_shot(text: str) -> bool:
    from shotcaller.domain.scripts.text.headings import named_heading  # It reads a pack.

    return named_heading(read_rows(text)[0], "shot") is not None


def _shot(number: int, shot: Shot, language: Language, spelt: set[str]) -> str:
    title = " ".join(shot.title.split())
    title = f"{ESCAPE}{title}{ESCAPE}" if title and "title" in spelt else title
    heading = say("script.heading", language, number=number, title=title).rstrip()
    rows = [f"{heading} ({round(shot.seconds, 3):.10g}s)" if shot.seconds else heading]
    if shot.visual:
        rows.append(say("script.visual", language, text=_text(shot.visual, literal="visual" in spelt)))
    seen = "" if spelt & {"visual", "quoted"} else shot.visual
    for line in shot.lines:
        if not _quotes(seen, line):
            text = labelled(line.speaker, _text(line.text, literal="lines" in spelt, wraps=False), language)
            rows.append(say("script.dialogue", language, text=text))
    for field in shot.fields:
        text = _text(field.text, literal="fields" in spelt or not field.label, wraps=bool(shot.visual))
        label = _literal_label(field.label) if "fields" in spelt else field.label
        rows.append(say("script.labelled", language, label=label, text=text))
    return "\n".join(rows)


def _literal_label(label: str) -> str:
    from shotcaller.domain.scripts.assembly.pieces import read_literal_label  # It brings in the readers.

    return label if read_literal_label(label)[0] == "other" else label + ESCAPE


def _quotes(visual: str, line: Line) -> bool:
    """Speech within the picture's sentence is written there alone, and so is said and edited once."""
    return bool(letters(line.text)) and line.text in visual


def _text(text: str, *, literal: bool, wraps: bool = True) -> str:
    first, *rest = rows_of(text)
    rest = [
        ESCAPE + row if literal or not wraps or not row or is_escaped(row) or _opens_shot(row) else row
        for row in rest
    ]
    return "\n".join((ESCAPE + first if literal else first, *rest))
