import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shotcaller import packs
from shotcaller.domain.draft.brief import read_brief
from shotcaller.domain.draft.still import draft_image_prompt
from shotcaller.domain.draft.storyboard import draft_script
from shotcaller.domain.params import ProductContext
from shotcaller.domain.prompt_flags import strip_flags
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.fit import overruns
from shotcaller.domain.scripts.text import parse_script

NO_PRODUCT = ProductContext()


def draft(message, seconds=15, language="en", images=0, product=NO_PRODUCT):
    return draft_script(read_brief(message, product), seconds=seconds, language=language, images=images)


def spoken(script):
    return [line.text for shot in script.shots for line in shot.lines]


@pytest.mark.parametrize(
    ("message", "subject", "is_ad"),
    [
        ("给这款露营灯做一条12秒的竖屏带货视频", "露营灯", True),
        ("make a 15 second ad for this flask", "flask", True),
        ("保温杯 15秒 竖屏 带货视频", "保温杯", True),
        ("幫我製作一支保溫瓶的直式廣告影片", "保溫瓶", True),
        ("3秒速热的水壶做15秒视频", "水壶", True),
        ("I sell soy candles. Make me a 10 second promo.", "soy candles", True),
        ("make an ad for my 4K camera in 1080p --dur 30", "4K camera", True),
        ("make a TikTok for my bakery", "bakery", True),
        ("write a script and make the video for my coffee shop", "coffee shop", True),
        ("做个视频\n保温杯", "保温杯", True),
        ("老板催得急，赶紧给新款连衣裙出一条视频", "连衣裙", True),
        ("我们咖啡店下周开业，做个宣传片", "咖啡店", True),
        ("我家是卖螺蛳粉的，想要一条视频", "螺蛳粉", True),
        ("想請你幫忙做一支牛軋糖的短片", "牛軋糖", True),
        ("给筋膜枪做个10-15秒的视频", "筋膜枪", True),
        ("做一条保温杯的口播", "保温杯", True),
        ("用电商口播给保温杯做个视频", "保温杯", True),
        ("做个耳机ASMR视频", "耳机", True),
        ("make a short drama for my flask", "flask", True),
        ("make a flask tutorial video", "flask", True),
        ("牙刷的开箱视频来一个", "牙刷", True),
        ("hey can u make a vid that is 15 seconds long for our mattress", "mattress", True),
        ("画两张保温杯的海报", "保温杯", True),
        ("做一条90秒的保温杯长视频", "保温杯", True),
        ("做个宝宝成长视频", "宝宝成长", False),
        ("做个薯片广告", "薯片", True),
        ("生成六张北欧风沙发的场景图", "北欧风沙发", True),
        ("做一条突出防水的手表视频", "手表", True),
        ("儿童防晒帽，做个夏天海边的种草视频", "儿童防晒帽", True),
        ("我们是做全屋定制的，整个半分钟的视频", "全屋定制", True),
        ("这六张民宿照片串成一条视频", "民宿", True),
        ("再给台灯做一条", "台灯", True),
        ("make an ad for my flask in the style of this video", "flask", True),
        ("make an ad for my stickers", "stickers", True),
        ("do one for my lamp", "lamp", True),
        ("turn these two sneaker photos into a spinning video", "sneaker", True),
        ("a thumbnail for my video about sourdough bread", "sourdough bread", True),
        ("write an ad where a dancer wears our 2-in-1 shorts", "2-in-1 shorts", True),
        ("Our store sells refurbished phones. Make an ad", "refurbished phones", True),
        ("we just launched a standing desk, need a product video", "standing desk", True),
        ("a promo for our Black Friday sale on winter boots", "winter boots", True),
        ("帮忙做一个双十一预热视频，卖电热毯", "电热毯", True),
        ("an ad of a man drinking coffee", "a man drinking coffee", False),
        ("make a video\na cat surfing at sunset", "a cat surfing at sunset", False),
        ("make a video of a man drinking coffee", "a man drinking coffee", False),
        ("生成一段猫咪在夕阳下冲浪的视频", "猫咪在夕阳下冲浪", False),
    ],
)
def test_the_subject_is_cut_from_the_users_words(message, subject, is_ad):
    brief = read_brief(message, NO_PRODUCT)
    assert (brief.subject, brief.is_ad) == (subject, is_ad)


