from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Field, Line, Shot
from shotcaller.domain.scripts.tables.delimited import records
from shotcaller.domain.scripts.tables.headers import column_of
from shotcaller.domain.scripts.tables.pasted import table_in_text
from shotcaller.domain.scripts.tables.table import read_rows
from shotcaller.domain.scripts.text import parse_script


def table(*rows, merges=()):
    return read_rows([row.split(",") for row in rows], "Sheet", merges)


def shots(*rows, merges=()):
    (variant,) = table(*rows, merges=merges)
    return variant.script.shots


def doubts(variants):
    return [(doubt.name, doubt.row) for variant in variants for doubt in variant.doubts]


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        ("title", "镜头名称, Shot name"),
        ("duration", "画面时长, 時長（秒）, Est. duration, Length in seconds, 时长/s"),
        ("visual", "产品画面, 画面内容及动作, 景别/画面, VISUAL DESCRIPTION, 🎬 Video"),
        ("speech", "口播文案, 台词/字幕, Voice-over text, V.O."),
        ("audio", "旁白/音效, VO & SFX, Audio"),
        ("field", "画面字幕, 台词字数, 参考画面, Visual notes, Text on screen, Shot type"),
        ("", "画面切到提词器，台词在玻璃上滚动, Visual: a cat, She walks in"),
    ],
)
def test_a_header_has_one_role(role, headers):
    assert {column_of(header).role for header in headers.split(", ")} == {role}


def test_the_more_specific_header_wins_and_the_other_column_stays():
    assert shots("内容,画面,文案,台词,预算", "钩子,她开门,限时五折,你好,三百") == (
        Shot(
            visual="她开门",
            lines=(Line("", "你好"),),
            fields=(Field("内容", "钩子"), Field("文案", "限时五折"), Field("预算", "三百")),
        ),
    )


def test_properties_that_look_like_a_header_are_notes():
    (variant,) = table("Video,Launch,Script,Anna", "Shot,Visual,VO", "1,A cat,Hi")
    assert (variant.script.notes, len(variant.script.shots)) == ("Video | Launch | Script | Anna", 1)


def test_a_repeated_header_and_a_second_list_are_no_shots():
    (variant,) = table("镜号,画面", "1,开门", "镜号,画面", "2,关门", "", "序号,道具,数量", "1,杯子,2")
    assert [shot.visual for shot in variant.script.shots] == ["开门", "关门"]
    assert variant.script.notes == "序号 | 道具 | 数量\n1 | 杯子 | 2"


@pytest.mark.parametrize(
    "times",
    [
        (timedelta(seconds=3), timedelta(seconds=4.5)),
        (3 / 86_400, 4.5 / 86_400),
        ("12:00:03 AM", "0:00:04.5"),
        ("0-3s (hook)", "3-7.5s\nproof"),
    ],
)
def test_times_are_read_as_spreadsheets_store_them(times):
    (variant,) = read_rows([["Visual", "Duration"], *(["A cat", time] for time in times)])
    assert [shot.seconds for shot in variant.script.shots] == [3, 4.5]


@pytest.mark.parametrize("date", ["3月5日", "5-Mar", "2025/3/5", "03/05/2025"])
def test_a_range_that_became_a_date_is_read_with_a_doubt(date):
    variants = table("Visual,Duration", f"A cat,{date}")
    assert (variants[0].script.seconds, doubts(variants)) == (5, [("sheet.date_as_span", 2)])


def test_start_marks_beside_lengths_agree():
    variants = table("Time,Duration,Visual", "0:00,3,A dog", "0:03,4,A cat")
    assert (variants[0].script.seconds, doubts(variants)) == (7, [])


def test_a_shot_filled_down_over_its_lines_is_one_shot():
    assert shots("镜号,画面,角色,台词,景别", "1,对坐,小林,喝茶吗,中景", "1,对坐,阿芳,好,中景") == (
        Shot("", None, "对坐", (Line("小林", "喝茶吗"), Line("阿芳", "好")), (Field("景别", "中景"),)),
    )


def test_lines_in_two_languages_are_spoken_once():
    (shot,) = shots("Visual,VO (Chinese),VO (English)", "A dog runs,你好,Hello")
    assert ([line.text for line in shot.lines], shot.fields) == (["Hello"], (Field("VO (Chinese)", "你好"),))


