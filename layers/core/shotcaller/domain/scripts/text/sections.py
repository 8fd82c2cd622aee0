"""From a layout to its scripts. Numbering or time that starts again begins another."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from shotcaller.domain.language import detect_language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.assembly.script import assemble
from shotcaller.domain.scripts.labels import SPEECH, is_film_wide, role_in, role_of, split_label
from shotcaller.domain.scripts.lengths import with_common_length, with_own_lengths
from shotcaller.domain.scripts.model import Field, Shot
from shotcaller.domain.scripts.reading import Doubt, Variant
from shotcaller.domain.scripts.stamps import read_stamp
from shotcaller.domain.scripts.text.afterword import (
    afterword,
    afterword_in,
    closing_fields,
    closing_remarks,
    is_variant_title,
    label_in,
)
from shotcaller.domain.scripts.text.blocks import raw_shot
from shotcaller.domain.scripts.text.headings import named_heading
from shotcaller.domain.scripts.text.model import Heading, Layout
from shotcaller.domain.scripts.text.rows import Row, as_notes
from shotcaller.domain.scripts.text.tracks import with_lines_shared, with_tracks
from shotcaller.domain.scripts.words import excerpt, fold, has, is_escaped, is_placeholder, labelled, term

_SECTION_ROWS = 4
# Characters of notes, over all the scripts that share them.
_MOST_REPEATED = 80_000


@dataclass(slots=True)
class _Block:
    row: Row
    heading: Heading
    body: list[Row]
    above: list[Field] = field(default_factory=list)


def variants_of(layout: Layout) -> tuple[Variant, ...]:
    layout = with_tracks(layout)
    places = [*layout.headings, len(layout.rows)]
    blocks = [
        _Block(layout.rows[at], layout.headings[at], layout.rows[at + 1 : end])
        for at, end in pairwise(places)
    ]
    head = layout.rows[: places[0]]
    groups = _groups(blocks)
    if any(block.above for block in groups[0]):
        _take_section(head, blocks[0])
    # What stands above the first script's title holds for them all.
    common = head[: _last_title(head) or 0] if len(groups) > 1 else []
    if len(groups) * sum(len(row.source) + 1 for row in common) > _MOST_REPEATED:
        raise Problem("reading.too_many_scripts", count=len(groups))
    variants = []
    for number, group in enumerate(groups, 1):
        tail, guessed = _take_afterword(group)
        title = _last_title(tail)
        own = len(tail) if number == len(groups) else title or 0
        variants.append(_variant(group, head, tail[:own], replace(layout, doubts=(*layout.doubts, *guessed))))
        head = common + tail[own:]
    return tuple(variants)


def _groups(blocks: list[_Block]) -> list[list[_Block]]:
    groups = [[blocks[0]]]
    for previous, block in pairwise(blocks):
        titled = any(map(is_variant_title, previous.body))
        scene = not titled and _take_section(previous.body, block)
        if scene and block.heading.number == 1:
            # Shots may be numbered within each scene.
            previous.heading = replace(previous.heading, number=None)
        elif _is_first(block.heading) and (titled or not _is_first(previous.heading)):
            groups.append([])
        groups[-1].append(block)
    return groups


def _is_first(heading: Heading) -> bool:
    if heading.number is not None:
        return heading.number == 1
    stamp = read_stamp(heading.time)
    return stamp is not None and 0 in (stamp.start, stamp.length)


def _take_section(above: list[Row], block: _Block) -> bool:
    """A title just above a shot is about that shot. True if it is a scene's."""
    filled = [at for at, row in enumerate(above) if row.text][-_SECTION_ROWS:]
    apart = [at for at in filled if not at or not above[at - 1].text or above[at].is_title]
    scenes = [at for at in apart if named_heading(above[at], "scene") and has("section", above[at].text[:8])]
    titles = [at for at in filled[1:][-1:] if _is_section_title(above[at])]
    starts = scenes or ([] if _is_first(block.heading) else titles)
    rows = [row for row in above[starts[-1] :] if row.text] if starts else []
    if not rows or any(is_escaped(row.text) or role_in(row.text) in ("visual", *SPEECH) for row in rows):
        return False
    text = " ".join(row.text for row in rows)
    block.above.append(Field(say("script.scene", detect_language(text)), text))
    del above[starts[-1] :]
    return bool(scenes)


