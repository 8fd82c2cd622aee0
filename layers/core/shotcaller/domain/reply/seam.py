"""Joining a block that the output cap cut to what the next call wrote ahead of its first mark."""

from collections.abc import Sequence

from shotcaller.domain.reply.blocks import Block
from shotcaller.domain.reply.markers import MARKER, is_script_marker, without_cut_marker
from shotcaller.domain.reply.rows import FENCE, has_role, is_preface, label_of, opens_json, script_rows
from shotcaller.domain.scripts.lazy import lazy

_ENDED = lazy(r"(?:[.!?。！？…][\"'”’」)）]?|\n) {0,8}\Z")


def starts_over(lead: str) -> bool:
    """Whether `lead` has the line of JSON or the first marker again."""
    return any(map(opens_json, lead.splitlines())) or not all(map(is_script_marker, MARKER.findall(lead)))


def without_preface(lead: str) -> str:
    rows = lead.splitlines(keepends=True)
    while rows and (FENCE.fullmatch(rows[0]) or is_preface(rows[0])):
        del rows[0]
    return "".join(rows)


def looks_whole(text: str, earlier: Sequence[Block]) -> bool:
    """Whether a block ends at the end of a line or a sentence, with every field that earlier shots share."""
    if MARKER.search(text) or text.endswith(("\n=", "\n==", "\n===")):
        return True
    shots = [_labels(block.own_text) for block in earlier if block.mark and block.mark.is_shot]
    usual = set.intersection(*shots) if shots else set()
    rows = list(filter(None, script_rows(without_cut_marker(text))))
    said = len(rows) > 1 or text.rstrip().endswith(tuple(".!?。！？"))
    return said and bool(_ENDED.search(text)) and usual <= _labels(text)


def mend(text: str, carried: str, next_line: str, earlier: Sequence[Block]) -> tuple[str, bool]:
    """The cut `text` with `carried` joined on, and whether nothing seems to be lost between them."""
    first = carried.strip().partition("\n")[0].strip()
    if text.endswith("=") and carried.startswith("="):
        return text + carried, True
    text = _before_repeat(text, first) if first else _before_repeat(text.rstrip("#*"), next_line)
    if not first or MARKER.match(first):
        return f"{text}\n{carried}", looks_whole(text, earlier)
    if has_role(first, "visual", "dialogue"):
        ended = bool(_ENDED.search(text)) or "\n" not in text or carried.startswith("\n")
        return text.removesuffix("\n") + "\n" + carried.lstrip("\n"), ended
    return text + carried, True


def _before_repeat(text: str, line: str) -> str:
    """`text` up to the row that `line` writes again, if there is one."""
    *rows, partial = text.split("\n")
    if not rows:
        return text
    relabelled = has_role(line, "visual", "dialogue") and label_of(line) == label_of(partial)
    if partial.strip() and (line.startswith(partial.strip()) or (relabelled and not _ENDED.search(partial))):
        return "\n".join((*rows, ""))
    repeated = next((at for at in range(1, len(rows)) if label_of(line) and rows[at].strip() == line), None)
    return "\n".join((*rows[:repeated], "")) if repeated else text


def _labels(text: str) -> set[str]:
    return set(map(label_of, script_rows(text)[1:])) - {""}
