import re
from dataclasses import replace
from functools import cache
from itertools import cycle, pairwise, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller import packs
from shotcaller.domain.draft.brief import read_brief
from shotcaller.domain.draft.still import draft_image_prompt
from shotcaller.domain.draft.storyboard import draft_script
from shotcaller.domain.params import ProductContext
from shotcaller.domain.prompt_flags import strip_flags
from shotcaller.domain.prompts.entries import Category, Skill, Words
from shotcaller.domain.prompts.shipped import shipped
from shotcaller.domain.routing.lexicon import fold, has
from shotcaller.domain.scripts.canonical import render_script
from shotcaller.domain.scripts.fit import overruns
from shotcaller.domain.scripts.text import parse_script

SKILLS = {skill.id: skill for skill in shipped().skills}
CATEGORIES = {category.id: category for category in shipped().categories}
AD = {
    "en": "an ad for my flask. Selling points: leakproof, one-hand lid",
    "zh": "给保温杯做个广告，卖点：防漏、单手开盖",
}
SCENE = {"en": "a fox running in the snow, then an owl lands", "zh": "做个视频，狐狸在雪地里奔跑，然后停下"}
OWN = Skill(
    id="ours",
    name=Words("Seaside"),
    description=Words("Always by the sea."),
    group=Words("Ours"),
    prompt_template=Words("secret recipe"),
    system_fragment=Words("secret rule"),
)
both_languages = pytest.mark.parametrize("language", ["en", "zh"])


@cache
def brief_of(message):
    return read_brief(message, ProductContext())


def choices(message, skills, category):
    skills = tuple(SKILLS.get(skill, skill) for skill in skills)
    return {
        "brief": brief_of(message),
        "images": 0,
        "skills": skills,
        "category": CATEGORIES.get(category, category),
    }


def draft(*skills, seconds=20, language="en", message=None, category=None):
    chosen = choices(message or AD[language], skills, category)
    return draft_script(**chosen, seconds=seconds, language=language)


def picture(*skills, language="en", category=None):
    return draft_image_prompt(**choices(AD[language], skills, category), language=language)


def lines(script):
    return [line for shot in script.shots for line in shot.lines]


def framings(script):
    return [re.split("[:，]", shot.visual)[0] for shot in script.shots]


def runs(text, language):
    units, length = (
        re.findall(r"\w" if language == "zh" else r"\w+", text.lower()),
        {"en": 6, "zh": 9}[language],
    )
    return {" ".join(units[at : at + length]) for at in range(len(units) - length + 1)}


def assert_sound(script, seconds, language):
    text = render_script(script, language)
    assert script.seconds == seconds
    assert min(shot.seconds for shot in script.shots) >= 1
    assert overruns(script) == ()
    assert parse_script(text) == script
    assert strip_flags(text)[1] == ()


@both_languages
def test_every_skill_changes_the_shots_and_the_picture_in_its_own_way(language):
    each = [(), *((name,) for name in SKILLS)]
    assert len({draft(*skills, language=language).shots for skills in each}) == 43
    assert len({picture(*skills, language=language) for skills in each}) == 43


@both_languages
def test_every_shot_of_every_recipe_is_sound_and_quotes_no_paid_text(language):
    entries = (*SKILLS.values(), *CATEGORIES.values())
    fields = ("prompt_template", "system_fragment", "user_fragment")
    paid = runs(" ".join(getattr(e, f, Words()).of(language) for e in entries for f in fields), language)
    each = [*zip(SKILLS, cycle(CATEGORIES), repeat(AD))]
    each += [("ecom-voiceover", None, SCENE), ("multi-role-drama", None, SCENE)]
    for skill, category, messages in each:
        script = draft(skill, seconds=45, language=language, message=messages[language], category=category)
        assert_sound(script, 45, language)
        text = render_script(script, language) + picture(skill, language=language, category=category)
        assert not set(text) & set("{}|>"), skill
        assert not runs(text, language) & paid, skill


