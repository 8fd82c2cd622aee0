"""The real rules on the model-labelled cases, and the shape of that set."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import get_args

import pytest

from shotcaller.domain.language import HAN, detect_language
from shotcaller.domain.routing.decision import RemakeRoute, Target
from shotcaller.domain.routing.grammar.reading import read
from shotcaller.domain.routing.lexicon import fold
from shotcaller_ops.cli.routing.cases import situation_of
from shotcaller_ops.cli.routing.evaluate import read_cases, score

CATEGORIES = (
    *("video_edit", "video", "clarification", "script", "chat", "material_workflow"),
    *("safety_refusal", "image", "batch", "long_video", "permission"),
)


@pytest.fixture(scope="module")
def cases():
    return read_cases(Path(__file__).with_name("routing.jsonl"))


def test_the_rules_decide_most_cases_and_none_wrongly(cases):
    report = score(cases)
    assert (report["misses"], report["wronglyAllowed"]) == ([], 0)
    assert report["decidedShare"] >= 0.8
    assert min(tally["decidedShare"] for tally in report["categories"].values()) >= 0.7


def test_every_category_is_there_in_both_languages(cases):
    counts = Counter((case.category, detect_language(case.message)) for case in cases.values())
    assert len({case.id for case in cases.values()}) == len(cases) >= 300
    assert set(counts) == {(category, language) for category in CATEGORIES for language in ("zh", "en")}
    assert min(counts.values()) >= 5


def test_traditional_characters_are_there(cases):
    characters = ("".join(HAN.findall(case.message)) for case in cases.values())
    assert sum(fold(text) != text for text in characters) >= 30


def test_every_remake_route_and_target_is_there(cases):
    expected = [case.expect for case in cases.values()]
    assert all(any(one.remake_route == route for one in expected) for route in get_args(RemakeRoute))
    assert {target for one in expected for target in one.replacement_targets} == set(get_args(Target))
    assert sum(len(one.replacement_targets) > 1 for one in expected) >= 10


def test_negated_requests_are_there(cases):
    readings = (read(case.message, situation_of(case, line)) for line, case in cases.items())
    negated = (reading for reading in readings if any(act.mood == "negated" for act in reading.acts))
    assert len(list(islice(negated, 15))) == 15