@pytest.mark.parametrize(
    ("rows", "merges", "doubt"),
    [
        (["1,开门,你好,3", ",坐下,,"], [], "joined"),
        (["1,开门,你好,3", "2,坐下,请坐,"], [(1, 3, 2, 3)], "shared_time"),
        (["1,开门,你好,3", "2,坐下,,2"], [(1, 2, 2, 2)], "shared_speech"),
        (["1,开门,你好,3", "2,坐下,请坐,2,多出来的"], [], "no_column"),
        (["1,开门,你好,3", "2,,,2"], [], "empty_shot"),
        (["1,开门,你好,", ",坐下,请坐,"], [], "unnumbered"),
    ],
)
def test_a_doubtful_row_is_named(rows, merges, doubt):
    assert doubts(table("镜号,画面,台词,时长", *rows, merges=merges)) == [(f"sheet.{doubt}", 3)]


def test_a_picture_in_a_cell_is_no_description():
    variants = read_rows([["画面", "台词"], ['=DISPIMG("ID_4F2A",1)', "你好"]])
    assert (variants[0].script.shots[0].visual, doubts(variants)) == ("", [("sheet.no_picture", None)])


@pytest.mark.parametrize(
    "total", ["合计,3,,7", "Grand total,,,7s", ",,总时长：7秒,", ",,,7", ",小计,约二十字,7"]
)
def test_a_total_is_no_shot(total):
    assert len(shots("场景,镜号,画面,时长", "门口,1,开门,3", "屋里,2,合计,4", total)) == 2


def test_numbers_that_start_over_begin_a_script_unless_a_scene_does():
    first = ("Shot,Visual", "1,A", "2,B")
    assert doubts(table(*first, "", "1,C")) == [("sheet.split", 5)]
    assert len(shots(*first, "Scene two", "1,C")) == 3


@settings(max_examples=60)
@given(st.data())
def test_no_cell_is_lost(data):
    header = data.draw(st.permutations(["镜号", "画面", "台词", "时长", "角色", "镜头", "备注", ""]))
    fill = data.draw(st.lists(st.lists(st.booleans(), min_size=9, max_size=9), min_size=1, max_size=5))
    words = [
        [f"w{'abcde'[r]}{'abcdefghi'[c]}x" * on for c, on in enumerate(row)] for r, row in enumerate(fill)
    ]
    first = [{"镜号": "1", "时长": "3", "画面": "开门"}.get(label, "") for label in header]
    read = repr([variant.script for variant in read_rows([header, first, *words])])
    assert [word for row in words for word in row if word not in read] == []


def test_a_markdown_table_keeps_its_text_and_the_lines_around_it():
    text = "# Spring\n| Visual | VO |\n|---|---|\n"
    text += "| **A \\| B** &amp; C | One<br>Two |\n| Long\nrow | Hi | x |\nThanks"
    (variant,) = table_in_text(text)
    assert [shot.visual for shot in variant.script.shots] == ["A | B & C", "Long\nrow"]
    assert [line.text for line in variant.script.shots[0].lines] == ["One", "Two"]
    assert (variant.script.notes, doubts([variant])) == ("Spring\nThanks", [("sheet.no_column", 5)])


def test_columns_set_apart_by_spaces_are_a_table_only_if_every_row_is_full():
    assert table_in_text("镜号 画面 时长\n1 开门 3s\n2 关门 2s")[0].script.seconds == 5
    assert table_in_text("镜号 画面 时长\n1 开门 3s\n2 2s") == ()


@pytest.mark.parametrize(
    "text", ["", "A cat | a dog", "1. 3s | Visual: A cat walks in\n2. 4s | Visual: It naps there"]
)
def test_text_without_a_table_has_none(text):
    assert table_in_text(text) == ()


def test_a_stray_quote_is_text():
    text = '"Hi," she said,b\n"open,c\nd,"two\nlines"\ne'
    assert list(records(text, ",")) == [
        (1, ['"Hi', '" she said', "b"]),
        (2, ['"open', "c"]),
        (3, ["d", "two\nlines"]),
        (5, ["e"]),
    ]


def test_a_heading_that_states_its_length_is_no_shot():
    rows = "| Time | Visual |\n|---|---|\n| 0-4s | A cat |\n| 4-10s | A vase |\n\n"
    variants = table_in_text(f"## Version A (10s)\n{rows}## Version B (10s)\n{rows}")
    assert [(each.name, each.script.seconds, each.doubts) for each in variants] == [
        ("Version A (10s)", 10, ()),
        ("Version B (10s)", 10, ()),
    ]


def test_a_row_of_dashes_is_no_note():
    (variant,) = table("Shot,Duration,Visual", "-,-,", "1,3,A cat", "2,4,A vase")
    assert (len(variant.script.shots), variant.script.notes) == (2, "")


def test_a_header_with_a_backslash_is_read_back_from_the_written_script():
    script = parse_script("Visual\tSeconds\t\\Props\nA door\t3\tA key\nA hall\t4\tA lamp")
    assert script.shots[0].fields == (Field("Props", "A key"),)
    assert parse_script(render_script(script, "en")) == script
