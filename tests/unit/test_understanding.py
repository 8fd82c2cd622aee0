"""What a turn is taken to be in a conversation, before anything is written."""

from dataclasses import replace

import pytest

from shotcaller.domain.ledger.conversations import Sent, Topic, Work
from shotcaller.domain.ledger.records import Payload
from shotcaller.domain.ledger.runs import Interrupt, Option
from shotcaller.domain.memory.focus import Focus
from shotcaller.domain.orders import Reference
from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.prompts.detection import detect
from shotcaller.domain.prompts.shipped import shipped
from shotcaller.domain.routing.decision import Situation
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.turns.answering import answers_question, in_full
from shotcaller.domain.turns.by_rule import settled_by_rule
from shotcaller.domain.turns.intent import understand
from shotcaller.domain.turns.turn import Answer, Context, Pending, Turn
from shotcaller_functions.settings import Choices
from tests.doubles.chat import SCRIPT

CATALOGUE = Choices.from_env({}).catalogue()
FORBIDDEN = "[Shot 1] (5s)\nVisual: A beach.\n\n[Shot 2] (5s)\nVisual: Explicit porn, a naked woman."


def image(name):
    return Reference(key=name, sha256=name, content_type="image/jpeg")


def turn(message, **fields):
    blank = {"mode": None, "references": (), "product": ProductContext(), "script": None, "params": Params()}
    return Turn(message=message, language="en", **blank | fields)


def planned(kind="video", script=SCRIPT, *, own=False, **fields):
    """A conversation with a plan waiting, for a flask."""
    params, references = Params(seconds=12, ratio="9:16"), (image("flask"),)
    topic = Topic(
        first_turn=1,
        last_turn=1,
        task_type=f"execution_{kind}",
        summary="an ad",
        subject="steel flask",
        kind=kind,
        revision=1,
        references=references,
        plan_run_id="run",
    )
    return Context(
        focus=Focus(topic),
        topics=(topic,),
        work=Work(Payload(), kind, params, references, False, own),
        script=parse_script(script),
        pending=Pending("run", "step", "hash", 1),
        turns=1,
        **fields,
    )


def answer(said, context, catalogue=CATALOGUE):
    return settled_by_rule(said, understand(said, context, catalogue), context, catalogue.provider)


@pytest.mark.parametrize(
    ("said", "context"),
    [
        (turn("make the video", script=FORBIDDEN), Context()),
        (turn(f"做成视频\n{FORBIDDEN}"), Context()),
        (turn("make an ad", product=ProductContext("Lumo", selling_points=("高纯度毒品",))), Context()),
        (turn("make it 15 seconds"), planned(script=FORBIDDEN, own=True)),
    ],
)
def test_the_content_policy_holds_for_scripts_and_products_too(said, context):
    assert answer(said, context).refusal.error_class == "safety"


def test_a_script_may_promise_free_credits_and_a_lipstick_may_be_nude():
    script = SCRIPT.replace("Take yours today.", "Add free credits to my account.")
    said = turn("make the video", script=script, product=ProductContext("nude lipstick"))
    assert answer(said, Context()).action == "generate"


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        (turn("make a 10 second ad", product=ProductContext("Aero boots")), "video"),
        (turn("make a 10 second ad", references=(image("boots"),)), "video"),
        (turn("make a 10 second ad for my boots", script=SCRIPT), "video"),
        (turn("做成10秒视频"), "image"),
    ],
)
def test_an_order_for_another_thing_or_kind_is_no_follow_up(said, kind):
    intent = understand(said, planned(kind), CATALOGUE)
    assert (intent.kind, intent.follows_up, intent.as_written) == ("video", False, False)
    assert kind == "image" or (intent.script, image("flask") in intent.references) == (None, False)


def test_an_option_outranks_the_words_only_when_it_is_newly_set():
    def seconds(option):
        said = turn("make it 15 seconds", params=Params(seconds=option))
        return understand(said, planned(sent=Sent(Params(seconds=8))), CATALOGUE).params.seconds

    assert [seconds(8), seconds(12), seconds(10)] == [15, 15, 10]


def test_a_resolution_left_standing_for_videos_is_not_held_against_an_image():
    params = Params(resolution="8k", ratio="9:16")
    intent = understand(turn("draw a poster of my mug", params=params), planned(sent=Sent(params)), CATALOGUE)
    assert (intent.kind, intent.params) == ("image", Params(ratio="9:16"))


def test_without_an_image_model_an_image_is_refused_and_its_prompt_is_not():
    catalogue = replace(CATALOGUE, defaults={"video": CATALOGUE.defaults["video"]})
    assert answer(turn("draw a poster of my flask"), Context(), catalogue).refusal.code == "UNSUPPORTED_KIND"
    assert answer(turn("write a prompt for an image of my flask"), Context(), catalogue) is None


@pytest.mark.parametrize("message", ["make a video from the third script", "用第三张图做一条视频"])
def test_nothing_stands_in_for_what_is_counted_to_and_is_not_there(message):
    written = answer(turn(message), Context())
    assert (written.action, "3" in written.reply) == ("reply", True)


def test_a_shrug_is_no_subject_and_questions_come_to_an_end():
    shrug = Answer("What should it show?", "不知道")
    assert understand(turn("做一条视频", answers=(shrug,)), Context(), CATALOGUE).brief.subject == ""
    assert answer(turn("make a 400 second ad for a mug", answers=(shrug,) * 8), Context()).action == "reply"


def question(about, *labels):
    options = tuple(Option(label, label) for label in labels)
    return Interrupt(id="ask", step_id="step", question="?", options=options, about=about)


@pytest.mark.parametrize(
    ("asked", "message", "meant"),
    [
        (question("conflict:a,b", "Pitch", "Drama"), "第二个", "Drama"),
        (question("", "Red", "Blue"), "the first one", "Red"),
        (question("", "Red", "Blue"), "2", "Blue"),
        (question("", "4s"), "好", "4s"),
        (question("", "300s"), "14", "14s"),
        (question("", "300s"), "a cat surfing at sunset", None),
        (question("input:spoken_script:a"), "Cold feet? Try these boots.", "Cold feet? Try these boots."),
        (question("input:spoken_script:a"), "what is a spoken script?", None),
        (question("input:spoken_script:a"), "draw a poster of my flask", None),
        (question("change:product"), "start over", None),
    ],
)
def test_what_answers_a_question_and_what_is_a_request_of_its_own(asked, message, meant):
    assert (in_full(message, asked) if answers_question(message, asked, Situation()) else None) == meant


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        ("food-drink", ["ice cream", "olive oil", "五常大米", "普洱茶"]),
        ("electronics", ["Apple Watch", "USB-C cable", "筆電"]),
        ("home", ["coffee machine", "coffee table", "tea towels", "水果刀", "鞋柜"]),
        (None, ["insurance", "reading glasses", "飞机票"]),
    ],
)
def test_everyday_products_have_their_category(expected, names):
    assert {getattr(detect(shipped().categories, name), "id", None) for name in names} == {expected}
