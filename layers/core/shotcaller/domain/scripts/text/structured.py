"""Finding a shot list that is written as JSON or YAML. Every key that is no shot's is a note."""

from collections.abc import Iterator
from dataclasses import replace

from shotcaller.domain.reply.words import flat, noted
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.text.indented import opens_yaml, read_yaml
from shotcaller.domain.scripts.text.members import as_shots, cells_of, is_lone_shot, is_too_deep, keyed_shots
from shotcaller.domain.scripts.text.model import Heading, Layout
from shotcaller.domain.scripts.text.rows import Row, read_rows
from shotcaller.domain.scripts.words import has

_JSON = lazy(r"""(?m)(?:^(?:[^\S\n]|\ufeff)*+|(?<=[:：]) ?)(?=(?:\[\s*+)?\{\s*+(?:["']|//|\w++:))""")
_LIST = lazy(r"(?m)^ *+- ++[^\W\dA-Z][\w ]{0,39}+:.*+\n +[^\W\d][\w ]{0,39}+:")

_Found = tuple[list[str], list[Heading]]


def structured(text: str) -> list[Layout]:
    """A layout for each script. The text around the data is notes."""
    data, above, below = _yaml(text) or _json(text) or (None, [], [])
    if data is None or is_too_deep(data):
        return []
    found = list(_scripts(data, ""))
    if not found and isinstance(data, dict) and is_lone_shot(data):
        found = [([], [Heading("", cells=tuple(cells_of(data)))])]
    layouts, place = [], _Place(text)
    for notes, shots in found:
        head = [*above, *(replace(row, number=len(above) + 1) for row in read_rows("\n".join(notes))), *below]
        opening = [Row(place.row_of(shot), "", "") for shot in shots]
        layouts.append(Layout(head + opening, dict(enumerate(shots, len(head)))))
    return layouts


def _json(text: str) -> tuple[object, list[Row], list[Row]] | None:
    opening = _JSON.search(text)
    if not opening:
        return None
    from shotcaller.domain.reply.loose_json import read_value  # It loads a library.

    value = read_value(text, opening.end())
    if not (value and value.intact) or _JSON.search(text[value.end :].lstrip(", ")):
        return None
    after = enumerate(read_rows(text[value.end :]), text.count("\n", 0, value.end) + 1)
    return value.data, read_rows(text[: opening.end()]), [replace(row, number=at) for at, row in after]


def _yaml(text: str) -> tuple[object, list[Row], list[Row]] | None:
    rows = read_rows(text) if _LIST.search(text) else []
    own = [at for at, row in enumerate(rows) if opens_yaml(row.source)]
    if not own:
        return None
    start, ends = own[0], range(own[-1] + 1, len(rows))
    end = next((at for at in ends if rows[at].source[:1] not in ("", " ", "-")), len(rows))
    data = read_yaml([row.source for row in rows[start:end] if not row.source.lstrip().startswith("# ")])
    remarks = [row for row in rows[start:end] if row.source.lstrip().startswith("# ")]
    return (data, rows[:start] + remarks, rows[end:]) if data else None


def _scripts(value: object, key: str) -> Iterator[_Found]:
    if isinstance(value, list):
        inner = [list(_scripts(item, "")) for item in value]
        if value and all(inner):
            found = [each for scripts in inner for each in scripts]
            yield from [_as_scenes(found)] if has("section", key.removesuffix("s")) else found
        elif shots := as_shots(value, key):
            yield [], shots
    elif isinstance(value, dict) and (keyed := keyed_shots(value)):
        yield noted({name: item for name, item in value.items() if name not in keyed}), list(keyed.values())
    elif isinstance(value, dict):
        within = {name: found for name, item in value.items() if (found := list(_scripts(item, name)))}
        chosen = max(within, key=lambda name: has("shot_list", name), default=None)
        for notes, shots in within[chosen] if chosen is not None else ():
            yield [*noted({name: item for name, item in value.items() if name != chosen}), *notes], shots


def _as_scenes(scenes: list[_Found]) -> _Found:
    """What a scene says of itself goes with each of its shots."""
    shots = [
        replace(shot, number=None, cells=(*cells_of({"setting": flat(notes)}), *shot.cells))
        for notes, own in scenes
        for shot in own
    ]
    return [], shots


class _Place:
    """Parsed data has no rows, so a shot is found again by the start of its longest text."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._row = text, 0, 1

    def row_of(self, shot: Heading) -> int:
        words = max((shot.rest, *(cell.text for cell in shot.cells)), key=len)[:12]
        at = self._text.find(words, self._at + 1, self._at + 4000)
        if at >= 0:
            self._at, self._row = at, self._row + self._text.count("\n", self._at, at)
        return self._row
