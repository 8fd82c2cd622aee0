import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.domain.scripts.canonical import render_script, render_shot
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script, read_text

AWKWARD = [
    *("[Shot 2]", "【镜头1】", "镜头3：", "Scene 1: ", "1. ", "2、", "方案二", "Hope this helps"),
    *("(3s)", "0-3秒：", "[00:03-00:08] ", "00:00:01,000 --> 00:00:02,000", "时长：", "风格：", "角色："),
    *("画面：", "台词：", "Dialogue: ", "旁白：", "音效：", "Audio: ", "小林：", "Mia: "),
    *("她说：", "says, ", "“好！”", '"Go."', "招牌写着", "（笑）", "none", "无", "门", "a door"),
    *("\n", "\n", "\n\n", " ", "\t", "|", "；", "。", ":", "：", "\\"),
    *("**", "# ", "- ", "=", "+", "@", "---", "```"),
]
TEXT = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join) | st.text(
    st.characters(exclude_categories=("Cs", "Cc", "Zl", "Zp")), max_size=8
)
# A title, a speaker and a label are on one line, and the last two are not themselves escapes.
TITLE = TEXT.map(lambda text: " ".join(text.split()))
NAME = TITLE.filter(lambda name: "\\" not in name)
LABELS = st.sampled_from(
    [
        *("", "音效", "风格", "时长", "角色", "小林", "Audio", "旁白", "镜头2", "a long, odd: label"),
        *("Visual", "画面", "Dialogue", "台词：小林"),
    ]
)
SHOTS = st.builds(
    Shot,
    TITLE,
    st.none() | st.integers(1, 90_000).map(lambda thousandths: thousandths / 1000),
    TEXT,
    st.lists(st.builds(Line, NAME, TEXT), max_size=2).map(tuple),
    st.lists(st.builds(Field, LABELS, TEXT), max_size=2).map(tuple),
)
LANGUAGES = st.sampled_from(["zh", "en"])


@given(st.builds(Script, st.lists(SHOTS, min_size=1, max_size=3).map(tuple), TEXT), LANGUAGES)
def test_any_text_in_any_part_comes_back(script, language):
    assert parse_script(render_script(script, language)) == script


@given(st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join), LANGUAGES)
def test_whatever_is_read_comes_back(text, language):
    for variant in read_text(text):
        assert parse_script(render_script(variant.script, language)) == variant.script
        assert all(doubt.worded(language) for doubt in variant.doubts)


@pytest.mark.parametrize(
    ("shot", "text"),
    [
        (Shot("Wait (3s)", 4, "=A1\nA door"), "[Shot 7] Wait (3s) (4s)\nVisual: =A1\nA door"),
        (Shot("Wait (3s)"), "[Shot 7] \\Wait (3s)\\"),
        (Shot(fields=(Field("Visual", "2,5"),)), "[Shot 7]\nVisual\\: \\2,5"),
        (Shot(lines=(Line("", "none"),)), "[Shot 7]\nDialogue: \\none"),
        (Shot(lines=(Line("", "Lin: hi"),)), "[Shot 7]\nDialogue: \\Lin: hi"),
        (Shot(visual='Lin says, "Hi."', lines=(Line("Lin", "Hi."),)), '[Shot 7]\nVisual: Lin says, "Hi."'),
        (Shot(visual="Hi there", lines=(Line("", "Hi"),)), "[Shot 7]\nVisual: Hi there\nDialogue: Hi"),
    ],
)
def test_only_what_would_be_misread_is_escaped(shot, text):
    assert render_shot(7, shot, "en") == text


def test_marks_in_the_notes_need_no_escape():
    script = Script((Shot(visual="A door"),), "(0-3s) quiet\n(3-6s) loud\n1. No logos\n2. No text")
    assert render_script(script, "en") == f"{script.notes}\n\n[Shot 1]\nVisual: A door"


def test_speech_written_both_in_the_picture_and_as_a_line_is_said_once():
    script = parse_script("【镜头1】\n画面：小林说：“来了！”\n台词：小林：来了！")
    assert script.shots[0].lines == (Line("小林", "来了！"),)


@pytest.mark.parametrize("indent", ["\u3000", "\xa0", " \ufeff"])
def test_json_is_read_behind_any_kind_of_space(indent):
    script = parse_script(indent + '[{"seconds": 3, "visual": "A door"}, {"seconds": 4, "visual": "A hall"}]')
    assert script == Script((Shot("", 3, "A door"), Shot("", 4, "A hall")))


def test_a_list_is_read_though_its_first_row_alone_is_indented():
    script = parse_script("\u3000\u30001、画面：雨点；时长：2秒\n2、画面：小周撑伞；时长：3秒")
    assert script == Script((Shot("", 2, "雨点"), Shot("", 3, "小周撑伞")))


def test_a_speaker_is_read_without_a_backslash():
    script = parse_script("时长\t画面\t对白与声音\n3s\t站台\t\\父亲：“到了。”（汽笛声）\n4s\t车窗\t钢琴")
    assert script.shots[0].lines == (Line("父亲", "到了。"),)
