"""Times and lines that stand apart from their shot, lists within a paragraph, and words with no label."""

import pytest

from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.edits import ShotEdit, with_shot
from shotcaller.domain.scripts.tables.pasted import table_in_text
from shotcaller.domain.scripts.text import parse_script, read_text


def read(text):
    (variant,) = read_text(text)
    shots = [(s.seconds, s.visual, " / ".join(line.text for line in s.lines)) for s in variant.script.shots]
    return shots, [doubt.name for doubt in variant.doubts]


@pytest.mark.parametrize(
    "text",
    [
        "[0:00-0:03] Shot 1: A kettle boils.\n[0:03-0:08] Shot 2: Tea pours.",
        "0-3s Shot 1: A kettle boils. 3-8s Shot 2: Tea pours.",
        "0:00-0:03\nShot 1\nA kettle boils.\n\n0:03-0:08\nShot 2\nTea pours.",
        "15s\nShot 1\nA kettle boils.\n3s\nShot 2\nTea pours.\n5s",
        "(0-3s) Scene 1: A kettle boils.\n(3-8s) Scene 2: Tea pours.",
        "1. (0-3s) A kettle boils. 2. (3-8s) Tea pours.",
        "An ad: 1) A kettle boils. (3s) 2) Tea pours. (5s)",
    ],
)
def test_a_time_goes_with_its_own_shot(text):
    assert read(text) == ([(3, "A kettle boils.", ""), (5, "Tea pours.", "")], [])


def test_a_list_run_together_is_cut_at_each_next_number():
    shots, _ = read("分镜：①女孩起床；②对镜说“第 3. 步”；③骑车 1.5 公里")
    assert [visual for _, visual, _ in shots] == ["女孩起床", "对镜说“第 3. 步”", "骑车 1.5 公里"]


@pytest.mark.parametrize(
    "text",
    [
        "卖点：1. 轻便 2. 防水 3. 续航长。帮我写个脚本",
        "拍摄要求：1. 镜头要稳 2. 画面要亮",
        "Requirements:\n1. A steady camera\n2. One close-up of the logo",
    ],
)
def test_another_list_is_no_shots(text):
    assert read(text) == ([], [])


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("Visual 1: A desk.\nVO 1: Look.\nVisual 2: A tray.\nVO 2: Done.", []),
        ("Shot 1: A desk.\nShot 2: A tray.\nVoiceover:\n1. Look.\n2. Done.", ["matched_lines"]),
        (
            'Scene 1: A desk.\nScene 2: A tray.\n\n## VO\nScene 1: "Look."\nScene 2: "Done."',
            ["matched_lines"],
        ),
        ("0-3s: A desk.\n3-8s: A tray.\n\nNarration:\n0-3s: Look.\n3-8s: Done.", ["matched_lines"]),
        ("0-3s: A desk.\n3-8s: A tray.\n\nNarration\n0-3s: Look.\n3-8s: Done.", ["matched_lines"]),
        ("0-3s: A desk.\n3-8s: A tray.\n\nVO (0-3s): Look.\nVO (4-8s): Done.", []),
        ("Visual (0-3s): A desk.\nVO (0-3s): Look.\nVisual (3-8s): A tray.\nVO (3-8s): Done.", []),
        ("Shot 1: A desk.\nShot 2: A tray.\n\nVoiceover:\nLook. Done.", ["shared_lines"]),
        ("Shot 1: A desk.\nShot 2: A tray.\n\nVO: Look. Done.", ["shared_lines"]),
        ("Shot 1: A desk.\nShot 2: A tray.\n\nFull VO: Look. Done.", ["shared_lines"]),
        (
            "0-3s: A desk.\nVO: Look.\n3-8s: A tray.\nVO: Done.\n\nFull VO: Look. Done.",
            ["not_taken_as_speech"],
        ),
        ("0:00 A desk.\nVO: Look.\n0:03 A tray.\nVO: Done.\n0:08 End", []),
    ],
)
def test_lines_find_their_shot_by_number_or_time(text, doubts):
    shots, found = read(text)
    assert ([shot[1:] for shot in shots], found) == ([("A desk.", "Look."), ("A tray.", "Done.")], doubts)


