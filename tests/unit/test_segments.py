import math
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.domain.analysis.model import Sentence
from shotcaller.domain.catalogue import Catalogue, Model, SourceLimits
from shotcaller.domain.encoding import decode, encode
from shotcaller.domain.ledger.tasks import StoredFile
from shotcaller.domain.orders import Reference
from shotcaller.domain.params import Params
from shotcaller.domain.planning import late_lines, make_plan, still_on_offer
from shotcaller.domain.plans import Plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.remakes.model import Change, Remake, SourceVideo
from shotcaller.domain.remakes.prompt import remake_directions
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.segments.cuts import best_cuts
from shotcaller.domain.segments.film import placed
from shotcaller.domain.segments.subtitles import subtitles_of

RATIOS = ("9:16", "16:9", "1:1", "3:4")
MODEL = Model("m", "m", "video", 4, 15, 2, RATIOS, {"720p": Decimal(10), "1080p": Decimal(30)})
MODEL = replace(MODEL, source_prices={"720p": Decimal(20)}, takes_first_frame=True)
IMAGE = Reference("inputs/user/abc", "abc", "image/png")
SOURCE = SourceVideo(Reference("inputs/user/def", "def", "video/mp4"), 33.367, 1080, 1350, True)
SWAP = Change("c1", "product", "Replace the mug with a flask", (1,))
ADDED = Change("c2", "atmosphere", "Make it dawn", auto_derived=True, reason="it suits a flask")
REMAKE = Remake(SOURCE, "flexible", (SWAP, ADDED))


def offering(reaches_bucket=True, **limits):
    return Catalogue("p", (replace(MODEL, **limits),), {"video": "m"}, reaches_bucket=reaches_bucket)


def script_of(*seconds):
    shots = (Shot(f"S{n}", s, f"Scene {n}.", (Line("Lin", f"Line {n}."),)) for n, s in enumerate(seconds))
    return Script(tuple(shots), "Style: warm film")


def planned(script, references=(), remake=None, catalogue=None, **params):
    return make_plan(
        catalogue or offering(), "video", script, Params(**params), references, "en", remake=remake
    )


def kept(plan):
    return [segment.kept_seconds for segment in plan.segments]


def searched(points, total, most, cost):
    """The least cost, over every choice of cuts among the points."""
    choices = ([0, *cuts, total] for size in range(len(points) + 1) for cuts in combinations(points, size))
    return min(cost(cuts) for cuts in choices if all(b - a <= most for a, b in pairwise(cuts)))


def measure(edges, least):
    def cost(cuts):
        lengths = [b - a for a, b in pairwise(cuts)]
        short, inside = sum(length < least for length in lengths), len(set(cuts) - set(edges))
        return short, len(lengths), inside, sum(length**2 for length in lengths)

    return cost


@given(st.lists(st.integers(1, 150), min_size=1, max_size=8), st.integers(1, 8))
def test_the_cuts_are_those_of_a_search_through_every_split(tenths, least):
    edges = [0, *accumulate(100 * length for length in tenths)]
    cost = measure(edges, least * 1000)
    cuts = best_cuts([100 * length for length in tenths], least * 1000, 15_000)
    assert cost(cuts) == searched(edges[1:-1], edges[-1], 15_000, cost)


@settings(max_examples=40)
@given(st.lists(st.integers(1, 6), max_size=3), st.integers(7, 13), st.integers(0, 3))
def test_a_shot_that_is_too_long_is_cut_as_well_as_a_search_of_every_half_second_does(halves, long, place):
    lengths = [500 * length for length in (*halves[:place], long, *halves[place:])]
    edges, start = [0, *accumulate(lengths)], 500 * sum(halves[:place])
    points = sorted({*edges[1:-1], *range(start + 1000, start + 500 * long - 999, 500)})
    cost = measure(edges, 2000)
    assert cost(best_cuts(lengths, 2000, 3000))[:3] == searched(points, edges[-1], 3000, cost)[:3]


