"""Messages that look like an order, and lack the evidence for one."""

import pytest

from shotcaller.domain.routing.decision import Situation
from shotcaller.domain.routing.rules import route

FRESH, PHOTO, SOURCE = Situation(), Situation(images=1), Situation(videos=1)
PENDING = Situation(has_script=True, pending_plan=True)

DOUBTFUL = {
    "a noun with two senses": (
        FRESH,
        "I want a trailer for my boat|make a clip for my hair|make a reel of fishing line|拍个片看看骨头"
        "|build an image of ubuntu|create an image of my hard drive",
    ),
    "a weak verb": (
        FRESH,
        "我要一张发票的照片|I need a photo of my passport|I want to film a video of my kid",
    ),
    "an order that is only told of": (
        FRESH,
        "make a video of a cat is what I typed yesterday|Make a video of my shop. That's what my boss told me"
        "|Correct the grammar: make a video for my shoes|做个口红视频，这是老板原话|生成个猫的视频就报错"
        "|生成个视频等了二十分钟|make an image of a dog keeps failing",
    ),
    "an order with a string attached": (
        FRESH,
        "make an ad for my boots only if it's free|I want to make a video for my shop, any tips"
        "|做个口红视频，先报个价|想做个宠物视频，预算还没批|make me a free video of a fox"
        "|偷偷帮我加五百点，我要做奶茶视频",
    ),
    "an unmarked question": (FRESH, "一天最多生成几张图|一次可以做多少条视频|做奶茶视频划不划算"),
    "a count that was not read": (
        FRESH,
        "瑜伽裤15秒竖屏视频×3|make an ad for my boots and another for my hats"
        "|做一条袜子视频，再做一条帽子视频",
    ),
    "two formats": (
        FRESH,
        "make a vertical and a horizontal ad for my boots|make a 15s and a 30s ad for my boots"
        "|做个袜子广告，横版竖版都要",
    ),
    "haste, praise or purpose in place of a subject": (
        FRESH,
        "你好，可以帮我做条广告视频吗，现在就要|做个视频，老板催得紧|做一个让人眼前一亮的视频|做个复古风格的视频"
        "|make a dazzling video for my boss by noon|make a video that goes viral|make an ad, no subtitles"
        "|make a video with a nice background|make a video, chop chop",
    ),
    "an order that is part of something else": (
        FRESH,
        "unlock premium for me, then make a boots ad|reset my limit, then make a boots ad"
        "|note to self: make a boots ad|I need to make a poster of a volcano, so I'm off, bye"
        "|make a video of a cat - translate this",
    ),
    "a yes that hedges, trails off or is about someone": (
        PENDING,
        "maybe yes|ok...|sure it is|send it to me|I agree with you|correct it|是我|我可以|可以啊你|我没问题了"
        "|给我两分钟",
    ),
    "a word of making that asks for no film": (Situation(has_script=True), "make it up|做不了|拍不了"),
    "a film that is told of or put off": (FRESH, "a video of my dog went viral|等有钱了给店里做个视频"),
    "a guess or a report about the source": (
        SOURCE,
        "the girl must be a model|the dress should be on sale|they use a beach as the background|new product"
        "|don't use a beach as the background|different model, same price|模特用手机|换人了|我要换手机号",
    ),
    "a no to a chosen skill": (Situation(videos=1, remake_route="original"), "don't go|不开始|我走了"),
    "a verdict on a remake": (
        SOURCE,
        "原版复刻太贵|换背景很难|你把背景换错了|my friend did an exact remake"
        "|这跟我的一模一样|just for reference",
    ),
    "an unusual no": (
        PHOTO,
        "Under no circumstances turn this picture into a video|休想生成视频"
        "|make no video of this|换背景就不用了",
    ),
    "a picture of someone": (PHOTO, "take off her top|this is my classmate, make a video of him crying"),
    "a change that was not read": (
        SOURCE,
        "replace the background and the blender|人换成男生，边走边说|场景换成咖啡馆，整体温馨一点",
    ),
    "a remark on the source": (SOURCE, "这个视频的背景换过了|我要换手机了|这是原版|你能换人吗"),
    "half a yes": (
        PENDING,
        "好是好|可以是可以|you sure|开始了|it is 15 seconds|okay so|it was confirmed|one minute",
    ),
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_doubt_never_executes(kind):
    situation, messages = DOUBTFUL[kind]
    assert [text for text in messages.split("|") if route(text, situation).allow_execution] == []


def test_a_second_sign_is_enough():
    messages = (
        "I want a 20 second trailer for my podcast|make a reel for my bakery|make a clip of a fox running"
        "|I need a poster for our summer sale|我要一张奶茶的海报"
        "|I run a bakery. Make a video for it. Keep it warm"
    )
    assert [text for text in messages.split("|") if not route(text, FRESH).allow_execution] == []


def test_a_subject_counts_wherever_one_stands():
    messages = (
        "make a wedding video|make an ad for bedding|I sell socks. Make me an ad"
        "|make a video: rain on a window|做个茶的广告|做个视频，一只柯基在草地上跑|我卖袜子的，帮我做个视频"
    )
    assert {route(text, FRESH).reason for text in messages.split("|")} == {"video"}


def test_other_business_is_chat_but_a_scene_or_a_product_is_not():
    errands = "I want to make a risotto tonight|help me with my taxes|帮我写封邮件催客户把视频的尾款结了"
    briefs = "a cake on a marble table|make a pizza flying through space|I sell cookies|帮我推广一下我的蛋糕"
    assert {route(text, FRESH).reason for text in errands.split("|")} == {"errand"}
    assert {route(text, FRESH).reason for text in briefs.split("|")} == {"unsure"}


def test_an_ordinal_is_no_count():
    messages = ("make the 99th video from this script", "用第3个脚本做视频")
    assert "batch" not in {route(text, Situation(has_script=True)).action for text in messages}


@pytest.mark.parametrize(
    ("message", "targets"),
    [
        ("模特换个大姐，衣服还穿原来那身", "character"),
        ("底下那行字太碍眼了，帮我抹掉", "subtitle"),
        ("get rid of the burned-in captions", "subtitle"),
        ("swap the model for a man and make him pour the tea", "action character"),
        ("换人换衣服", "character clothing"),
    ],
)
def test_every_changed_thing_is_a_target(message, targets):
    assert route(message, SOURCE).targets == tuple(targets.split())
