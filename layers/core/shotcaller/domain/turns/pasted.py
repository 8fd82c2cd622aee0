"""A script pasted into a message, beside the request."""

import re
from dataclasses import replace

from shotcaller.domain.routing.decision import Route, Situation
from shotcaller.domain.routing.rules import route
from shotcaller.domain.scripts.labels import role_in, split_label
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import read_text
from shotcaller.domain.scripts.text.afterword import is_chatter, is_variant_title
from shotcaller.domain.scripts.text.rows import read_rows
from shotcaller.domain.scripts.words import has, rows_of

# A request stands within this many lines of either end of the message.
_EDGE_LINES = 4
_LONGEST_EDIT = 80
_PICTURE = re.compile(r"(?:画面|畫面|visual)[*\s]{0,3}[:：]", re.IGNORECASE)


def split_message(message: str) -> tuple[str, tuple[Variant, ...]]:
    """The request, and the scripts with their doubts, whose rows are the message's.

    A line that is not clearly a request or a greeting is the script's.
    """
    variants = read_text(message)
    if not _is_script(variants, message):
        return message, ()
    rows = rows_of(message)
    below = _closing_rows(rows, variants[-1].script)
    shorter = read_text("\n".join(rows[: len(rows) - len(below)])) if below else variants
    if _outline(shorter) != _outline(variants):
        below, shorter = [], variants
    notes = rows_of(shorter[0].script.notes)[:_EDGE_LINES]
    opening = "\n".join([row.strip() for row in rows if row.strip()][:_EDGE_LINES])
    above = [row for row in notes if row and row in opening and _addressed(row)]
    request = [row for row in above + below if row.strip() and _route(row).task_type != "greeting"]
    only_asked = [row for row in above if not _is_also_note(row, rows)]
    return "\n".join(request), tuple(_without(variant, only_asked) for variant in shorter)


def _is_also_note(text: str, rows: list[str]) -> bool:
    """A prompt in one paragraph opens with its length and its look: "做一个10秒的视频，家居风。0-3秒…"."""
    whole = any(text == row.strip() for row in rows)
    return not (whole or text.endswith((":", "：")) or has("asking", text) or has("shot_list", text))


def _is_script(variants: tuple[Variant, ...], message: str) -> bool:
    """Not if it only mentions shots, as "[Shot 2] shorter" does, or asks for a change to each."""
    shots = [shot for variant in variants for shot in variant.script.shots]
    if not shots or any(doubt.name == "plain_list" for doubt in variants[0].doubts):
        return False
    edits = sum(map(_is_edit, shots))
    if _PICTURE.search(message) or any(shot.lines and shot.visual for shot in shots):
        return edits < len(shots)
    return len(shots) > 1 and 2 * edits < len(shots)


def _is_edit(shot: Shot) -> bool:
    text = f"{shot.title} {shot.visual}".strip()
    return not (shot.lines and shot.visual) and len(text) <= _LONGEST_EDIT and has("edit", text)


def _outline(variants: tuple[Variant, ...]) -> list[tuple[float | None, bool]]:
    """What no request is part of: the shots' times, and that each says something."""
    return [
        (shot.seconds, bool(shot.visual or shot.lines)) for each in variants for shot in each.script.shots
    ]


def _closing_rows(rows: list[str], script: Script) -> list[str]:
    notes, start, found = set(rows_of(script.notes)), len(rows), 0
    for at in range(len(rows) - 1, 0, -1):
        if not rows[at].strip():
            continue
        if found == _EDGE_LINES or not _ends_message(rows[at], rows[at - 1], noted=rows[at].strip() in notes):
            break
        start, found = at, found + 1
    return rows[start:]


def _ends_message(row: str, above: str, *, noted: bool) -> bool:
    """Stricter within the last shot, whose own text may run on to the end."""
    if split_label(row)[0] or above.rstrip().endswith((":", "：")) or not _addressed(row):
        return False
    decided = _route(row)
    return noted or decided.action == "generate" or decided.task_type == "greeting"


def _addressed(line: str) -> bool:
    """To us: not a title of the script's own, nor what a chatbot said about it."""
    (row,) = read_rows(line)
    if role_in(row.text) or row.is_title or is_variant_title(row) or not row.text:
        return False
    decided = _route(line)
    if decided.task_type == "greeting" or decided.reason == "parameters":
        return True
    if is_chatter(row.text):
        return has("asking", row.text)
    # The rules may be unsure of the look that follows an order, though not of the order.
    action = decided.action or _route(re.split("[，,]", line)[0]).action
    return action is not None and has("request", row.text)


def _route(line: str) -> Route:
    return route(line, Situation(has_script=True))


def _without(variant: Variant, request: list[str]) -> Variant:
    notes = "\n".join(row for row in rows_of(variant.script.notes) if row not in request)
    return replace(variant, script=replace(variant.script, notes=notes))
