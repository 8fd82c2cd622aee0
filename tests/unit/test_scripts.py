import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.domain.language import detect_language
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.fit import assess, overruns
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.scripts.timing import allocate, fitted, retimed, seconds_to_fit

TEXT = """\
角色：小林，阿杰

【镜头1】早高峰 (4s)
画面：地铁口，7:30 的人群
小林拧不开水杯
台词：小林：又卡住了。

【镜头2】救场（4-10.5秒）
画面：阿杰递来弹盖杯
小林：还真是一按就开！
音效：咔哒声

【镜头3】定格
画面：杯子排成一排
台词：无
风格：写实"""
SCRIPT = Script(
    (
        Shot("早高峰", 4, "地铁口，7:30 的人群\n小林拧不开水杯", (Line("小林", "又卡住了。"),)),
        Shot("救场", 6.5, "阿杰递来弹盖杯", (Line("小林", "还真是一按就开！"),), (Field("音效", "咔哒声"),)),
        Shot("定格", None, "杯子排成一排"),
    ),
    "角色：小林，阿杰\n风格：写实",
)


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("：", ": ")])
def test_the_canonical_form_is_read(text):
    assert parse_script(text).shots == SCRIPT.shots
    assert parse_script(text).notes.replace(": ", "：") == SCRIPT.notes


@pytest.mark.parametrize("language", ["zh", "en"])
def test_what_is_written_is_read_back(language):
    assert parse_script(render_script(SCRIPT, language)) == SCRIPT


@given(st.lists(st.none() | st.floats(0.1, 60), min_size=1, max_size=40), st.integers(0, 260))
def test_shares_add_up_exactly_and_none_is_under_a_second(weights, spare):
    shares = allocate(weights, len(weights) + spare)
    assert sum(round(share * 10) for share in shares) == (len(weights) + spare) * 10
    assert min(shares) >= 1


@pytest.mark.parametrize(
    ("weights", "seconds", "shares"),
    [
        ([4, 6, None], 15, [4, 6, 5]),
        ([1, 1, 1], 10, [3.4, 3.3, 3.3]),
        ([1, 2], 10, [3.3, 6.7]),
        ([1, 40, 9], 10, [1, 7.2, 1.8]),
    ],
)
def test_shares_are_proportional(weights, seconds, shares):
    assert allocate(weights, seconds) == shares


def test_more_shots_than_seconds_is_refused():
    with pytest.raises(Problem, match="5 shots do not fit in 4 s"):
        allocate([1] * 5, 4)


@pytest.mark.parametrize(
    ("spoken", "found"),
    [
        ("（笑着说）一二三四，五六七八！", []),
        ("一二三四五六七八九", [(9, 8, 2.3)]),
        ("It's a well-made flask, you know.", []),
        ("one two three four five six seven", [(7, 6, 2.4)]),
        ("今天只要1999元", [(9, 8, 2.3)]),
        ("Only $1,999.50 at 7:30 today (she winks (twice))", []),
        ("用 Pro Max 拍得清清楚楚", [(10, 8, 2.5)]),
    ],
)
def test_only_what_is_spoken_counts_against_a_shot(spoken, found):
    shot = Shot(seconds=2, lines=(Line("很长的名字", spoken),), fields=(Field("字幕", "字" * 50),))
    assert [(o.count, o.limit, o.seconds_needed) for o in overruns(Script((shot,)))] == found


def saying(*shots):
    return Script(tuple(Shot(seconds=s, lines=(Line("", "字" * count),) * bool(count)) for s, count in shots))


def test_a_shots_window_is_its_share_of_the_order():
    script = saying((5, 20), (None, 4), (10, 0))
    assert [shot.window for shot in assess(script, None).shots] == [5, 5, 10]
    fit = assess(script, 10)
    assert [(shot.window, shot.count, shot.limit) for shot in fit.shots[:2]] == [(2.5, 20, 10), (2.5, 4, 10)]
    assert [found.worded("en") for found in fit.issues + fit.hints] == [
        "Shot 1 has 20 spoken characters and room for 10; it needs 5 s.",
        "Shot 2 has 4 spoken characters and room for 10.",
    ]


@pytest.mark.parametrize(
    ("shots", "seconds", "offer"),
    [
        ([(2, 12), (3, 10), (5, 0)], None, [3, 3, 4]),
        ([(2, 13), (2, 8)], None, [3.3, 2.7]),
        ([(2, 13), (2, 8)], 4, None),
        ([(50, 300), (50, 0)], 100, None),
    ],
)
def test_the_offer_takes_time_from_where_it_is_spare(shots, seconds, offer):
    script = fitted(saying(*shots), seconds)
    assert (script and [shot.seconds for shot in script.shots]) == offer


@given(
    st.lists(st.tuples(st.none() | st.floats(0.1, 60), st.integers(0, 60)), min_size=1, max_size=8),
    st.none() | st.integers(1, 100),
)
def test_the_offer_fits_adds_up_and_moves_no_more_than_it_must(shots, seconds):
    script = saying(*shots)
    offer = fitted(script, seconds)
    assert (offer is None) == (seconds is not None and seconds < seconds_to_fit(script))
    if offer:
        tenths = [round(shot.seconds * 10) for shot in offer.shots]
        assert (overruns(offer), retimed(offer, sum(tenths) / 10)) == ((), offer)
    if offer and seconds:
        before = assess(script, seconds).shots
        gained = [max(0, new - round(old.window * 10)) for old, new in zip(before, tenths, strict=True)]
        lacked = [max(0, round((old.seconds_needed - old.window) * 10)) for old in before]
        assert (sum(tenths), gained) == (seconds * 10, lacked)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("给 Stanley Quencher Pro 做个广告", "zh"),
        ("make an ad for my 青禾保温杯", "en"),
        ("幫我做影片", "zh"),
        ("15", "en"),
    ],
)
def test_a_name_in_the_other_language_does_not_change_the_users(text, language):
    assert detect_language(text) == language
