"""Which kind of text it is: canonical, data, subtitles, a table, another layout, or prose."""

from shotcaller.domain.scripts.audit import audited
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.pasted import table_in_text
from shotcaller.domain.scripts.text.layouts import by_name, by_other_marks
from shotcaller.domain.scripts.text.model import Layout
from shotcaller.domain.scripts.text.rows import read_rows
from shotcaller.domain.scripts.text.sections import variants_of
from shotcaller.domain.scripts.text.structured import structured
from shotcaller.domain.scripts.text.subtitles import read_subtitles
from shotcaller.domain.scripts.words import rows_of

_RULED = lazy(r"[\t|｜│┃]")


def with_audit(variants: tuple[Variant, ...], text: str) -> tuple[Variant, ...]:
    has_shots = any(variant.script.shots for variant in variants)
    return audited(variants, list(enumerate(rows_of(text), 1))) if has_shots else variants


def scripts_in(text: str) -> tuple[Variant, ...]:
    text = "\n".join(rows_of(text.lstrip("\ufeff")))
    if found := _laid_out(text):
        return found
    prompt = text.strip().lstrip("\ufeff").strip()
    blank = text[: text.find(prompt)]
    if blank.rpartition("\n")[2]:
        # An indent on the first row alone sets it apart from the rest of its list.
        found = _laid_out("\n" * blank.count("\n") + prompt)
    return found or (Variant(Script(notes=prompt)),)


def _laid_out(text: str) -> tuple[Variant, ...]:
    rows = read_rows(text)
    named = by_name(rows, "shot")
    if named and _is_plainly_text(named):
        return variants_of(named)
    if scripts := scripts_in_data(text):
        return scripts
    if subtitles := read_subtitles(rows):
        return (subtitles,)
    tables = table_in_text(text)
    if tables and _RULED.search(text):
        return tables
    layout = named or by_other_marks(rows)
    # Columns that only spaces set apart may be chance: the reading that finds more shots holds.
    if tables and sum(len(each.script.shots) for each in tables) >= len(layout.headings if layout else ()):
        return tables
    return variants_of(layout) if layout else ()


def scripts_in_data(text: str) -> tuple[Variant, ...]:
    return tuple(
        variant for layout in structured("\n".join(rows_of(text))) for variant in variants_of(layout)
    )


def _is_plainly_text(layout: Layout) -> bool:
    """Rows of a table, and cues, may start with 镜头1 too."""
    own = [
        at
        for at in layout.headings
        if layout.rows[at].text.count("|") < 2 and "\t" not in layout.rows[at].text
    ]
    cued = any("-->" in row.text for at in own for row in layout.rows[max(0, at - 1) : at + 2 : 2])
    canonical = any(layout.headings[at].canonical for at in own)
    return not cued and (canonical or len(own) > 1)
