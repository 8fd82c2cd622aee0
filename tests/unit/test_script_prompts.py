"""Prompts as people write them for video models: in one paragraph, or as JSON or YAML."""

import json
import subprocess
import sys

import pytest

from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.text import parse_script, read_text
from shotcaller.domain.turns.pasted import split_message
from shotcaller.services.scripts.files import read_file

FOX = Script(
    (
        Shot("", 3, "A fox shivers.", (), (Field("sfx", "wind"),)),
        Shot("", 4, "A scarf floats down.", (Line("Fox", "Much better."),)),
    ),
    "style: felt\nnegative_prompt: humans",
)
AS_JSON = json.dumps(
    {
        "style": "felt",
        "shots": [
            {"id": 1, "time": "0-3s", "description": "A fox shivers.", "audio": {"sfx": "wind"}},
            {
                "id": 2,
                "time": "3-7s",
                "description": "A scarf floats down.",
                "dialogue": [{"speaker": "Fox", "line": "Much better."}],
            },
        ],
        "negative_prompt": "humans",
    },
    indent=1,
)
KEYED = """{'style': 'felt', 'shot_1': {'prompt': 'A fox shivers.', 'duration_ms': 3000, 'sfx': 'wind',},
'shot_2': {'prompt': 'A scarf floats down.', 'duration': 4, 'dialogue': {'Fox': 'Much better.'}},
'negative_prompt': 'humans'}"""
AS_YAML = """style: felt
scenes:
- scene: 1
  time: 0:00-0:03
  visual: "A fox shivers."
  sfx: wind
- scene: 2
  time: 0:03-0:07
  visual: >
    A scarf
    floats down.
  dialogue:
    - speaker: Fox
      line: 'Much better.'
negative_prompt: humans"""


@pytest.mark.parametrize(
    "text", [AS_JSON, f"```json\n{AS_JSON}\n```", KEYED, AS_YAML], ids=["json", "fenced", "keyed", "yaml"]
)
def test_a_shot_list_is_read_from_data_in_a_file_or_a_message(text):
    (variant,) = read_file(SheetFiles(), "fox.txt", text.encode()).variants
    assert (variant.script, variant.doubts) == (FOX, ())
    request, (pasted,) = split_message(f"Can you make this into a video?\n{text}")
    assert (request, pasted.script) == ("Can you make this into a video?", FOX)


def test_a_doubt_about_data_names_the_row_of_its_shot():
    (variant,) = read_text(AS_JSON.replace("3-7s", "7-3s"))
    (doubt,) = variant.doubts
    assert doubt.name == "unreadable_time"
    assert "A scarf" in AS_JSON.split("\n")[doubt.row - 1]


def test_several_scripts_in_data_keep_their_own_notes():
    scripts = [{"title": name, "shots": [{"visual": f"A {name} runs."}]} for name in ("cat", "dog")]
    read = [variant.script for variant in read_text(json.dumps(scripts))]
    assert read == [Script((Shot(visual=f"A {name} runs."),), f"title: {name}") for name in ("cat", "dog")]


def test_data_that_nests_without_end_has_no_shots():
    assert parse_script('{"shots":' * 3000 + "1" + "}" * 3000).shots == ()
    stairs = "".join(f"{' ' * depth}- id: 1\n{' ' * depth}  more:\n" for depth in range(0, 200, 4))
    assert parse_script(stairs).shots == ()


@pytest.mark.parametrize(
    "text",
    [
        "Warm. In the first 3 seconds, a cat wakes. From 3 to 8 seconds it runs. In the last 2s, it eats.",
        "Warm. For the first three seconds a cat wakes. Over the next five seconds it runs. 8-10s: it eats.",
        "暖色。0到3秒猫醒来，3到8秒猫奔跑，8到10秒猫吃饭。",
        "暖色。\n开头3秒：猫醒来\n中间5秒：猫奔跑\n结尾2秒：猫吃饭",
        "Warm.\n[0s] A cat wakes.\n[3s] It runs.\n[8s-10s] It eats.",
        "Warm.\n0.00–3.00 — A cat wakes.\n3.00–8.00 — It runs.\n8.00–10.00 — It eats.",
        "Warm.\n:00-:03 A cat wakes.\n:03-:08 It runs.\n:08-:10 It eats.",
    ],
)
def test_times_that_run_on_from_the_start_open_shots(text):
    script = parse_script(text)
    assert [shot.seconds for shot in script.shots] == [3, 5, 2]
    assert script.notes in ("Warm.", "暖色。")


@pytest.mark.parametrize(
    "message",
    [
        "做个15秒视频，前3秒放钩子，中间10秒讲卖点，最后2秒放价格",
        "做一个视频，1-2秒一个镜头，3-5秒出logo",
        "Make an ad. In the first 3 seconds show the logo. In the last 2 seconds show the price.",
        "Make shot 1 3s and shot 2 5s please",
    ],
)
def test_a_request_that_names_times_is_no_script(message):
    assert split_message(message) == (message, ())


def test_the_look_in_a_prompts_opening_request_stays_in_its_notes():
    request, (variant,) = split_message("做一个6秒的视频，家居风。0-3秒：猫醒来；3-6秒：猫奔跑。")
    assert request == variant.script.notes == "做一个6秒的视频，家居风。"


@pytest.mark.parametrize(
    ("ending", "note", "warned"),
    [
        (" No subtitles, no watermark.", "No subtitles, no watermark.", True),
        ("\nCamera: handheld\nResolution: 1080p", "Camera: handheld\nResolution: 1080p", True),
        ("\nMusic: piano throughout", "Music: piano throughout", False),
        ("\nAvoid: warped paws", "Avoid: warped paws", False),
        (" Soft lighting, pastel palette.", "Soft lighting, pastel palette.", True),
        ("\nKeep the colors pale.", "Keep the colors pale.", True),
        ("\n#cats #pets", "#cats #pets", False),
        ("\n\nBGM推荐：电子乐", "BGM推荐：电子乐", False),
        ("\nCaption: Buy now", "", False),
        (" The door closes.", "", False),
    ],
)
def test_what_follows_the_last_shot_is_a_note_if_it_is_about_the_film(ending, note, warned):
    (variant,) = read_text(f"0-3s: A cat wakes.\n3-6s: It runs.{ending}")
    assert variant.script.notes == note
    assert [doubt.name for doubt in variant.doubts] == ["taken_as_notes"] * warned


def test_a_second_picture_column_and_a_voices_name_stay_fields():
    table = "Secs,Image Prompt,Video Prompt,Narration,Voice\n5,Camp,Stars,Look up.,Al\n4,Pot,Steam,Sit.,Al"
    (variant,) = read_file(SheetFiles(), "camp.csv", table.encode()).variants
    assert [[line.text for line in shot.lines] for shot in variant.script.shots] == [["Look up."], ["Sit."]]
    assert parse_script(render_script(variant.script, "en")) == variant.script


def test_canonical_text_is_read_without_compiling_the_patterns_that_look_for_times():
    program = """
import re
compiled, compile = [], re.compile
re.compile = lambda source, flags=0: compiled.append(source) or compile(source, flags)
from shotcaller.domain.scripts.stamps import SPAN
from shotcaller.domain.scripts.text import parse_script
script = parse_script("[Shot 1] Open (4s)\\nVisual: A cat.\\n\\n[Shot 2] (3s)\\nVisual: A dog.")
print(script.seconds, sum(SPAN in source for source in compiled if isinstance(source, str)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["7.0", "0"]
