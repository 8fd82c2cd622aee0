import pytest

from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.assembly.script import assemble
from shotcaller.domain.scripts.labels import role_of
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.reading import RawShot
from shotcaller.domain.scripts.text import as_one_shot, joined, parse_script, read_text
from shotcaller.domain.turns.pasted import split_message


def doubts_of(variant):
    return [(doubt.name, doubt.row) for doubt in variant.doubts]


def shot_of(label, text):
    return assemble([RawShot(1, cells=(Field(label, text),))], "").script.shots[0]


@pytest.mark.parametrize(
    ("role", "labels"),
    [
        ("title", ["镜头名称", "Shot Title"]),
        ("time", ["画面时长", "时长(秒)", "時長／秒", "ＤＵＲＡＴＩＯＮ (s)"]),
        ("unspoken", ["画面文字", "On-screen text", "字幕文案", "背景音樂"]),
        ("voice", ["口播文案", "V.O.", "旁白/字幕"]),
        ("dialogue", ["台词/旁白", "角色台词"]),
        ("audio", ["Audio", "台词/音效"]),
        ("visual", ["畫面描述", "景别/画面"]),
        ("other", ["镜头运动", "Camera Movement"]),
        (None, ["她看向画面", "Tono", "", "小林"]),
    ],
)
def test_the_more_specific_word_gives_a_label_its_role(role, labels):
    assert [role_of(label) for label in labels] == [role] * len(labels)


@pytest.mark.parametrize(
    ("times", "seconds", "doubts"),
    [
        (["4", "4s", "2,5", "0:03", '3"', "约三秒", "500ms", ""], [4, 4, 2.5, 3, 3, 3, 0.5, None], []),
        (["3-5秒", "2-4秒", "6-8秒"], [5, 4, 8], []),
        (["0-3秒", "4-8秒"], [3, 5], []),
        (["00:00:00,000 --> 00:00:01,250", "00:00:01,250 --> 00:00:04,000"], [1.25, 2.75], []),
        (["0-3", "3-6", "6-9", "12-15"], [3, 3, 3, 6], [("gap", 4)]),
        (["00:00-00:04", "00:03-00:09"], [4, 5], [("overlap", 2)]),
        (["0-3s", "6-8s"], [3, 8], [("maybe_timeline", 1)]),
        (["0:00", "0:03", "0:08"], [3, 5, None], [("no_end", 3)]),
        (["1分05秒", "看情况"], [65, None], [("long_shot", 1), ("unreadable_time", 2)]),
        (["0-3s (3s)", "3-8s (4s)"], [3, 4], [("times_differ", 2)]),
    ],
)
def test_times_become_seconds(times, seconds, doubts):
    variant = assemble([RawShot(row, time=time) for row, time in enumerate(times, 1)], "")
    assert ([shot.seconds for shot in variant.script.shots], doubts_of(variant)) == (seconds, doubts)


@pytest.mark.parametrize(
    ("cell", "lines", "fields"),
    [
        ("小美：掉了吗？大刘：没有啊。", [("小美", "掉了吗？"), ("大刘", "没有啊。")], []),
        ('Ana: "Ready?" Raj: "Yes."', [("Ana", "Ready?"), ("Raj", "Yes.")], []),
        ("记住：别用热水", [("", "记住：别用热水")], []),
        ("Here is the deal: it folds", [("", "Here is the deal: it folds")], []),
        ("7:30 见（音效：叮）\n字幕：明天", [("", "7:30 见")], ["叮", "明天"]),
        ("（无）", [], []),
        ("（点头）", [], ["（点头）"]),
        ("无台词，纯音乐", [], ["无台词，纯音乐"]),
    ],
)
def test_a_dialogue_cell_gives_only_what_is_said(cell, lines, fields):
    shot = shot_of("台词", cell)
    assert ([(line.speaker, line.text) for line in shot.lines], [f.text for f in shot.fields]) == (
        lines,
        fields,
    )


