"""A chat model that misbehaves, seen from the API."""

import json

import pytest

from shotcaller.domain.scripts.text import parse_script
from shotcaller_functions.http import streaming
from tests.doubles.chat import DROP, REPLY, SCRIPT, STALL, error, model_text, thinking
from tests.support.user import data_of, eventually, ok, refusal

HALF = model_text()[: model_text().index("upside")]
SHOTS = [
    {"title": "Pour", "seconds": 6, "visual": "Tea is poured."},
    {"title": "Go", "seconds": 6, "visual": "She leaves."},
]


def shots(first, last):
    return "".join(
        f"[Shot {n}] Part {n} (1s)\nVisual: View {n} of the flask.\n\n" for n in range(first, last + 1)
    )


def assert_nothing_to_confirm(user, turn):
    assert (turn["incomplete"], turn["degraded"], "plan" in turn) == (True, True, False)
    assert "incomplete" in turn["warnings"][0]
    assert user.run(turn)["status"] == "failed"
    assert ok(user.get(f"assistant/conversations/{turn['conversationId']}/script"))["script"] is None


@pytest.mark.parametrize("finish", ["stop", None])
def test_a_stream_that_stops_in_its_json_is_incomplete(user, model, finish):
    model.reply('{"action":"generate","mode":"standard","dur', finish=finish)
    assert_nothing_to_confirm(user, user.say())


@pytest.mark.parametrize(
    "ending", [DROP, error(), STALL, ""], ids=["dropped", "error", "stalled", "unfinished"]
)
def test_a_script_that_breaks_off_is_kept_and_never_priced(rig, user, model, ending):
    rig.change_turns(between_tokens_seconds=1)
    model.reply(HALF, ending, finish=None)
    turn = user.say()

    assert turn["scripts"][0]["shots"][0]["title"] == "Opening"
    assert_nothing_to_confirm(user, turn)


@pytest.mark.parametrize(
    "value", [json.dumps(SHOTS), json.dumps([{"shots": SHOTS}]), f"[1, 2] {json.dumps({'shots': SHOTS})}"]
)
def test_the_value_that_fits_is_taken_from_a_json_answer(user, model, value):
    model.reply(value)
    turn = user.say()
    assert [shot["visual"] for shot in turn["scripts"][0]["shots"]] == ["Tea is poured.", "She leaves."]
    assert (turn["degraded"], turn["plan"]["degraded"]) == (True, True)


def test_a_stop_in_mid_sentence_far_short_of_the_announced_length_is_incomplete(user, model):
    model.reply(model_text(script="[Shot 1] Open (4s)\nVisual: a flask on the"))
    assert_nothing_to_confirm(user, user.say())


def test_unescaped_quotes_lose_no_word(user, model):
    model.reply('{"shots": [{"title": "招牌", "seconds": 12, "visual": "招牌写着"新品"两字"}]}')
    assert user.say()["scripts"][0]["shots"][0]["visual"] == '招牌写着"新品"两字'


def test_a_22_shot_script_past_the_cap_is_continued_without_a_repeat(user, model):
    model.reply(
        model_text(script=shots(1, 9) + "[Shot 10] Part 10 (1s)\nVisual: Vi", duration=22), finish="length"
    )
    model.reply(shots(10, 16), finish="max_tokens")
    model.reply(shots(15, 22))
    events = user.hear("make an ad for my flask", params={"model": "seedance-2-5-260628"})

    streamed = "".join(event["text"] for event in events if event["type"] == "script_delta")
    assert (
        parse_script(streamed)
        == parse_script(events[-1]["plan"]["segments"][0]["prompt"])
        == parse_script(shots(1, 22))
    )
    assert [call["max_tokens"] for call in model.calls] == [16_000] * 3


def test_continuing_is_bounded(user, model):
    model.reply(model_text(script=shots(1, 3)), finish="length")
    for first in range(3, 20, 2):
        model.reply(shots(first, first + 2), finish="length")
    turn = user.say()

    assert len(model.calls) == 4
    assert_nothing_to_confirm(user, turn)


@pytest.mark.parametrize(
    "options", [{"split_bytes": 1}, {"token_chars": 1}, {"snapshots": True}, {"plain": True}]
)
def test_any_gateways_framing_gives_the_same_plan(user, model, options):
    model.reply(**options)
    turn = user.say()
    assert (turn["reply"], turn["plan"]["segments"][0]["prompt"], turn["degraded"]) == (REPLY, SCRIPT, False)