def test_one_sentence_below_the_last_shot_is_its_own():
    assert read("Shot 1: A desk.\nShot 2: A tray.\n\nVO: Done.") == (
        [(None, "A desk.", ""), (None, "A tray.", "Done.")],
        [],
    )


@pytest.mark.parametrize(
    ("text", "said", "doubts"),
    [
        (
            "Hook (0-3s): Is your back sore?\nCTA (3-8s): Grab one.",
            ["Is your back sore?", "Grab one."],
            ["taken_as_talk"],
        ),
        ("0-3秒：女孩推门\n你还在用旧杯子吗？\n3-8秒：产品特写", ["", ""], ["not_taken_as_speech"]),
        ("0-3秒\n（拿起鞋）\n别扔。\n3-8秒\n（刷两下）\n不用洗。", ["别扔。", "不用洗。"], ["taken_as_talk"]),
        ("0-3秒：她喊，完了！\n3-8秒：他说：别急。随后开门。", ["完了！", "别急。"], ["taken_as_speech"] * 2),
        ("0-3s: Peas fly.\n3-8s: A vacuum. Dad, laughing: I got it.", ["", "I got it."], ["taken_as_speech"]),
        ("0-3秒：开盖。\n3-8秒：妈妈一脸惊喜：真香啊！", ["", "真香啊！"], ["taken_as_speech"]),
        (
            "0-3秒\n画面：面包\n文案：五行\n（停顿）\n没有水\n3-8秒\n画面：整箱",
            ["五行 / 没有水", ""],
            ["taken_as_speech"],
        ),
        ("0-3秒：迷你风扇转动\n3-8秒：迷你音箱亮灯！", ["", ""], []),
        ("0-3s: Your product on marble.\n3-8s: Water hits your product.", ["", ""], []),
        ("0-3秒：我推开门\n3-8秒：我拿起杯子", ["", ""], []),
        ('0-3s: We see a sign, "You are here".\n3-8s: Boom! The lid flies off.', ["", ""], []),
    ],
)
def test_words_with_no_label_are_speech_only_if_they_address_the_viewer(text, said, doubts):
    shots, found = read(text)
    assert ([shot[2] for shot in shots], found) == (said, doubts)


def test_subtitles_in_two_languages_are_spoken_once():
    cues = "00:00,000 --> 00:03,000\n扛八级风\nIt takes a gale\n\n00:03,000 --> 00:06,000\n手掌大\nPalm-sized"
    assert read(cues) == ([(3, "", "扛八级风"), (3, "", "手掌大")], ["two_languages"])
    assert parse_script(cues).shots[1].fields[0].text == "Palm-sized"


@pytest.mark.parametrize(
    ("row", "speaker"),
    [("Dialogue: Mrs. Keane: Hello.", "Mrs. Keane"), ("Dialog / VO: Hello.", "VO"), ("V/O: Hello.", "V/O")],
)
def test_a_speaker_is_one_whole_name(row, speaker):
    (line,) = parse_script(f"[Shot 1]\nVisual: A door.\n{row}").shots[0].lines
    assert (line.speaker, line.text) == (speaker, "Hello.")


def test_a_labelled_row_is_no_header():
    assert table_in_text("**On-screen text:** *Visual dialogue*\n**Sound effect:** *soft rain*") == ()


@pytest.mark.parametrize(
    ("edit", "visual", "said"),
    [
        (ShotEdit(dialogue="Mia: Still hot."), 'Mia sips and says, "Still hot."', ["Still hot."]),
        (ShotEdit(visual='Mia says, "Lovely."'), 'Mia says, "Lovely."', ["Lovely."]),
        (ShotEdit(visual="Mia sips."), "Mia sips.", []),
    ],
)
def test_a_line_quoted_in_the_picture_is_edited_in_both_places(edit, visual, said):
    script = with_shot(parse_script('[Shot 1]\nVisual: Mia sips and says, "So warm."'), 1, edit)
    assert (script.shots[0].visual, [line.text for line in script.shots[0].lines]) == (visual, said)
    assert "So warm" not in render_script(script, "en")