def _is_section_title(row: Row) -> bool:
    label = label_in(row)
    is_title = row.is_title or term("act").match(fold(row.text))
    return bool(is_title) and (not label or (has("section", label) and not role_of(label)))


def _last_title(rows: list[Row]) -> int | None:
    """Where the next script begins, among the rows between two."""
    named = [at for at, row in enumerate(rows) if is_variant_title(row)]
    return next(reversed(named or [at for at, row in enumerate(rows) if row.is_title]), None)


def _take_afterword(group: list[_Block]) -> tuple[list[Row], list[Doubt]]:
    """The rows about the whole film, with a doubt where no label says that they are."""
    *earlier, last = group
    used = {label_in(row) for block in earlier for row in block.body} - {""}
    spaced = any(not above.text and row.text for block in earlier for above, row in pairwise(block.body[1:]))
    rest = last.heading.rest
    described = not last.heading.canonical and not last.row.is_title and any(map(str.isalpha, rest))
    titled = next((row.source for row in last.body if row.text), "").startswith("##")
    begun = described and (titled or not any(row.text for block in earlier[-1:] for row in block.body))
    end = afterword(last.body, used, begun=begun, spaced=spaced)
    guessed = []
    if earlier and not last.heading.canonical:
        terse = described and not any(row.text for block in earlier for row in block.body)
        sure, end = end, closing_fields(last.body[:end], used, terse=terse)
        end = min(end, closing_remarks(last.body[:end])) if terse and earlier[1:] else end
        guessed = [row for row in last.body[end:sure] if row.text][:1]
    last.body, tail = last.body[:end], last.body[end:]
    within = afterword_in(rest)
    if within < len(rest) and not any(afterword_in(b.heading.rest) < len(b.heading.rest) for b in earlier):
        last.heading = replace(last.heading, rest=rest[:within])
        tail.insert(0, Row(last.row.number, rest[within:], rest[within:]))
        guessed += [] if is_film_wide(label_in(tail[0])) else tail[:1]
    return tail, [Doubt("taken_as_notes", row.number, {"text": excerpt(row.text.strip())}) for row in guessed]


def _variant(group: list[_Block], head: list[Row], tail: list[Row], layout: Layout) -> Variant:
    raws = [raw_shot(block.row, block.heading, block.body, block.above) for block in group]
    is_rough = not any(block.heading.canonical for block in group)
    raws = with_own_lengths(raws) if is_rough else raws
    variant = assemble(raws, as_notes(head + tail), placed=layout.placed)
    variant = with_common_length(variant) if is_rough else variant
    shots = [
        shot if block.heading.canonical else _pictured(shot)
        for block, shot in zip(group, variant.script.shots, strict=False)
    ]
    shots = with_lines_shared(shots) if layout.narrated else shots
    doubts = [*layout.doubts, *variant.doubts, *_left_out(head + tail)]
    doubts += [
        Doubt("empty_shot", raw.row) for raw, shot in zip(raws, shots, strict=False) if not any(shot.texts)
    ]
    name = next((row.text for row in reversed(head) if is_variant_title(row)), "")
    return Variant(replace(variant.script, shots=tuple(shots)), name, doubts=tuple(doubts))


def _pictured(shot: Shot) -> Shot:
    """With no picture, a shot's action is one, or a row that only seemed to have a label, or its scene."""
    fields = [each for each in shot.fields if _may_be_picture(each.label)]
    if shot.visual or not fields:
        return shot
    chosen = min(
        fields,
        key=lambda each: (
            has("section", each.label),
            role_of(each.label) != "action",
            not has("doing", each.label),
        ),
    )
    whole = labelled(chosen.label, chosen.text, detect_language(chosen.label + chosen.text))
    others = tuple(each for each in shot.fields if each is not chosen)
    return replace(shot, visual=chosen.text if role_of(chosen.label) else whole, fields=others)


def _may_be_picture(label: str) -> bool:
    return role_of(label) in ("action", "number", None) or has("unnumbered", label)


def _left_out(notes: list[Row]) -> Iterator[Doubt]:
    """Rows among the notes that look like a shot's."""
    for row in notes:
        label, text = split_label(row.text)
        unspoken = is_placeholder(text) or term("only_sound").fullmatch(fold(text))
        if role_of(label) in ("dialogue", "voice") and not unspoken:
            yield Doubt("not_taken_as_speech", row.number, {"text": excerpt(text)})
        elif named_heading(row, "shot"):
            yield Doubt("maybe_shot", row.number, {"text": excerpt(row.text)})