@pytest.mark.parametrize(
    ("seconds", "segments"),
    [
        ((5, 5, 5, 3), [10, 8]),
        ((14, 2, 14), [14, 2, 14]),
        ((20, 10), [15, 15]),
        ((2, 16), [9, 9]),
        ((7.5,), [7.5]),
        ((1,) * 300, [15] * 20),
    ],
)
def test_a_script_is_split(seconds, segments):
    assert kept(planned(script_of(*seconds))[0]) == segments


@settings(max_examples=15)
@given(st.lists(st.integers(10, 400), min_size=4, max_size=7))
def test_every_line_and_tenth_is_kept_in_order_and_each_prompt_fills_its_order(tenths):
    script = script_of(*(length / 10 for length in tenths))
    plan = planned(script)[0]
    prompts = [parse_script(segment.prompt) for segment in plan.segments]

    assert plan.seconds == sum(tenths) / 10
    assert [s.start for s in plan.segments] == pytest.approx([0, *accumulate(kept(plan))][:-1])
    assert [line for one in prompts for shot in one.shots for line in shot.lines] == [
        shot.lines[0] for shot in script.shots
    ]
    titles = [shot.title for one in prompts for shot in one.shots]
    assert titles == sorted(titles)
    assert all(titles.count(shot.title) == 1 for shot in script.shots if shot.seconds <= 15)
    for segment, prompt in zip(plan.segments, prompts, strict=True):
        assert prompt.seconds == segment.seconds == max(4, math.ceil(segment.kept_seconds)) <= 15
        assert (prompt.notes, segment.credits) == (script.notes, 10 * segment.seconds)
    assert decode(Plan, encode(plan)).hash == plan.hash


def test_an_order_knows_its_place_in_the_video():
    plan, _ = planned(script_of(5, 5, 5, 3))
    orders = [plan.order(segment.index, "ann") for segment in plan.segments]
    assert [(order.start, order.shots_before) for order in orders] == [(0, 0), (10, 2)]


def test_one_segment_is_told_the_script_and_no_more():
    script = script_of(4, 4.5, 3.5)
    assert planned(script, continuity="chain")[0].segments[0].prompt == render_script(script, "en")


def test_nobody_speaks_in_what_is_trimmed():
    assert planned(script_of(14, 2, 14))[0].segments[1].prompt.endswith("speaks in the last 2 seconds.")


@pytest.mark.parametrize(
    "sentences",
    [
        [f"This is sentence number {n} of it. " for n in range(12)],
        [f"这是很长的一段旁白里的第{n}句。" for n in range(7)],
    ],
)
def test_a_speech_too_long_for_one_piece_is_broken_between_sentences_and_said_once(sentences):
    speech = "".join(sentences).strip()
    plan, warnings = planned(Script((Shot("Talk", 40, f"Lin says: “{speech}”", (Line("Lin", speech),)),)))
    text = "\n".join(segment.prompt for segment in plan.segments)
    places = [text.index(sentence.strip()) for sentence in sentences]

    assert (warnings, places) == ((), sorted(places))
    assert {text.count(sentence.strip()) for sentence in sentences} == {1}


def test_a_line_that_fits_its_shot_and_none_of_its_pieces_is_warned_of():
    (warning,) = planned(Script((Shot("Talk", 20, "Lin.", (Line("Lin", "word " * 50),)),)))[1]
    assert "may not fit" in warning


def test_a_prompt_without_shots_is_split_evenly_and_each_part_is_told_its_place():
    plan = planned(Script(notes="A fox."), seconds=40)[0]
    assert sorted(kept(plan)) == [13, 13, 14]
    assert all(s.prompt.startswith(f"A fox.\nThis clip is part {s.index + 1} of 3") for s in plan.segments)


