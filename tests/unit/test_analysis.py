import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.domain.analysis.assembly import Heard, Seen, assemble
from shotcaller.domain.analysis.model import Character, SeenShot, Sentence, as_script
from shotcaller.domain.analysis.vision import Description, read_description
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Line
from shotcaller.domain.scripts.text import parse_script

SILENT = Heard("silent")


def seen(*shots, cast=""):
    """Each shot is its seconds, then its speakers' one-letter names."""
    told = [
        SeenShot(0, seconds, f"t{at}", f"d{at}", (Line("", f"l{at}"),), tuple(who))
        for at, (seconds, who) in enumerate(shots)
    ]
    return Seen(Description("Warm", tuple(map(Character, cast)), tuple(told)))


def heard(*said):
    return Heard(
        "done", tuple(Sentence(start, end, f"s{at}", voice) for at, (start, end, voice) in enumerate(said))
    )


def starts(analysis):
    return [shot.start for shot in analysis.shots]


lengths = st.integers(40, 300_500).map(lambda ms: ms / 1000)
shares = st.lists(st.floats(0, 1), max_size=70)
shots = st.lists(
    st.tuples(st.floats(0.001, 1000), st.sets(st.sampled_from("abcdefgh")).map(sorted)), max_size=60
)
speech = st.lists(
    st.tuples(st.floats(0, 320), st.floats(0, 30), st.sampled_from(["", *"12345678"])), max_size=25
)


@settings(max_examples=60)
@given(lengths, shares, shots, speech)
def test_shots_cover_the_video_within_their_limits_and_each_sentence_is_in_one(
    seconds, shares, shots, speech
):
    cuts = tuple(sorted({round(seconds * share, 3) for share in shares}))
    said = heard(*((start, start + length, voice) for start, length, voice in speech))
    found = assemble(seconds, cuts, seen(*shots, cast="abcdefgh"), said)

    edges = [*starts(found), seconds]
    assert edges[0] == 0
    assert [shot.duration for shot in found.shots] == [
        round(end - start, 3) for start, end in pairwise(edges)
    ]
    assert len(found.shots) <= 40
    assert all(min(0.5, seconds) <= shot.duration <= 15 and len(shot.speakers) <= 6 for shot in found.shots)
    in_order = [one.text for one in sorted(said.sentences, key=lambda one: one.start)]
    assert [line.text for shot in found.shots for line in shot.lines] == (
        in_order or [f"l{at}" for at in range(len(shots))]
    )
    assert {f"d{at}" for at in range(len(shots))} == {
        word for shot in found.shots for word in shot.description.split()
    }
    names = {one.voice: one.speaker for one in found.sentences if one.speaker}
    assert len(set(names.values())) == len(names)
    assert sum(shot.seconds for shot in as_script(found, "en").shots) == pytest.approx(seconds)


@given(st.lists(st.integers(500, 15_000), min_size=1, max_size=20))
def test_measured_shots_within_the_limits_are_left_alone(lengths):
    edges = [sum(lengths[:at]) / 1000 for at in range(len(lengths) + 1)]
    assert starts(assemble(edges[-1], tuple(edges[1:-1]), Seen(), SILENT)) == edges[:-1]


def test_the_models_shots_are_scaled_and_then_moved_onto_cuts_nearby():
    assert starts(assemble(12, (4.2, 6), seen((2, ""), (2, ""), (2, "")), SILENT)) == [0, 4.2, 8]


def test_a_long_shot_is_split_at_a_cut_or_else_evenly():
    assert starts(assemble(40, (7,), seen((1, "")), SILENT)) == [0, 7, 18, 29]


def test_a_sentence_goes_to_the_shot_that_it_overlaps_most():
    found = assemble(9, (3, 6), Seen(), heard((2.5, 5, ""), (6, 6, ""), (20, 21, "")))
    assert [shot.copywriting for shot in found.shots][0::2] == ["", "s2"]
    assert found.shots[1].lines[0].text == "s0"


@pytest.mark.parametrize(
    ("speakers", "cast", "voices", "names"),
    [
        (["b", "b", "a", "a"], "abc", "1112", "bbba"),
        (["a", "a", "a", "a"], "abc", "1112", "aaa."),
        (["a", "b", "", ""], "abc", "1122", "...."),
        (["", "", "", ""], "ab", "2121", "abab"),
        (["b", "", "", ""], "ab", "1212", "baba"),
        (["", "", "", ""], "abc", "1212", "...."),
    ],
)
def test_a_voice_is_named_by_majority_else_by_order_else_not_at_all(speakers, cast, voices, names):
    said = heard(*((at, at + 1, voice) for at, voice in enumerate(voices)))
    found = assemble(4, (), seen(*((1, who) for who in speakers), cast=cast), said)
    assert "".join(shot.lines[0].speaker or "." for shot in found.shots) == names


def test_what_is_over_a_limit_is_reported():
    found = assemble(50, (), seen(*[(1, "")] * 50, cast="abcdefghij"), SILENT)
    assert (len(found.shots), len(found.characters)) == (40, 8)
    assert [warning.key for warning in found.warnings] == ["video.many_shots", "video.many_characters"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("told", [Seen(), seen((1, "a"), (2, "b"), cast="ab")])
def test_its_script_reads_back(language, told):
    script = as_script(assemble(7.083, (2.375,), told, heard((0, 1, "1"), (3, 4, "2"))), language)
    assert parse_script(render_script(script, language)) == script
    assert all(shot.visual and shot.lines for shot in script.shots)


@pytest.mark.parametrize(
    "answer",
    [
        '{"shots": [{"title": "A", "duration": 2}, {"title": "B", "duration": 4}]}',
        'See [1]:\n```json\n{shots: [{"title": "A", "duration": "2s"},'
        ' {"title": "B", "duration": "4 秒"},]}\n```',
        '<think>{"shots": [{"title": "No"}]}</think>'
        '[{"title": "A", "start": 0}, {"title": "B", "start": "00:02"}]',
        '{"result": {"shots": [{"title": "A", "start": 0, "end": 2}, 7,'
        ' {"title": "B", "start": 2, "duration": NaN}]}}',
    ],
)
def test_an_answer_is_read_however_it_is_wrapped(answer):
    assert [(shot.title, shot.duration) for shot in read_description(answer, 6).shots] == [("A", 2), ("B", 4)]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "I cannot see it.",
        '{"shots": []}',
        '{"characters": [{"name": "Lin", "description": "tall"}], "shots": [{"ti',
        "[" * 5000,
    ],
)
def test_an_answer_without_shots_is_no_description(answer):
    assert read_description(answer, 6) is None


values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "lines"]), inner),
    max_leaves=4,
)


@settings(max_examples=60)
@given(
    st.lists(
        st.dictionaries(
            st.sampled_from(["title", "start", "end", "duration", "speakers", "copywriting"]), values
        ),
        max_size=4,
    ),
    values,
)
def test_no_answer_breaks_the_analysis(rows, cast):
    told = read_description(json.dumps({"shots": rows, "characters": cast}), 20)
    assert sum(shot.duration for shot in assemble(20, (), Seen(told), SILENT).shots) == pytest.approx(20)