@pytest.mark.parametrize(
    "message",
    [
        "make a video",
        "做个视频",
        "Hi, can you make a fun 10s vertical ad for my product? No subtitles",
        "用这张图做个抖音视频",
        "",
    ],
)
def test_a_request_that_names_nothing_has_no_subject_and_still_drafts(message):
    assert read_brief(message, NO_PRODUCT).subject == ""
    script = draft(message, images=1)
    assert all("the product in the picture" in shot.visual for shot in script.shots)
    assert not any("in the picture" in line for line in spoken(script))


@pytest.mark.parametrize(
    "message",
    [
        "画两张海报",
        "用第三张做视频",
        "按刚才那个提示词再来4张",
        "這張照片裡的沙發改成深藍色",
        "确认，但是时长改成10秒",
        "先把这条的脚本扒出来",
        "make a video from the second script",
        "turn these 5 photos into one promo video",
        "yep go ahead, just make it square",
        "The ad you made drags in the middle. Cut shot three.",
        "shorter and less salesy",
    ],
)
def test_words_about_the_work_in_hand_name_no_subject(message):
    assert read_brief(message, NO_PRODUCT).subject == ""


@pytest.mark.parametrize(
    ("name", "is_said"),
    [
        ("walnut cutting board", True),
        ("加绒打底裤", True),
        ("thing you made", False),
        ("red scooter outside a small gelato shop", False),
        ("帮忙弄的那个", False),
    ],
)
def test_a_doubtful_subject_is_shown_and_never_spoken(name, is_said):
    script = draft("make an ad", product=ProductContext(name))
    assert all(name in shot.visual for shot in script.shots)
    assert len(spoken(script)) == len(script.shots)
    assert any(name in line for line in spoken(script)) == is_said


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("seconds", [45, 60, 90, 120])
def test_a_long_ad_never_shows_the_same_action_twice(seconds, language):
    script = draft("an ad for my flask", seconds, language)
    actions = [re.split("[:，]", shot.visual, maxsplit=1)[1] for shot in script.shots]
    assert len({re.split("[.。]", action)[0] for action in actions}) == len(actions)
    assert len(spoken(script)) > len(actions) * 0.7


@pytest.mark.parametrize("name", ["wedding venue", "dental practice", "yoga classes", "月子中心", "瑜伽课"])
def test_a_place_or_a_class_is_not_filmed_as_goods(name):
    assert read_brief("make an ad", ProductContext(name)).kind in ("venue", "trade")


def test_an_offer_is_told_and_not_demonstrated():
    assert "hears of the offer (half price)" in draft("an ad for my flask, half price", 12).shots[2].visual


def test_points_setting_audience_and_tone_are_told_apart():
    message = "给无线耳机做个广告，卖点：主动降噪、续航30小时，面向上班族，场景在地铁里，风格要高级，不要字幕"
    brief = read_brief(message, NO_PRODUCT)
    assert brief.points == ("主动降噪", "续航30小时")
    assert (brief.setting, brief.audience, brief.tone) == ("地铁里", "上班族", "高级")
    script = draft(message, 24, "zh")
    assert {"主动降噪。", "续航30小时。"} <= set(spoken(script))
    assert any("在地铁里" in shot.visual for shot in script.shots)
    assert message in script.notes


