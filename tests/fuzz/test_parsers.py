"""Each parser, on damaged copies of real inputs: it refuses with a `Problem`, or keeps its promises."""

import json
import math
import traceback
from dataclasses import asdict, replace
from itertools import groupby
from random import Random

import pytest

from shotcaller.adapters.llm.decoder import CompletionDecoder
from shotcaller.adapters.media.editing import h264
from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.problems import Problem
from shotcaller.domain.reply.events import Meta, ReplyText
from shotcaller.domain.reply.loose_json import read_value
from shotcaller.domain.reply.reader import ReplyReader
from shotcaller.domain.routing.decision import LONGEST_MESSAGE, Situation
from shotcaller.domain.routing.rules import route
from shotcaller.domain.routing.wishes import read_params
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.text import parse_script, read_text
from shotcaller.domain.scripts.text.indented import read_yaml
from shotcaller.services.review.documents import read_document
from shotcaller.services.scripts.exports import export
from shotcaller.services.scripts.files import read_file
from tests.fuzz import corpus
from tests.fuzz.effort import SCALE, SEED, Findings
from tests.fuzz.mutations import mutated, mutated_bytes, pieces


def sendable(value):
    """A lone surrogate or an infinite number would fail when the answer is written."""
    json.dumps(value, default=asdict, ensure_ascii=False, allow_nan=False).encode()


def sound(variants, random):
    language = random.choice(("zh", "en"))
    for variant in variants:
        sendable([variant.script, [doubt.worded(language) for doubt in variant.doubts]])
        assert all(shot.seconds is None or shot.seconds > 0 for shot in variant.script.shots)
        assert parse_script(render_script(variant.script, language)) == variant.script
    if variants:
        assert export(
            SheetFiles(), variants, random.choice(("csv", "srt", "txt") * 3 + ("xlsx",)), language
        ).content


def script_text(text, random):
    variants = read_text(text)
    assert variants
    sound(variants, random)


def script_file(content, random):
    reading = read_file(SheetFiles(), random.choice(("", "a.csv", "a.txt")), content).or_one_shot()
    sendable(reading.warnings(reading.language))
    sound(reading.variants, random)


def data(text, random):
    sendable(read_yaml(text.split("\n")))
    script_text(text, random)


def loose_json(text, random):
    text = text if text.startswith(("{", "[")) else "{" + text
    value = read_value(text, 0)
    assert value is None or text[value.end - 1] in "}]"
    try:
        strict = json.loads(text)
    except (ValueError, RecursionError):
        return
    assert (json.dumps(value.data), value.intact) == (json.dumps(strict), True)


def reply(text, random):
    finished, plain = random.random() < 0.8, random.random() < 0.1

    def read(parts):
        reader = ReplyReader("zh", plain=plain)
        events = [event for part in parts for event in reader.feed(part)] + reader.finish(finished)
        groups = [
            list(group) for _, group in groupby(events, lambda e: (type(e), getattr(e, "script_index", 0)))
        ]
        merged = [
            g[0] if isinstance(g[0], Meta) else replace(g[0], text="".join(e.text for e in g)) for g in groups
        ]
        return merged, reader.reply

    events, whole = read([text])
    sendable([events, whole])
    assert read(pieces(random, text)) == (events, whole)
    assert "".join(event.text for event in events if isinstance(event, ReplyText)) == whole.text
    assert finished or not whole.complete


def model_stream(text, random):
    def read(parts):
        decoder = CompletionDecoder()
        chunks = [chunk for part in parts for chunk in decoder.feed(part)] + decoder.close()
        # A call that came with no id is given a random one.
        return [replace(one, id="") if hasattr(one, "id") else one for one in chunks], str(decoder.failure)

    content = mutated_bytes(random, [text.encode()]) if random.random() < 0.2 else text.encode()
    whole = read([content])
    sendable(whole)
    assert read(pieces(random, content)) == whole


def message(text, random):
    text, has_script = text[:LONGEST_MESSAGE], random.random() < 0.5
    last_task = random.choice((None, "execution_video", "execution_image"))
    images, videos, pending = (
        random.choice((0, 2)),
        random.choice((0, 0, 1)),
        has_script and random.random() < 0.5,
    )
    decided = route(text, Situation(images, has_script, pending, last_task, videos))
    assert 0 <= decided.confidence <= 1
    if decided.allow_execution:
        makes = decided.action in ("generate", "batch", "video_edit")
        assert not decided.refusal
        assert pending if decided.task_mode == "confirm" else makes
    params = read_params(text)
    assert all(number is None or 0 <= number < math.inf for number in (params.seconds, params.count))


def document(content, random):
    cuts, warnings = read_document(SheetFiles(), random.choice(("a.md", "a.csv")), content, "en")
    sendable([cuts, warnings])
    assert all(place and text for place, text in cuts)


def video_packet(content, random):
    packet, sets = memoryview(content), h264.parameter_sets(corpus.H264[0])
    assert len(h264.parameter_sets(content)) <= len(content) + 4 * (31 + 255)
    assert len(h264.own_sets(packet)) <= len(content)
    assert len(h264.with_sets(packet, sets)) == len(content) + len(sets)
    assert h264.starts_afresh(random.choice(("h264", "hevc")), packet) in (True, False)


# The check, its inputs, and how many of them CI tries.
TARGETS = {
    "script text": (script_text, corpus.TEXTS, 40),
    "YAML and JSON scripts": (data, corpus.DATA, 30),
    "text files and tables": (script_file, corpus.TEXT_FILES, 30),
    "workbooks": (script_file, corpus.WORKBOOKS, 5),
    "loose JSON": (loose_json, corpus.JSONS, 200),
    "reply": (reply, corpus.REPLIES, 40),
    "model stream": (model_stream, corpus.STREAMS, 300),
    "routing and wishes": (message, corpus.MESSAGES, 100),
    "documents": (document, corpus.TEXT_FILES, 100),
    "H.264": (video_packet, corpus.H264, 500),
}


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_refuses_or_keeps_its_promises(name):
    check, inputs, count = TARGETS[name]
    findings = Findings()
    for number in range(count * SCALE):
        random = Random(f"{SEED} {name} {number}")
        given = (mutated if isinstance(inputs[0], str) else mutated_bytes)(random, inputs)
        try:
            check(given, random)
            findings.outcomes["read"] += 1
        except Problem:
            findings.outcomes["refused"] += 1
        except Exception as error:
            place = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "json/" not in frame.filename
            ][-1]
            findings.add(
                f"{type(error).__name__} at {place.filename}:{place.lineno}", f"input {number}: {given!r}"
            )
    findings.close(name)
    assert findings.outcomes["read"] or count * SCALE < 20


@pytest.mark.parametrize(
    "text", ["visual: 99:99:08\nvisual: A door", r'[{"visual": "A door", "dialogue": "\\Lin: Hello"}]']
)
def test_what_was_once_read_and_could_not_be_read_back(text):
    script_text(text, Random(0))
