"""The layouts under tests/cases/scripts/text, which are model-written and model-labelled."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.stamps import COUNT, TIME
from shotcaller.domain.scripts.text import parse_script, read_text
from shotcaller.domain.scripts.words import fold, letters, source
from shotcaller.domain.turns.pasted import split_message

CASES = sorted(
    path for path in (Path(__file__).parents[1] / "cases/scripts/text").iterdir() if path.suffix != ".json"
)
each_case = pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
HEADING = rf"(?:{source('shot')}|{source('scene')}) ?(?:{COUNT})|第(?:{COUNT})镜|(?m:^\W*\d+\W)"
MARKUP = r"[\d.]+–[\d.]+\)|webvtt|align:start|</?[iv]|```text"


def text_of(path):
    return path.read_bytes().decode()


def scripts_in(text):
    return [variant.script for variant in read_text(text)]


@each_case
def test_a_layout_reads_right(path):
    expected = json.loads(path.with_suffix(".expect.json").read_bytes())["scripts"]
    scripts = scripts_in(text_of(path))
    assert [[shot.seconds for shot in script.shots] for script in scripts] == [
        [shot["seconds"] for shot in script["shots"]] for script in expected
    ]
    for script, wanted in zip(scripts, expected, strict=True):
        for shot, want in zip(script.shots, wanted["shots"], strict=True):
            said = "\n".join(line.text for line in shot.lines)
            assert want["visualHas"] in shot.visual
            assert bool(said) == bool(want["dialogueHas"])
            assert [words for words in want["dialogueHas"] if said.count(words) != 1] == []
            assert [words for words in want.get("dialogueLacks", ()) if words in said] == []


@each_case
def test_none_of_the_source_is_lost(path):
    text = re.sub(f"{MARKUP}|{TIME}|{HEADING}", "\n", fold(text_of(path)))
    text = re.sub(r"\w+(?=[*]*(?:\(.*?\))?[:】])", lambda label: "" if role_of(label[0]) else label[0], text)
    kept = Counter()
    for script in scripts_in(text_of(path)):
        kept.update(letters(script.notes))
        for shot in script.shots:
            parts = [line.speaker + line.text for line in shot.lines]
            parts += [field.label + field.text for field in shot.fields]
            kept.update(letters("".join((shot.title, shot.visual, *parts))))
    assert Counter(letters(text)) - kept == {}


@each_case
def test_its_canonical_text_is_plain_and_reads_the_same(path):
    for script in scripts_in(text_of(path)):
        for language in ("zh", "en"):
            text = render_script(script, language)
            assert parse_script(text) == script
            assert "\\" not in text


@each_case
def test_line_ends_and_a_byte_order_mark_change_nothing(path):
    text = text_of(path).replace("\r\n", "\n")
    assert read_text("\ufeff" + text.replace("\n", "\r\n")) == read_text(text)


@each_case
@pytest.mark.parametrize("message", ["帮我把这个脚本做成视频：\n{}", "{}\n\nMake a vertical video from it."])
def test_it_is_told_from_the_request_around_it(path, message):
    request, variants = split_message(message.format(text_of(path)))
    assert request == message.format("").strip()
    assert [variant.script for variant in variants] == scripts_in(text_of(path))