@pytest.mark.parametrize(
    "mishap",
    [
        lambda model: model.fail(500, times=2),
        lambda model: model.fail(401),
        lambda model: model.reply(STALL),
        lambda model: model.reply(""),
        lambda model: [model.reply(error(), finish=None) for _ in range(2)],
    ],
    ids=["500", "401", "silent", "empty", "error object"],
)
@pytest.mark.parametrize(
    ("message", "action"),
    [("make an 8 s ad for my flask", "generate"), ("write a script for my flask", "script")],
)
def test_without_an_answer_the_draft_keeps_the_turns_kind_and_is_degraded(
    rig, user, model, mishap, message, action
):
    rig.change_turns(first_token_seconds=1)
    mishap(model)
    turn = user.say(message)

    assert (turn["action"], turn["degraded"], "plan" in turn) == (action, True, action == "generate")
    assert "test-model" in turn["warnings"][0]
    assert user.say("make it 10 seconds" if "plan" in turn else "make it", after=turn)["plan"]["degraded"]


def test_a_failed_model_makes_no_plan_of_what_the_rules_could_not_read(user, model):
    model.down["test-model"] = 401
    turn = user.say("a cat surfing at sunset")
    assert (turn["action"], turn["routeDegraded"], "plan" in turn) == ("reply", True, False)


def test_one_throttled_call_is_tried_again(user, model):
    model.throttle()
    assert (user.say()["degraded"], len(model.calls)) == (False, 2)


def test_a_filtered_answer_is_a_safety_failure_and_no_draft_stands_in(user, model):
    model.reply("", finish="content_filter")
    turn = user.say()
    assert ("plan" in turn, user.run(turn)["steps"][0]["error"]["class"]) == (False, "safety")


def test_a_quiet_stream_is_pinged(user, model, monkeypatch):
    monkeypatch.setattr(streaming, "PING_SECONDS", 0.05)
    model.reply(thinking(), STALL, model.default_text)
    with user.streaming() as response:
        lines = response.iter_lines()
        assert ": ping" in lines
        eventually(lambda: model.calls)
        model.release()
        assert list(data_of(lines))[-1]["reply"] == REPLY


def leave_midway(user, model):
    model.reply(HALF, STALL)
    with user.streaming(clientTurnId="t") as response:
        event = next(event for event in data_of(response.iter_lines()) if event["type"] == "delta")
    eventually(lambda: user.run(event)["steps"][0]["status"] == "pending")
    return event


def test_a_client_that_leaves_stops_the_model_and_the_turn_can_be_run_again(user, model):
    event = leave_midway(user, model)

    assert model.requests[0].left.wait(10)
    turn = user.say(clientTurnId="t")
    assert (turn["agentRunId"], turn["plan"]["credits"]) == (event["agentRunId"], 180)


def test_maintenance_closes_a_run_whose_request_died(rig, user, model):
    event = leave_midway(user, model)
    rig.reconcile()
    assert user.run(event)["status"] == "running"
    rig.skip(minutes=11)
    rig.reconcile()
    assert user.run(event)["status"] == "failed"


def test_cancelling_the_run_stops_the_model_where_the_disconnect_is_hidden(user, model):
    model.reply(HALF, STALL)
    with user.streaming() as response:
        events = data_of(response.iter_lines())
        run_id = next(event for event in events if event["type"] == "delta")["agentRunId"]
        ok(user.post(f"assistant/runs/{run_id}/cancel"))
        last = list(events)[-1]

    assert (last["type"], last["error"]["class"]) == ("error", "cancelled")
    assert model.requests[0].left.wait(10)
    assert refusal(user.post(f"assistant/runs/{run_id}/complete")) == (409, "RUN_FINISHED")


def test_a_prompt_in_time_marks_is_read_as_shots_and_checked(user, model):
    model.reply(
        model_text(
            script='(0-2s) Lin says, "This one is still very hot from last night."\n(2-12s) She leaves.'
        )
    )
    (script,) = user.say()["scripts"]
    assert ([shot["seconds"] for shot in script["shots"]], script["issues"][0]["shot"]) == ([2, 10], 1)
