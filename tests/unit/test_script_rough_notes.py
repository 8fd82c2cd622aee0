"""A shopkeeper's notes: lengths amid the words, lists with slight marks, and short cues for speech."""

import pytest

from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.tables.headers import column_of
from shotcaller.domain.scripts.tables.kinds import machine_kind
from shotcaller.domain.scripts.text import parse_script, read_text


def seconds(text):
    return [shot.seconds for shot in parse_script(text).shots]


def said(text):
    return [" / ".join(line.text for line in shot.lines) for shot in parse_script(text).shots]


def doubts(text):
    return [doubt.name for doubt in read_text(text)[0].doubts]


@pytest.mark.parametrize(
    "text",
    [
        "1. van pulls up, 3 secs, no talking\n2. ladder goes up. 5 sec. VO - We do gutters.\n3. logo (2s)",
        "1）切西瓜，3s，没词\n2）递给客人，大概5秒，词：尝一块\n3）门头给2秒",
        "一、切西瓜。三秒。\n念：刚到的。\n二、递给客人。五秒。\n三、门头。两秒。",
        "(Open on a van. 3 seconds.)\n(Cut to a ladder. 5 seconds.)\n(Cut to the logo. 2 seconds.)",
        "1 切西瓜 3秒 不说话\n2 递给客人 5秒 说：尝一块\n3 门头 2秒",
        "a) A van pulls up (3s).\nb) A ladder goes up (5s).\nc) The logo (2s).",
        "第一段3秒，切西瓜\n第二段5秒，递给客人\n第三段2秒，门头",
        "场1 店内 时长：3秒\n切西瓜。\n场2 同上 时长：5秒\n递给客人。\n场3 门口 时长：2秒\n招手。",
        "- 0-3 van pulls up\n- 3-8 ladder goes up\n- 8-10 logo",
        "0:00 van pulls up\n0:03 ladder goes up\n0:08 logo\nends at 0:10",
        "First 3 seconds is the van. Then about 5 seconds of the ladder. Then 2 seconds on the logo.",
        "开头3秒切西瓜。然后递给客人，大概5秒，不说话。最后2秒拍门头。",
        "gutters\n- van pulls up, 3 sec, quiet\n- ladder goes up, 5 sec, from below\n- logo, 2 sec, still",
    ],
)
def test_each_shot_gets_its_length(text):
    assert seconds(text) == [3, 5, 2]


def test_a_length_leaves_the_picture_and_one_within_a_sentence_or_a_line_stays():
    first, second = parse_script(
        "1. it boils in 9 seconds, 3 secs, from above\n2. 倒水，4秒，旁白：不多不少，9秒，就开了"
    ).shots
    assert (first.seconds, first.visual) == (3, "it boils in 9 seconds, from above")
    assert (second.seconds, second.lines[0].text) == (4, "不多不少，9秒，就开了")


def test_a_second_length_in_a_picture_is_doubted():
    assert "unreadable_time" in doubts("0-3s: A van. A ladder, 6 seconds, from below.\n3-5s: The logo.")


@pytest.mark.parametrize(
    "notes",
    ["Two clips, 4 seconds each.", "Each shot is 4s", "2 shots x 4s", "每个镜头4秒", "两个镜头都是四秒"],
)
def test_one_length_may_be_stated_for_all(notes):
    assert seconds(f"{notes}\nShot 1: A van.\nShot 2: A ladder.\nShot 3 (2s): The logo.") == [4, 4, 2]
    assert seconds(f"{notes}\n\n| Shot | Visual |\n|---|---|\n| 1 | A van |\n| 2 | A ladder |") == [4, 4]


def test_canonical_text_gains_no_lengths():
    script = Script((Shot(visual="A van, 3 secs, quiet"), Shot(visual="A ladder, 5 secs, up")), "4s each")
    assert parse_script(render_script(script, "en")) == script


@pytest.mark.parametrize(
    "text",
    [
        "make a 10-15s ad for my flask, selling points: 1. boils in 30 seconds, quietly 2. light 3. cheap",
        "帮我做个广告，卖点：1. 开盖，3秒，即饮 2. 保温 3. 轻便",
        "Make an ad. First 3 seconds a hook, then 5 seconds of demo, then 2 seconds of logo.",
        "Sizes\n0-3 months\n3-6 months\n6-12 months",
        "1-2 eggs\n2-3 carrots\n3-4 onions",
        "Which is better?\na) a close-up of the cup\nb) a wide shot of the shop",
        "An ad for my flask\n1. boils, 20 seconds, quietly\n2. light",
        "1 flask\n2 lids\n3 straws",
        "Features:\n- heats up, 3 sec, flat\n- cools down, 5 sec, flat\n- locks, 2 sec, flat",
    ],
)
def test_a_request_or_another_list_has_no_shots(text):
    assert seconds(text) == []


@pytest.mark.parametrize(
    ("row", "line"),
    [
        ("切西瓜，词：尝一块", "尝一块"),
        ("切西瓜，边切边讲“尝一块”", "尝一块"),
        ("切西瓜，女声念：尝一块", "尝一块"),
        ("切西瓜 / 说 尝一块", "尝一块"),
        ("切西瓜，我说不甜不要钱", "不甜不要钱"),
        ("切西瓜，主打概念“鲜切”", ""),
        ("切西瓜\n念：尝一块\n底下加一行小字 今日特价", "尝一块"),
        ('I cut it and I go "Try some"', "Try some"),
        ("Dad bites it and says Not bad", "Not bad"),
        ("\nWhat viewers see: A melon.\nWhat viewers hear: Narrator: Try some.", "Try some."),
        ("\n阿凤切开西瓜。\n\n阿凤\n尝一块。", "尝一块。"),
    ],
)
def test_short_cues_of_speech(row, line):
    assert said(f"Shot 1 (3s): {row}\nShot 2 (2s): logo") == [line, ""]


@pytest.mark.parametrize("row", ["The baker says it never sticks", "师傅对顾客说这锅从来不粘"])
def test_reported_speech_is_doubted(row):
    assert doubts(f"Shot 1 (3s): {row}\nShot 2 (2s): A pan.") == ["not_taken_as_speech"]


def test_a_cue_within_a_header_is_no_speech():
    assert [column_of(label).role == "speech" for label in ("词", "关键词", "概念")] == [True, False, False]


def test_a_remark_below_shots_of_one_row_is_a_note():
    text = (
        "1. van (3s) VO: Hello.\n2. ladder (5s) VO: Up we go.\n3. door (2s) VO: Call us.\nwash the van first"
    )
    assert (said(text)[-1], parse_script(text).notes) == ("Call us.", "wash the van first")
    assert doubts(text) == ["taken_as_notes"]


def test_lines_under_a_title_name_the_items_above():
    text = "Clips\n1. A van\n2. A ladder\n\nVoiceover\nClip 1: Hello.\nClip 2: Up we go."
    assert [shot.visual for shot in parse_script(text).shots] == ["A van", "A ladder"]
    assert said(text) == ["Hello.", "Up we go."]


def test_times_after_t_are_no_source_code():
    assert machine_kind("t=0-3s: A van.\nt=3-8s: A ladder.") is None
    assert machine_kind("t=0\nx=3\ny=8") == "code"
