"""What a reading may have missed is named with its row. The sources are model-written and model-labelled."""

import pytest

from shotcaller.domain.scripts.audit import audited
from shotcaller.domain.scripts.model import Field, Line, Script, Shot
from shotcaller.domain.scripts.reading import Doubt, Variant
from shotcaller.domain.scripts.text import read_text

FIRST = Shot(seconds=3, visual="A kettle boils.")


def doubts(second, notes="", known=()):
    texts = [
        notes,
        FIRST.visual,
        *second.visual.split("\n"),
        *(p.text for p in (*second.lines, *second.fields)),
    ]
    (variant,) = audited([Variant(Script((FIRST, second), notes), doubts=known)], list(enumerate(texts, 1)))
    assert all(doubt.worded("zh") != doubt.worded("en") for doubt in variant.doubts)
    return [(doubt.name, doubt.row) for doubt in variant.doubts]


def tea(more="", **parts):
    return Shot(**{"seconds": 5, "visual": f"Tea pours.\n{more}".strip(), **parts})


@pytest.mark.parametrize(
    ("second", "notes", "found"),
    [
        (tea("(8-12s) She drinks."), "", ("maybe_shot", 4)),
        (tea("Shot 3: She drinks."), "", ("maybe_shot", 4)),
        (tea(fields=(Field("彩蛋", "猫跳上桌（3秒）"),)), "", ("maybe_shot", 4)),
        (tea("【彩蛋】（3秒）猫跳上桌"), "", ("maybe_shot", 4)),
        (tea(), "8-12s: The logo.", ("maybe_shot", 1)),
        (tea('Mia nods "this is the one for me"'), "", ("not_taken_as_speech", 4)),
        (tea("妈妈：真香"), "", ("not_taken_as_speech", 4)),
        (Shot(seconds=5, lines=(Line("", "Drink up."),)), "", ("no_picture", 4)),
        (tea(lines=(Line("", "Alarm buzzing"),)), "", ("taken_as_speech", 4)),
        (tea(), "Total: 15 seconds", ("other_total", 1)),
        (tea(seconds=None), "", ("no_seconds", 3)),
        (tea("Warm light and soft grain on everything. " * 3), "", ("long_last_shot", 3)),
        (tea("Steep for 3-5 seconds."), "An 8 second ad\nWant a 30 second video too?", None),
        (tea("(4-6s) Steam rises."), "", None),
        (tea('A sign reads "Open all day and night".'), "", None),
        (tea(lines=(Line("", "Keeps the rain out."),)), "", None),
    ],
)
def test_what_is_left_over_is_named_with_its_row(second, notes, found):
    assert doubts(second, notes) == ([found] if found else [])


