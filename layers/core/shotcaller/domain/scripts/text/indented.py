"""The part of YAML that prompts are written in: mappings, lists and text, nested by indentation."""

from dataclasses import dataclass

from shotcaller.domain.scripts.lazy import lazy

_MEMBER = lazy(r"""("[^"]{1,40}"|'[^']{1,40}'|[^\W\dA-Z][\w -]{0,39}?):(?: +|$)""")
_BLOCK = lazy(r"[|>][+-]?")
_QUOTED = lazy(r""""((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)'""")
_DEEPEST = 12


@dataclass(slots=True)
class _Line:
    """A list's dash is a line of its own, with the item indented below it."""

    indent: int
    text: str


class _NotYamlError(ValueError):
    pass


def opens_yaml(row: str) -> bool:
    return _MEMBER.match(row.removeprefix("- ")) is not None


def read_yaml(rows: list[str]) -> object:
    """None unless every row fits. Numbers stay text, so that 0:03 is no sexagesimal."""
    lines = []
    for row in filter(str.strip, rows):
        indent, text = len(row) - len(row.lstrip()), row.strip()
        if text == "-" or text.startswith("- "):
            lines.append(_Line(indent, "-"))
            indent, text = indent + len(text) - len(text[1:].lstrip()), text[1:].lstrip()
        lines += [_Line(indent, text)] if text else []
    try:
        return _value(lines, 0)
    except _NotYamlError:
        return None


def _value(lines: list[_Line], depth: int) -> object:
    if not lines or not (lines[0].text == "-" or _MEMBER.match(lines[0].text)):
        return _text(" ".join(line.text for line in lines))
    if depth > _DEEPEST:
        raise _NotYamlError
    listed = lines[0].text == "-"
    groups: list[list[_Line]] = []
    for line in lines:
        # A list may stand at the indentation of its key.
        if line.indent <= lines[0].indent and (listed or line.text != "-"):
            groups.append([])
        groups[-1].append(line)
    if listed and all(first.text == "-" for first, *_ in groups):
        return [_value(below, depth + 1) for _, *below in groups]
    members = dict(_member(first.text, below, depth) for first, *below in groups)
    if len(members) < len(groups):
        raise _NotYamlError
    return members


def _member(text: str, below: list[_Line], depth: int) -> tuple[str, object]:
    key = _MEMBER.match(text)
    if not key:
        raise _NotYamlError
    name, own, more = key[1].strip("\"'"), text[key.end() :], [line.text for line in below]
    if _BLOCK.fullmatch(own):
        return name, ("\n" if own[0] == "|" else " ").join(more)
    return name, _text(" ".join((own, *more))) if own else _value(below, depth + 1)


def _text(written: str) -> str:
    if quoted := _QUOTED.fullmatch(written):
        return quoted[2].replace("''", "'") if quoted[2] else (quoted[1] or "").replace('\\"', '"')
    return "" if written in ("null", "~", "[]") else written