def test_a_video_over_the_limit_is_asked_about():
    with pytest.raises(Problem) as refused:
        planned(script_of(*[10] * 31))
    assert refused.value.facts == {"choices": ["300s"]}


@pytest.mark.parametrize(
    ("references", "limits", "first_frame"),
    [((), {}, True), ((IMAGE,), {}, False), ((), {"takes_first_frame": False}, False)],
)
def test_a_chain_hands_its_frame_over_in_a_way_that_the_model_takes(references, limits, first_frame):
    plan = planned(script_of(10, 10), references, catalogue=offering(**limits), continuity="chain")[0]
    frame = replace(IMAGE, key="work/frame")
    order = plan.order(1, "user", opening=frame)

    assert (order.first_frame, order.references) == (
        (frame, ()) if first_frame else (None, (*references, frame))
    )
    assert ("first frame" if first_frame else f"Image {len(references) + 1} is") in order.prompt
    assert "before this one" not in plan.segments[0].prompt


def test_a_chain_needs_room_for_its_frame():
    planned(script_of(10), (IMAGE,) * 2, continuity="chain")
    with pytest.raises(Problem, match="room for 1 of"):
        planned(script_of(10, 10), (IMAGE,) * 2, continuity="chain")


@pytest.mark.parametrize(
    ("continuity", "same"), [("none", [True, False, True]), ("chain", [True, False, False])]
)
def test_a_segment_of_a_chain_is_another_one_after_another_predecessor(continuity, same):
    script = script_of(10, 10, 10)
    edited = replace(script, shots=(script.shots[0], Shot("New", 10, "Other."), script.shots[2]))
    old, new = (planned(one, continuity=continuity)[0] for one in (script, edited))
    assert [
        old.fingerprint(a) == new.fingerprint(b) for a, b in zip(old.segments, new.segments, strict=True)
    ] == same


def test_a_remake_has_its_sources_length_shape_and_price_and_orders_no_sound():
    shots = (Shot("", 0.367, "A mug."), Shot("", 13, "A desk.", (Line("A", "word " * 90),)), Shot("", 20))
    plan, warnings = planned(Script(shots), (IMAGE,), REMAKE, offering(refuses_faces=True), seconds=33)
    directions = remake_directions(REMAKE, "en")

    assert (kept(plan), plan.seconds, plan.ratio, plan.audio) == ([13.367, 10, 10], 33.367, "3:4", False)
    assert [segment.credits for segment in plan.segments] == [280, 200, 200]
    assert plan.segments[0].prompt.startswith(f"{directions}\n\n[Shot 1] (0.367s)\nVisual: A mug.")
    assert plan.segments[1].prompt == directions
    assert (late_lines(plan), ["face" in warning for warning in warnings]) == ((), [True])
    assert still_on_offer(plan, offering())
    assert not still_on_offer(plan, offering(reaches_bucket=False))
    assert not still_on_offer(plan, offering(source_prices={"720p": Decimal(21)}))


@settings(max_examples=25)
@given(st.lists(st.integers(1, 40_000), max_size=7), st.integers(500, 300_000))
def test_a_remake_keeps_every_millisecond_whatever_its_shots_add_up_to(lengths, total):
    script = Script(tuple(Shot(seconds=length / 1000) for length in lengths))
    plan = planned(script, remake=Remake(replace(SOURCE, seconds=total / 1000), "original"))[0]
    assert plan.seconds == total / 1000
    assert all(max(4, s.kept_seconds) <= s.seconds <= 15 for s in plan.segments)


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({"catalogue": offering(source_prices={})}, "UNSUPPORTED_SOURCE"),
        ({"catalogue": offering(reaches_bucket=False)}, "SOURCE_OUT_OF_REACH"),
        (
            {"catalogue": offering(source_limits=SourceLimits(keeps_shape=True)), "ratio": "1:1"},
            "UNSUPPORTED_RATIO",
        ),
        ({"resolution": "1080p"}, "UNSUPPORTED_RESOLUTION"),
        ({"seconds": 15}, "UNSUPPORTED_SECONDS"),
        ({"remake": replace(REMAKE, source=replace(SOURCE, seconds=301))}, "UNSUPPORTED_SECONDS"),
        ({"remake": replace(REMAKE, route="original")}, "TOO_MANY_CHANGES"),
        ({"remake": replace(REMAKE, changes=(ADDED,) * 4)}, "TOO_MANY_CHANGES"),
        ({"references": ()}, "UNKNOWN_IMAGE"),
    ],
)
def test_a_remake_that_cannot_be_made_is_not_priced(asked, code):
    with pytest.raises(Problem) as refused:
        planned(Script(), **{"references": (IMAGE,), "remake": REMAKE, **asked})
    assert refused.value.code == code


