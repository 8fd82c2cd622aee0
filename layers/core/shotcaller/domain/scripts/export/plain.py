"""Scripts as canonical text. Where there are several, each begins with a line that gives its name and id."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shotcaller.domain.language import Language
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.export.marking import marked, marked_name
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.literals import StandIns
from shotcaller.domain.scripts.tables.splitting import VARIANT_ID
from shotcaller.domain.scripts.text import parse_script, read_text

_HEADING = lazy(rf"^===== ({VARIANT_ID.pattern}) (?:(.*) )?=====$", re.MULTILINE)


def as_text(variants: Sequence[Variant], language: Language, *, headed: bool) -> str:
    if not headed:
        return "\n".join(f"{render_script(variant.script, language)}\n" for variant in variants)
    return "\n".join(_headed(variant, language) for variant in variants)


def is_headed(text: str) -> bool:
    return _HEADING.match(text.lstrip()) is not None


def read_headed(text: str) -> tuple[Variant, ...]:
    headings = list(_HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    variants, line, counted = [], 0, 0
    for heading, end in zip(headings, ends, strict=True):
        line, counted = line + text.count("\n", counted, heading.start()), heading.start()
        stand_ins = StandIns()
        name, body = (
            stand_ins.hide(heading[2] or ""),
            stand_ins.hide(text[heading.end() + 1 : end].rstrip("\n")),
        )
        for at, variant in enumerate(read_text(body)):
            doubts = tuple(replace(doubt, row=doubt.row and doubt.row + line + 1) for doubt in variant.doubts)
            named = replace(variant, name=name, id=None if at else heading[1], doubts=doubts)
            variants.append(stand_ins.restore(named))
    return tuple(variants)


def _headed(variant: Variant, language: Language) -> str:
    heading = " ".join(filter(None, ("=====", variant.id, marked_name(variant.name), "=====")))

    def read_back(script: Script) -> Script:
        stand_ins, body = StandIns(), render_script(script, language)
        read = Script() if _HEADING.search(body) else parse_script(stand_ins.hide(body))
        return stand_ins.restore(Variant(read)).script

    return f"{heading}\n{render_script(marked(variant.script, read_back), language)}\n"