@both_languages
def test_no_recipe_makes_a_claim_of_its_own(language):
    message = {"en": "an ad for my Aurora", "zh": "给Aurora做个广告"}[language]
    scripts = [draft(name, seconds=45, language=language, message=message) for name in SKILLS]
    scripts += [draft(seconds=45, language=language, message=message, category=name) for name in CATEGORIES]
    said = {line.text for script in scripts for line in lines(script)}
    assert len(said) > 100
    assert [text for text in said if has("claim", fold(text))] == []


@pytest.mark.parametrize(
    ("language", "speaker", "framing", "points"),
    [
        ("en", "Presenter", "Medium shot", {"Leakproof.", "One-hand lid."}),
        ("zh", "主播", "中景", {"防漏。", "单手开盖。"}),
    ],
)
@pytest.mark.parametrize("seconds", [9, 15, 40])
def test_a_voice_over_is_one_presenter_in_medium_shots_saying_the_points(
    language, speaker, framing, points, seconds
):
    script = draft("ecom-voiceover", seconds=seconds, language=language)
    assert [[line.speaker for line in shot.lines] for shot in script.shots] == [[speaker]] * len(script.shots)
    assert set(framings(script)) == {framing}
    assert points <= {line.text for line in lines(script)}


@both_languages
@pytest.mark.parametrize("messages", [AD, SCENE])
@pytest.mark.parametrize("others", [(), ("shot-rhythm-control",), ("pain-point-solution",)])
def test_a_drama_opens_on_a_conflict_between_named_characters(language, messages, others):
    for seconds in (3, 8, 15, 40):
        script = draft(
            *others, "multi-role-drama", seconds=seconds, language=language, message=messages[language]
        )
        assert script.shots[0].title in ("Conflict", "冲突")
        assert script.shots[0].lines
        assert all(len(shot.lines) <= 2 for shot in script.shots)
        cast = {line.speaker for line in lines(script)} - {"Narrator", "旁白"}
        assert all(name in script.notes for name in cast)
    assert len(cast) == 2


@pytest.mark.parametrize("others", [(), ("ecom-voiceover",), ("brand-mood-film",)])
@pytest.mark.parametrize(
    ("seconds", "shots"), [(1, 1), (5, 4), (15, 12), (20, 15), (30, 15), (45, 15), (60, 20)]
)
def test_a_fast_rhythm_has_about_15_shots_of_at_most_3_seconds(others, seconds, shots):
    script = draft(*others, "shot-rhythm-control", seconds=seconds)
    assert (len(script.shots), script.seconds) == (shots, seconds)
    assert {shot.seconds for shot in script.shots} <= {1, 2, 3}


def test_a_fast_rhythm_mixes_its_lengths_and_still_says_the_points():
    assert {shot.seconds for shot in draft("shot-rhythm-control", seconds=30).shots} >= {1, 3}
    script = draft(
        "shot-rhythm-control", seconds=15, message="an ad for my flask that keeps tea hot all day long"
    )
    assert "Keeps tea hot all day long." in [line.text for line in lines(script)]


@both_languages
def test_varied_framing_never_repeats_whatever_the_structure(language):
    for name in SKILLS:
        script = draft(name, "shot-design-variety", "offer-closer", seconds=40, language=language)
        assert all(one != next_one for one, next_one in pairwise(framings(script))), name


def test_set_design_dresses_the_table_in_any_structure_and_in_a_picture():
    for skills in (("refined-set-design",), ("hero-showcase", "refined-set-design")):
        assert any("stone tabletop" in shot.visual for shot in draft(*skills, category="beauty").shots)
        assert "stone tabletop" in picture(*skills)


def test_a_typed_skill_leads_and_the_others_add_their_telling_shot():
    script = draft("pain-point-solution", "offer-closer", "ecom-voiceover")
    titles = [shot.title for shot in script.shots]
    assert titles == ["Opening", "The problem", "Selling point", "Selling point", "Order now"]
    assert {line.speaker for line in lines(script)} == {"Presenter"}