@pytest.mark.parametrize(
    ("message", "points"),
    [
        ('给这款露营灯做一条带货视频，英文口号 "Light the wild"', ()),
        ("给婴儿车做个视频，二十秒左右就行，预算不多，我姐推荐的", ()),
        ("双11要用，羽绒服促销视频，原价599现价299", ("原价599现价299",)),
        ("水杯广告，食品级材质，防漏，国风", ("食品级材质", "防漏")),
        ("洗衣液广告，卖点是去污强，留香久，下午开会要用", ("去污强", "留香久")),
        ("an ad for my boots, 30% off", ("30% off",)),
        ("给我的毛巾做个广告，9.9元三条", ("9.9元三条",)),
        ("做一条有5个镜头的香水广告", ()),
        ("make an ad comparing our mop with an ordinary one", ()),
        ("an ad for my backpack, waterproof, last one was too dark, female voice", ("waterproof",)),
        ("an ad for a flask. Selling points: slim, one-hand lid. Sorry, new here", ("slim", "one-hand lid")),
    ],
)
def test_only_what_is_labelled_or_reads_as_a_claim_is_a_selling_point(message, points):
    assert read_brief(message, NO_PRODUCT).points == points


def test_an_aside_is_no_moment_of_a_scene():
    assert read_brief("做一段海浪拍打礁石的视频，大概8秒，明天要交", NO_PRODUCT).points == ()


def test_the_hook_stays_beside_a_selling_point():
    script = draft("an ad for my flask, leakproof", 12)
    assert [shot.title for shot in script.shots] == ["Hook", "Reveal", "Selling point", "Call to action"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("Lumo 露营灯", "演示 Lumo 露营灯的"), ("Lumo", "演示 Lumo 的"), ("Lumo露营灯", "演示Lumo露营灯的")],
)
def test_a_latin_name_is_spaced_on_both_sides_or_on_neither(name, words):
    assert words in draft(f"给这款 {name} 做个广告，防水", 12, "zh").shots[2].visual


@pytest.mark.parametrize(
    ("message", "noted"),
    [
        ("给这款露营灯做一条12秒的竖屏带货视频", "给这款露营灯做一条带货视频"),
        ("做一条洗面奶的视频，不要横屏，要竖屏，时长控制在15秒以内", "做一条洗面奶的视频"),
        ("3秒速热的水壶做10-15秒视频，发抖音", "3秒速热的水壶做视频，发抖音"),
        ("奶茶新品视频 竖屏 10s 1080p", "奶茶新品视频"),
        ("Make a 15 second vertical ad for my 4K camera", "Make an ad for my 4K camera"),
        ("make an 8 second video of a fox in 16:9. Keep it to 8 seconds.", "make a video of a fox."),
        ("make a fun, 15s, vertical ad for my leash", "make a fun ad for my leash"),
        ('lamp ad, about 20 seconds long, slogan "30 seconds"', 'lamp ad, slogan "30 seconds"'),
    ],
)
def test_the_notes_leave_length_shape_and_resolution_to_the_order(message, noted):
    assert draft(message).notes.splitlines()[0] == f"Request: {noted}"


def test_the_product_context_fills_in_what_the_message_leaves_out():
    product = ProductContext("Aurora No. 5", "beauty", ("unscented",), "students", "premium")
    brief = read_brief("make a video", product)
    assert (brief.subject, brief.kind, brief.points) == ("Aurora No. 5", "beauty", ("unscented",))
    assert (brief.audience, brief.tone) == ("students", "premium")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("coffee", "drink"),
        ("coffee cup", "drinkware"),
        ("cat food", "pets"),
        ("phone case", "general"),
        ("car wash", "venue"),
        ("tuning service", "trade"),
        ("open mic night", "event"),
    ],
)
def test_the_last_word_of_a_name_gives_its_kind(name, kind):
    assert read_brief(f"make an ad for my {name}", NO_PRODUCT).kind == kind