@pytest.mark.parametrize(
    ("prose", "said"),
    [
        ("女儿对妈妈喊：“快来看！”", [Line("女儿", "快来看！")]),
        ("她举起杯子说：真轻", [Line("", "真轻")]),
        ("“真轻。”她说。", [Line("", "真轻。")]),
        ("Mia grins and says, 'It's here!'", [Line("Mia", "It's here!")]),
        ("门上的招牌写着“欢迎光临！”", []),
        ("一款叫“小钢炮”的音箱，说明书摊在一旁", []),
        ("“限时五折！”几个大字弹出", []),
        ('A sign on the door says "Back soon."', []),
        ('The slogan "Just pour." fades in over a 12" pan', []),
    ],
)
def test_quoted_speech_is_a_line_and_its_sentence_stays(prose, said):
    assert shot_of("画面", prose) == Shot(visual=prose, lines=tuple(said))


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("镜头1：门\n\n镜头3：窗\n\n镜头3：灯", [("number_skipped", 3), ("number_repeated", 5)]),
        ("风格：暖\n镜头1：门\n景别：近\n\n时长：很短\n镜头2", [("unreadable_time", 5), ("empty_shot", 6)]),
        ("镜头1\n画面：门开了。“终于到家了。”", [("taken_as_speech", 2)]),
        ("镜头1\n画面：门\n澄澄：到家了。", [("not_taken_as_speech", 3)]),
        ("旁白：很久以前\n镜头1：门", [("not_taken_as_speech", 1)]),
        ("1. A woman walks into a bright kitchen\n2. She opens the fridge and frowns", [("plain_list", 1)]),
    ],
)
def test_a_doubt_names_its_row(text, doubts):
    assert doubts_of(read_text(text)[0]) == doubts


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3秒速热，5秒出水",
        "3-5秒速热\n10-20秒沸腾",
        "1. eggs\n2. milk\n3. 2 kg of flour",
        "卖点：\n1. 3秒速热\n2. 保温十二个小时也不会变凉",
        "9:00-12:00 meeting\n14:00-18:00 workshop",
        "A fox at dawn.\n\nShot 1 is wide.",
    ],
)
def test_text_with_no_shots_is_a_prompt(text):
    assert parse_script(text) == Script(notes=text)


def test_prose_can_be_one_shot_with_a_warning():
    variant = as_one_shot(read_text("狐狸抬头说：“早。”")[0])
    assert variant.script == Script((Shot("", 5, "狐狸抬头说：“早。”", (Line("", "早。"),)),))
    assert doubts_of(variant) == [("no_shots", None)]


def test_text_past_the_limit_is_refused():
    with pytest.raises(Problem, match="40,001 characters"):
        read_text("x" * 40_001)


def without_script(message):
    request, variants = split_message(message)
    return request, joined(variants).script if variants else None


def test_where_one_script_is_wanted_none_of_several_is_dropped():
    text = "Version A\nShot 1: a door\nShot 2: a hall\nVersion B\nShot 1: a gate\nShot 2: a lawn"
    assert [variant.name for variant in split_message(text)[1]] == ["Version A", "Version B"]
    assert [shot.visual for shot in without_script(text)[1].shots] == ["a door", "a hall", "a gate", "a lawn"]


@pytest.mark.parametrize(
    "table", ["| 画面 | 时长 |\n|---|---|\n| 门 | 3s |\n| 窗 | 4s |", "画面\t时长\n门\t3\n窗\t4"]
)
def test_a_pasted_table_is_a_script(table):
    script = Script((Shot("", 3, "门"), Shot("", 4, "窗")))
    assert without_script(f"帮我做成视频\n{table}") == ("帮我做成视频", script)


@pytest.mark.parametrize(
    "message",
    [
        "make [Shot 2] shorter",
        "镜头1：改成特写\n镜头2：短一点",
        "Shot 1: make it a close-up\nShot 2: too slow",
        "把0-3秒的画面换掉，3-6秒不变",
        "镜头2的画面：改成夜景",
        "镜头2：画面：改成夜景",
        "做一条15秒的视频，卖点：\n1. 一键开盖，单手就能喝到水\n2. 保温十二个小时也不会变凉",
        "make a 10-15s ad (9:16) for my flask",
    ],
)
def test_a_message_that_only_mentions_shots_is_no_script(message):
    assert without_script(message) == (message, None)


def test_long_notes_over_very_many_scripts_are_refused():
    with pytest.raises(Problem, match="100 scripts"):
        read_text("暖色调" * 400 + "\n方案一\n镜头1：门\n镜头2：窗" * 100)


@pytest.mark.parametrize("words", ["Here is my script, please make the video", "竖屏，15秒"])
def test_what_is_said_to_us_stays_out_of_the_notes(words):
    text = "[Shot 1]\nVisual: A door"
    assert (
        without_script(f"{words}\n{text}")
        == without_script(f"{text}\n\n{words}")
        == (words, parse_script(text))
    )
