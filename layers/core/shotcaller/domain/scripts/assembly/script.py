"""From shots as any layout gives them to a script: times, speakers, speech and doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shotcaller.domain.scripts.assembly.facts import facts_of
from shotcaller.domain.scripts.assembly.pieces import pieces_of
from shotcaller.domain.scripts.assembly.shot import ShotBuilder
from shotcaller.domain.scripts.assembly.speakers import speakers_of
from shotcaller.domain.scripts.assembly.talk import with_talk
from shotcaller.domain.scripts.assembly.timeline import durations
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.reading import Doubt, RawShot, Variant
from shotcaller.domain.scripts.words import letters, term


def assemble(shots: Sequence[RawShot], notes: str, *, placed: bool = False) -> Variant:
    """One shot for each that is given, but for a closing "0:15 End", which only says when the last one ends.

    A cell's label gives its role (`labels.role_of`), and one that is not known stays a field. A cell with
    no label is prose, whose rows may have labels of their own. `placed` says that the times are places
    in the film, whether or not they adjoin.
    """
    facts = [facts_of(shot, pieces_of(shot)) for shot in shots]
    texts, spoken = with_talk([each.text for each in facts], notes)
    speakers = speakers_of(texts, notes)
    rows = [shot.row for shot in shots]
    seconds, doubts = durations([each.stamp for each in facts], rows, placed=placed)
    doubts += (*spoken, *_misnumbered([each.number for each in facts], rows))
    built = []
    for raw, own, pieces, length in zip(shots, facts, texts, seconds, strict=True):
        builder = ShotBuilder(raw.title, speakers)
        for piece in pieces:
            builder.add(piece)
        shot, unclear = builder.finish()
        built.append(replace(shot, seconds=length))
        doubts += own.doubts + unclear
    if built[1:] and _is_end(built[-1]) and (endless := Doubt("no_end", rows[-1])) in doubts:
        doubts.remove(endless)
        built.pop()
    doubts.sort(key=lambda doubt: doubt.row or 0)
    return Variant(Script(tuple(built), notes), doubts=tuple(doubts))


def _is_end(shot: Shot) -> bool:
    return term("the_end").fullmatch(letters(" ".join(shot.texts))) is not None


def _misnumbered(numbers: Sequence[int | None], rows: Sequence[int]) -> Iterator[Doubt]:
    for previous, number, row in zip(numbers, numbers[1:], rows[1:], strict=False):
        if previous is not None and number is not None and number != previous + 1:
            name = "number_repeated" if number == previous else "number_skipped"
            yield Doubt(name, row, {"number": str(number), "previous": str(previous)})