def test_an_ad_runs_from_hook_to_call_and_claims_only_what_the_user_did():
    script = draft("make an ad for my flask that keeps tea hot", 20)
    assert [shot.title for shot in script.shots] == [
        "Hook",
        "Reveal",
        "Selling point",
        "In use",
        "Call to action",
    ]
    assert "Keeps tea hot." in spoken(script)


@pytest.mark.parametrize(
    "message",
    ["a cat surfing at sunset", "a silent ad for my flask", "make an ad for my flask, no voiceover"],
)
def test_scenes_and_silent_films_have_no_lines(message):
    assert spoken(draft(message)) == []


def test_a_scene_keeps_its_place_its_hour_and_its_order():
    script = draft("make a video of a fox in the snow at night, then an owl lands")
    assert all("a fox in the snow at night" in shot.visual for shot in script.shots)
    assert all("night light" in shot.visual for shot in script.shots)
    assert ["an owl lands" in shot.visual for shot in script.shots] == [False, False, False, True]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", [*packs.table("vocabulary/products")["terms"], None])
def test_the_longest_film_repeats_no_shot_and_no_line(kind, language):
    category = {
        "drinkware": "flask",
        "venue": "shop",
        "pets": "cat food",
        "baby": "pram",
        "trade": "firm",
    }.get(kind, kind)
    product = ProductContext("Aurora", category) if kind else NO_PRODUCT
    script = draft("a cat surfing", 300, language, product=product)
    assert len({shot.visual for shot in script.shots}) == len(script.shots)
    assert len(set(spoken(script))) == len(spoken(script))


@pytest.mark.parametrize("message", ["an ad for my flask, light, tough", "a cat surfing, then it falls"])
def test_every_length_is_filled_exactly(message):
    brief = read_brief(message, NO_PRODUCT)
    for seconds in (*range(1, 41), *range(41, 300, 17), 300):
        script = draft_script(brief, seconds=seconds, language="en", images=0)
        assert script.seconds == seconds
        assert all(min(3, seconds) <= shot.seconds <= 5 for shot in script.shots)


PIECES = [
    "make an ad for ",
    "做个广告，卖点：",
    "\n",
    "\u2028",
    ": ",
    "：",
    ", ",
    "[Shot 1]",
    "【镜头2】",
    "(3s)",
    "{x}",
    "*",
    '"',
]
PIECES += ["Dialogue", "none", "flask", "猫", "--dur 9", "-", " ", "slogan ", "§", "long words " * 5]
WORDS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=40)


@settings(max_examples=40)
@given(WORDS, WORDS, st.integers(1, 40), st.sampled_from(["en", "zh"]))
@example("make an ad for a flask", "none", 20, "en")
@example("make an ad for a flask", "* x\n[Shot 1]: y *", 20, "zh")
def test_any_words_give_a_speakable_script_that_survives_its_text_form(message, point, seconds, language):
    script = draft(
        message, seconds, language, product=ProductContext(selling_points=(point,) if point else ())
    )
    text = render_script(script, language)
    assert parse_script(text) == script
    assert overruns(script) == ()
    assert strip_flags(text)[1] == ()


def test_an_image_prompt_has_the_subject_its_setting_and_the_request():
    message = "make a poster for my flask on a marble table"
    prompt = draft_image_prompt(read_brief(message, NO_PRODUCT), language="en", images=1)
    assert prompt.startswith("Advertising photograph of the flask on a marble table.")
    assert all(part in prompt for part in (message, "Poster layout", "supplied pictures"))


def test_a_picture_on_white_has_no_stage():
    prompt = draft_image_prompt(read_brief("做张帆布包的白底主图", NO_PRODUCT), language="zh", images=0)
    assert prompt.startswith("帆布包的白底商品图")


def test_an_image_of_a_scene_is_no_advertisement():
    prompt = draft_image_prompt(read_brief("画一只戴帽子的猫", NO_PRODUCT), language="zh", images=0)
    assert prompt.startswith("一只戴帽子的猫。")
    assert "广告" not in prompt