def test_a_models_narrower_limits_and_lower_prices_are_heeded():
    remake = planned(Script(), (IMAGE,), REMAKE, offering(source_limits=SourceLimits(max_seconds=7)))[0]
    assert max(segment.seconds for segment in remake.segments) == 7
    cheaper = offering(silent_prices={"720p": Decimal(3)})
    silent = planned(script_of(10, 10), catalogue=cheaper, audio=False)[0]
    assert (silent.credits, still_on_offer(silent, cheaper)) == (60, True)
    with pytest.raises(Problem, match="20"):
        planned(script_of(10), catalogue=offering(max_prompt_chars=20))


def test_the_hash_covers_the_source_the_changes_and_each_segments_place():
    base = planned(Script(), (IMAGE,), REMAKE)[0]
    other = replace(SOURCE, file=replace(SOURCE.file, sha256="other"))
    variants = [
        replace(base, continuity="chain"),
        replace(base, remake=replace(REMAKE, source=other)),
        replace(base, remake=replace(REMAKE, changes=(SWAP,))),
        *(
            replace(base, segments=(replace(base.segments[0], **change), *base.segments[1:]))
            for change in ({"start": 0.001}, {"trimmed_to": 9.5}, {"handover": "reference"})
        ),
    ]
    assert len({one.hash for one in (base, *variants)}) == len(variants) + 1
    # Of these, only the trimming leaves the order as it was.
    assert len({one.fingerprint(one.segments[0]) for one in (base, *variants)}) == len(variants)


def cues(plan, heard=()):
    clips = [placed(plan, one.index, StoredFile("clip", "video/mp4")) for one in plan.segments]
    blocks = (block.splitlines() for block in subtitles_of(plan, clips, heard).split("\n\n"))
    return [(times[6:12], times[23:], *rows) for _, times, *rows in blocks]


def test_each_line_has_a_cue_and_a_long_one_a_cue_for_each_sentence():
    talk = Shot("", 6, "Two.", (Line("Ann", "Are you up?"), Line("Bo", "Yes, I have been for hours.")))
    speech = Shot("", 10, "One.", (Line("", "这个杯子保温一整天都没问题。早上装的水到了晚上还很烫。"),))
    assert cues(planned(Script((talk, Shot("", 2, "Quiet."), speech)))[0]) == [
        ("00,000", "02,000", "Ann: Are you up?"),
        ("02,000", "06,000", "Bo: Yes, I have been for hours."),
        ("08,000", "13,200", "这个杯子保温一整天都没问题。"),
        ("13,200", "18,000", "早上装的水到了晚上还很烫。"),
    ]


def test_a_remakes_cues_are_as_heard_and_none_is_lost_where_voices_overlap():
    heard = [
        Sentence(1, 4, "One."),
        Sentence(2, 3, "Two."),
        Sentence(3, 5, "Three."),
        Sentence(33, 40, "End."),
    ]
    assert cues(planned(Script(), (IMAGE,), REMAKE)[0], heard) == [
        ("01,000", "04,000", "One.", "Two."),
        ("04,000", "05,000", "Three."),
        ("33,000", "33,367", "End."),
    ]