def test_a_selling_skill_takes_an_unknown_thing_for_a_product_but_leaves_a_scene_alone():
    script = draft("unboxing-remake", message="make a video of my gizmo, waterproof")
    assert {"Here it is: the gizmo.", "Waterproof."} <= {line.text for line in lines(script)}
    assert draft("unboxing-remake", message=SCENE["en"]).shots == draft(message=SCENE["en"]).shots


def test_the_slogan_ends_a_structure_and_a_wish_for_silence_holds():
    script = draft("digital-avatar", message='an ad for my flask, slogan "Take the warmth along"')
    assert [(line.speaker, line.text) for line in script.shots[-1].lines] == [
        ("Avatar", "Take the warmth along")
    ]
    assert lines(draft("multi-role-drama", message="an ad for my flask, no dialogue")) == []


def test_an_operators_skill_adds_its_public_words_only():
    for text in (draft(OWN).notes, picture(OWN)):
        assert "Skill (Seaside): Always by the sea." in text
        assert "secret" not in text
    assert draft(OWN).shots == draft().shots


@pytest.mark.parametrize(("video_type", "name"), packs.table("draft/recipes")["types"].items())
def test_an_operators_skill_is_structured_by_its_type(video_type, name):
    assert SKILLS[name].video_type == video_type
    assert draft(replace(OWN, video_type=video_type)).shots == draft(name).shots


def test_an_edit_to_a_shipped_skill_shows_in_the_next_draft():
    edited = replace(SKILLS["shot-rhythm-control"], description=Words("Faster."), video_type="voice_over")
    script = draft(edited)
    assert "Skill (Fast-cut rhythm): Faster." in script.notes
    assert (len(script.shots), {line.speaker for line in lines(script)}) == (15, {"Presenter"})


@both_languages
def test_each_category_films_the_same_product_in_its_own_way(language):
    each = [None, *CATEGORIES]
    assert len({draft(language=language, message="Aurora ad", category=name).shots for name in each}) == 11
    assert len({picture(language=language, category=name) for name in each}) == 11


@pytest.mark.parametrize(
    ("product", "category", "shown"),
    [
        ("flask", "home", "water streams into the flask"),
        ("flask", "sport", "reaches for the flask"),
        ("sneakers", "shoes-bags", "a foot in the sneakers"),
        ("shampoo", "pets", "a curious pet"),
        ("coffee shop", "food-drink", "the door of the coffee shop"),
    ],
)
def test_a_category_overrides_the_words_unless_they_refine_it(product, category, shown):
    assert shown in draft(message=f"an ad for my {product}", category=category).shots[0].visual


def test_an_operators_category_adds_a_note_and_keeps_the_guess():
    own = Category(
        id="tea", name=Words(zh="茶具"), description=Words(zh="慢，静。"), system_fragment=Words("secret")
    )
    script = draft(language="zh", category=own)
    assert "品类（茶具）：慢，静。" in script.notes
    assert "secret" not in script.notes
    assert script.shots == draft(language="zh").shots


PIECES = [
    "\n",
    "[Shot 1]",
    "【镜头2】",
    "{point}",
    " | ",
    "Mia> ",
    "(",
    ")",
    ": ",
    "none",
    "--dur 9",
    "猫",
    "hot ",
]
WORDS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(list(SKILLS)), max_size=4),
    st.sampled_from([None, *CATEGORIES]),
    st.sampled_from([*AD.values(), *SCENE.values(), "", "an ad. Selling points: ", "lamp ad, slogan "]),
    WORDS,
    st.integers(1, 60),
    st.sampled_from(["en", "zh"]),
)
def test_any_mix_of_skills_and_words_gives_a_sound_script(names, category, message, words, seconds, language):
    own = replace(OWN, name=Words(words), description=Words(words))
    script = draft(
        *names, own, seconds=seconds, language=language, message=message + words, category=category
    )
    assert_sound(script, seconds, language)