def test_a_doubt_hides_only_its_own_repetition():
    known = (Doubt("taken_as_notes", 4, {"text": "4K"}),)
    assert doubts(tea("妈妈：真香"), known=known) == [("taken_as_notes", 4), ("not_taken_as_speech", 4)]
    known = (Doubt("not_taken_as_speech", 3, {"text": "真香"}),)
    assert doubts(tea("妈妈：真香"), known=known) == [("not_taken_as_speech", 3)]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("0-3s: A pan.\n3-8s: A cook. She says (calm): Never rush it.", (5, "A cook", ["Never rush it."])),
        ("0-3s: A car.\n3-8s: Dry lips. VO - Nothing worked.", (5, "Dry lips", ["Nothing worked."])),
        ("0-3秒\n画面：厨房\n3-8秒\n画面：豆浆\n文案（字幕）：你还在睡", (5, "豆浆", [])),
        ("时长|画面|文案\n3s|湖边|出发吧\n4s|帐篷|（字幕）防暴雨", (4, "帐篷", [])),
        ('时长|画面|声音\n3s|滑落|撞击声\n4s|捡起|旁白："还好。" + 轻快BGM', (4, "捡起", ["还好。"])),
        ("Time|Visual|Audio / VO\n3s|A bag|Pack more.\n4s|A clock|Alarm buzzing", (4, "A clock", [])),
        ("Time|Visual|VO\n3s|A bag|Pack more.\n4s|End card: The logo|Go.", (4, "The logo", ["Go."])),
        ("Time|Creator says|Creator does\n3s|Hi.|Waves\n4s|Bye.|Takes a sip", (4, "a sip", ["Bye."])),
        ("【镜头一】（3秒）排队。\n【镜头二】（5秒）蒸笼。\n【结尾】（2秒）店招特写。", (2, "店招", [])),
        ("开头3秒：小猫发抖。接着5秒：放进箱子。然后4秒：小猫睡着。", (4, "睡着", [])),
        ("- Wide, 4s: a stall glows\n- Close-up, 3s: noodles rise", (3, "noodles", [])),
        ("黄金前3秒\n画面：月饼\n4-10秒 介绍\n画面：礼盒", (7, "礼盒", [])),
        (
            "Hook (0-2s)\nWhat to film: A bag\nCTA (2-5s)\nWhat to film: You\nWhat to say: Go.",
            (3, "You", ["Go."]),
        ),
        ("画面一：果园（3秒）\n画面二：装箱（4秒）\n落版：二维码（2秒）", (2, "二维码", [])),
        ("Shot 1 (0-3s): A pan.\nShot 2 (3-8s): Eggs.\nFinal scene (8-10s): A plate.", (2, "A plate", [])),
        (
            "A diner. (0:00-0:08)\nA cup. (0:08-0:12)\nEND CARD: Beans. (0:12-0:15)\nAVO: Decaf.",
            (3, "Beans", ["Decaf."]),
        ),
        (
            '[Opening shot: a harbor]\nNarrator: "Early."\n[Cut to: a table]\nChild: "More!"',
            (None, "a table", ["More!"]),
        ),
        ("Shot 1 (3s)\nVisual → A pan.\nShot 2 (4s)\nVisual → Eggs.\nVO → Done.", (4, "Eggs.", ["Done."])),
        ("镜头1（3秒）\n画面｜猫\n镜头2（4秒）\n画面｜狗\n台词｜真香", (4, "狗", ["真香"])),
        ("【画面1】猫（3秒）\n【画面2】狗（4秒）\n【旁白2】真香", (4, "狗", ["真香"])),
        ("0-3秒 猫\n（3-8秒）【中景】狗跑来【旁白：真香】", (5, "狗跑来", ["真香"])),
        ("1、全景 3秒 雪山\n2、特写 2秒 雪花 ➡️ 口播：出发 ➡️ 字幕：新品", (2, "雪花", ["出发"])),
        ("1) Wide – a gym – 3 sec\n2) Close – a lid – 2 sec – VO: Lift.", (2, "a lid", ["Lift."])),
        ("时间：0-3秒 画面：猫\n时间：3-9秒 画面：狗 旁白：真香", (6, "狗", ["真香"])),
        ("Scene 1\nVideo: A pie. (:05)\nScene 2\nVideo: A plate. (:03)", (3, "A plate", [])),
        ("A pan heats (3 seconds). Eggs fry (4 seconds).", (4, "Eggs", [])),
        ("0-3s\n🎥 Keys.\n3-8s\n🎥 A tag.\n🎙️ Found them.", (5, "A tag", ["Found them."])),
        ("0-3s | 🎥 Keys\n3-8s | 🎥 A tag | 🗣 Found them.", (5, "A tag", ["Found them."])),
        ("Shot 1 – 4s – A truck.\nShot 2 – 3s – End card – The address.", (3, "End card – The", [])),
        ("1. Open (0-3s): A mug.\nVO: Rain.\n2. Close (3-8s): A jar.", (5, "A jar", [])),
        ("0-3s: 口红。\n3-8s: 喝咖啡。模特内心OS：不沾杯！", (5, "喝咖啡", ["不沾杯！"])),
        ("0-3s 画面：楼梯\n3-8s 画面：箱子滚下 同期声：砰砰砰", (5, "箱子", [])),
        ('0-3s: A bin.\n3-6s – Hook: Text "I was today years old" over a fridge', (3, "fridge", [])),
        ("0-3s\nImage: Feet\n3-6s\nImage: A mat\nCopy (on screen): Grips\nAlt VO: Hold.", (3, "A mat", [])),
        ("0-3s\nDo: Wave\n3-6s\nDo: Point\nOn screen: STOP\nSay: Look.", (3, "Point", ["Look."])),
        ('Time|Visual|VO\n3s|Mud|No.\n4s|A dog|*(gasp)* "Again?"', (4, "A dog", ["(gasp) Again?"])),
        ("0-3s: A dog.\n3-8s: A treat. Tagline (VO): Be there.", (5, "A treat", ["Be there."])),
        ("Shot 1 (2s): A box.\nShot 2 (2-4s): A lid.\nShot 3 (4-6s): A lens.", (2, "A lens", [])),
        ("Shot 1 (3s): A label.\nShot 2 (4-5s): A lens.", (5, "A lens", [])),
        ("时长|画面|解说词\n3s|果园|洛川\n4s|装箱|果农同期：现摘！", (4, "装箱", ["现摘！"])),
        ("0-3s: Ants.\n3-6s: A woman recoils. WOMAN: Nope.", (3, "recoils", ["Nope."])),
        ('0-3s: A car.\n3-6s: A map.\nDialogue:\nAna – "Left."', (3, "A map", ["Left."])),
        ("0-3s: A can.\n3-6s: A wall.\nAudio: (Music) Ends. (VO) Paint it.", (3, "A wall", ["Paint it."])),
        ("时长|画面|文案（配音）|文案（字幕）\n3s|车|好乱|脏\n4s|缝隙|干净|强力", (4, "缝隙", ["干净"])),
        ("1. Seconds 0 to 4: a box.\n2. Seconds 4 to 9: me at the bench.", (5, "the bench", [])),
        (
            'Opening shot (4s): a door. Final shot (6s): a hall. Mum yells off screen, "No!"',
            (6, "hall", ["No!"]),
        ),
        ("镜头1 (3s)\n画面：灶台\n镜头2 (4s)\n画面：擦窗\n对白：无，配轻快音乐。", (4, "擦窗", [])),
        ("Shot 1 (3s)\nA pool.\nShot 2 (4s)\nA lane.\nSays: Jump in.", (4, "A lane", ["Jump in."])),
        (
            "INT. DESK (3s)\n\nA mug.\n\nEXT. PARK (5s)\n\nA bench.\n\nNARRATOR (V.O.)\nCalm at last.",
            (5, "A bench", ["Calm at last."]),
        ),
        ("时长|画面|旁白|字幕\n3s|车|好乱|脏\n4s|缝隙|同字幕|真干净", (4, "缝隙", ["真干净"])),
        (
            "Time|Visual|VO\n3s|A lot|It's back!\n4s|A key|Zero down. MUSIC UNDER",
            (4, "A key", ["Zero down."]),
        ),
    ],
)
def test_speech_captions_and_a_closing_shot_are_told_apart_with_no_warning(text, last):
    (variant,) = read_text(text)
    shot, (seconds, picture, said) = variant.script.shots[-1], last
    assert (shot.seconds, [line.text for line in shot.lines], variant.doubts) == (seconds, said, ())
    assert picture in shot.visual


def test_a_title_with_the_whole_length_is_no_shot():
    (variant,) = read_text(
        "**Ad: FreshBox (15 seconds)**\nOpening (5s):\nA fridge.\nEnding (7s):\nA box.\nVO: Done."
    )
    assert [shot.seconds for shot in variant.script.shots] == [5, 7]
    assert [(doubt.name, doubt.row) for doubt in variant.doubts] == [("other_total", 1)]
