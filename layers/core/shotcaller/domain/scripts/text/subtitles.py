"""SRT and WebVTT. A cue is a shot, and what it says without a label is spoken."""

from collections.abc import Iterator
from dataclasses import replace

from shotcaller.domain.language import HAN, detect_language, say
from shotcaller.domain.scripts.assembly.script import assemble
from shotcaller.domain.scripts.labels import role_in, split_label
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import Doubt, RawShot, Variant
from shotcaller.domain.scripts.text.rows import Row, as_notes
from shotcaller.domain.scripts.words import ASIDE

_CODE = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_TIMING = lazy(rf"({_CODE} {{0,3}}--> {{0,3}}{_CODE})(?: [a-z]{{1,12}}:\S{{1,20}}| [XY][12]:\d{{1,5}})*+")
_VOICE = lazy(r"<v(?:\.\w{1,20})? ([^<>]{1,40})>")
_TAG = lazy(r"</?(?:[ibuvc]|font)(?:[ .][^<>]{0,80})?>|\{\\[^{}]{1,40}\}|<[\d:.]{5,12}>")


def read_subtitles(rows: list[Row]) -> Variant | None:
    timings = {at: found[1] for at, row in enumerate(rows) if (found := _TIMING.fullmatch(row.text))}
    if not timings:
        return None
    cues = {at: rows[at + 1 : _end_of_cue(rows, at, timings)] for at in timings}
    translated = [at for at, cue in cues.items() if _is_translated(cue)]
    translated = translated if len(translated) > 1 and 2 * len(translated) > len(cues) else []
    shots, taken = [], set()
    for at, time in timings.items():
        cue, end = cues[at], at + 1 + len(cues[at])
        name = rows[at - 1].text if at and _opens_cue(rows, at - 1, timings) else ""
        taken |= set(range(at - bool(name), end))
        number = (Field("#", name),) if name.isdecimal() else ()
        cells = (*number, *(_in_two_languages(cue) if translated and _is_translated(cue) else _cells(cue)))
        shots.append(RawShot(rows[at].number, "" if number else name, time, cells))
    notes = (row for at, row in enumerate(rows) if at not in taken and row.text != "WEBVTT")
    variant = assemble(shots, as_notes(notes), placed=True)
    doubts = (Doubt("two_languages", rows[at].number) for at in translated[:1])
    return replace(variant, doubts=(*doubts, *variant.doubts))


def _end_of_cue(rows: list[Row], at: int, timings: dict[int, str]) -> int:
    end = at + 1
    while end < len(rows) and rows[end].text and not _opens_cue(rows, end, timings):
        end += 1
    return end


def _is_translated(cue: list[Row]) -> bool:
    texts = [_TAG.sub("", row.text) for row in cue]
    worded = all(any(map(str.isalpha, text)) and not role_in(text) for text in texts)
    return len(cue) == 2 and worded and bool(HAN.search(texts[0])) != bool(HAN.search(texts[1]))


def _in_two_languages(cue: list[Row]) -> Iterator[Field]:
    yield from _cells(cue[:1])
    yield Field(say("script.caption", detect_language(cue[0].text)), _TAG.sub("", cue[1].text))


def _opens_cue(rows: list[Row], at: int, timings: dict[int, str]) -> bool:
    """Its timing does, and above that its number or name."""
    named = rows[at].text.isdecimal() or (at > 0 and not rows[at - 1].text and rows[at].text != "WEBVTT")
    return at in timings or (at + 1 in timings and named)


def _cells(rows: list[Row]) -> Iterator[Field]:
    """A row that only wraps is joined to the one above. One with a dash or a label begins anew."""
    texts: list[list[str]] = []
    for row in rows:
        text = _TAG.sub("", _VOICE.sub(r"\1: ", row.text)).strip()
        anew = row.source.lstrip().startswith("-") or split_label(text)[0] or ASIDE.fullmatch(text)
        if anew or not texts or ASIDE.fullmatch(texts[-1][-1]):
            texts.append([])
        texts[-1].append(text)
    for parts in texts:
        text = ("" if HAN.search(parts[0][-2:]) else " ").join(parts)
        yield Field("" if role_in(text) else "dialogue", text)
