import re
import sys
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller import packs
from shotcaller.domain.routing.decision import Situation
from shotcaller.domain.routing.grammar.reading import _parse
from shotcaller.domain.routing.lexicon import fold, term
from shotcaller.domain.routing.mentions import mentions
from shotcaller.domain.routing.rules import route
from shotcaller.domain.routing.vocabulary import grammar, policy

BUSY = Situation(images=1, has_script=True, videos=1, last_task="execution_video")


def forget():
    grammar.cache_clear()
    _parse.cache_clear()


@pytest.fixture
def added(monkeypatch):
    """The shipped vocabulary, with two more phrases in one file."""
    table, making = packs.table, deepcopy(packs.table("vocabulary/grammar/making"))
    making["verbs"]["make"] += ", conjure up"
    making["nouns"]["video"] += ", 動態貼文"
    monkeypatch.setattr(packs, "table", lambda name: making if name.endswith("/making") else table(name))
    yield forget
    forget()


def test_a_new_phrase_needs_no_code(added):
    messages = [
        "conjure up a clip of a fox",
        "给奶茶做个动态贴文",
        "don't conjure up a clip",
        "I conjured up a clip",
    ]
    assert not any(route(message, Situation()).allow_execution for message in messages)
    added()
    assert [route(message, Situation()).reason for message in messages] == [
        "video",
        "video",
        "negated",
        "remark",
    ]


def test_phrases_are_plain_and_every_named_class_exists():
    known = set().union(*grammar().classes.values(), *policy().classes.values(), {"mark", "quoted", "wish"})
    groups = packs.table("vocabulary/routing")["groups"]
    refusals = packs.table("vocabulary/grammar/refusals")["refusals"]
    assert {name for members in groups.values() for name in re.findall(r"\w+", members)} <= known
    assert {name for entries in refusals.values() for entry in entries for name in entry["all"]} <= {
        *known,
        "number",
    }
    assert not [
        phrase for phrase in (*grammar().classes, *policy().classes) if re.search(r"[\\|*(\[]", phrase)
    ]


def steps(message):
    """Calls made, in Python and in C. The patterns' own work is bounded by the test below."""
    count = 0

    def tick(*_):
        nonlocal count
        count += 1

    sys.setprofile(tick)
    try:
        route(message, BUSY)
        route(message, Situation())
        mentions(message)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "repeated",
    [
        "做",
        "做个",
        "make a fun, ",
        "做个猫的视频，",
        "replace the man and ",
        "把人物换成",
        "is it? ",
        "15s ",
        "nude ",
        "每3条",
    ],
)
def test_work_grows_linearly(repeated):
    steps(repeated)
    short, long = (steps(repeated * (length // len(repeated))) for length in (120, 480))
    assert long < 4.6 * short


@pytest.mark.parametrize("pack", ["common", "wishes", "brief", "products"])
def test_every_pattern_is_folded_and_has_no_unbounded_repetition(pack):
    for name in packs.table(f"vocabulary/{pack}")["terms"]:
        syntax = re.sub(r"\\.|\[[^\]]*\]", "", term(name).pattern)
        assert not re.search(r"[*+]|,\}", syntax), name
        han = re.sub(r"[^\u3400-\u9fff]", "", term(name).pattern)
        assert fold(han) == han, name


@given(st.text())
def test_folding_keeps_positions(text):
    assert len(fold(text)) == len(text)


@given(
    st.lists(
        st.sampled_from(sorted(grammar().classes)) | st.sampled_from([",", "?", "3", "15s", "²", "猫"]),
        max_size=9,
    ),
    st.sampled_from(["", " "]),
    st.sampled_from([Situation(), Situation(videos=1), Situation(has_script=True, pending_plan=True), BUSY]),
)
def test_any_words_give_a_consistent_route(words, space, situation):
    message = space.join(word if word.isascii() else word.replace(" ", "") for word in words)
    decided = route(message, situation)
    mentions(message)
    assert decided.allow_execution == (
        decided.action in ("generate", "batch", "video_edit") or decided.reason == "confirm"
    )
    assert situation.videos or decided.remake_route is None
    assert situation.pending_plan or decided.task_mode != "confirm"
