import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from shotcaller.ports.dead_letters import Letter
from shotcaller.services.batches import archives, spacing
from shotcaller.services.batches.fan_out import release
from shotcaller.services.generation.advance import advance
from tests.doubles.chat import SCRIPT, model_text
from tests.support.user import confirmation, data_of, download, ok, refusal

ROUTE = "long/batch-from-script"
PRICE = 60


def script(word, seconds=4, line=""):
    return f"[Shot 1] Opening ({seconds}s)\nVisual: A {word} flask on a desk.\n{line}"


def planned(user, *scripts, **fields):
    scripts = scripts or [script(word) for word in ("red", "green", "blue")]
    return ok(user.post(ROUTE, json={"scripts": list(scripts), **fields}))


def bought(user, offer, **changes):
    return ok(user.post(ROUTE, json=confirmation(offer, **changes)))


def batch_of(user, purchase):
    return ok(user.get(f"long/batches/{purchase['batchId']}"))


def finish(rig, *task_ids):
    for task_id in task_ids:
        rig.skip(seconds=2.5)
        release(rig.api, rig.workflow, task_id)
        rig.work(task_id, rounds=2)


def streamed(user, **body):
    response = user.post("assistant/chat/batch-plan-stream", json=body)
    assert response.status_code == 200, response.text
    return list(data_of(response.text.splitlines()))


def openings(turn):
    return [one["shots"][0]["visual"] for one in turn["scripts"]]


def test_one_confirmation_holds_the_whole_price_once_and_the_table_is_a_single_plans(rig, user):
    offer = planned(user, *(script(f"no. {number}") for number in range(10)))
    plan = offer["plan"]
    assert [(one["itemId"], one["credits"]) for one in plan["items"]] == [
        (f"item_{number}", PRICE) for number in range(1, 11)
    ]
    assert (plan["credits"], user.credits(), rig.batches) == (600, (1000, 0, 0, 0), [])
    assert refusal(user.confirm(offer, planHash="other")) == (409, "PLAN_STALE")
    assert refusal(user.confirm(offer, attempt=2)) == (409, "ATTEMPT_NOT_ALLOWED")
    assert user.post(ROUTE, json={"agentRunId": offer["agentRunId"]}).status_code == 400
    poor = rig.user(gift=599)
    assert poor.confirm(offer).status_code == 404
    short = poor.confirm(planned(poor, *(one["script"] for one in plan["items"])))
    assert (short.status_code, short.json()["required"], poor.credits()) == (402, 600, (599, 0, 0, 0))

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda _: bought(user, offer), range(3)))
    assert sorted(one.pop("idempotent") for one in answers) == [False, True, True]
    assert answers == [answers[0]] * 3
    assert ok(user.confirm(offer)) == answers[0] | {"idempotent": True}
    assert user.credits() == (400, 0, 600, 0)
    assert refusal(user.confirm(offer, attempt=2)) == (409, "ATTEMPT_NOT_ALLOWED")

    tasks = [rig.task(task_id) for task_id in answers[0]["taskIds"]]
    assert [(task.not_before - tasks[0].not_before).total_seconds() for task in tasks] == [
        2.5 * n for n in range(10)
    ]
    assert [
        replace(tasks[0], member=replace(tasks[0].member, size=size)).at_a_time for size in (2, 3, 4, 5)
    ] == [3, 2, 2, 1]
    rig.reconcile()
    release(replace(rig.api, now=lambda: tasks[0].not_before), rig.workflow, tasks[9].id)
    assert not {task.execution_name for task in tasks} & rig.workflow.executions.keys()
    assert poor.get(f"long/batches/{answers[0]['batchId']}").status_code == 404
    assert refusal(user.post(f"assistant/runs/{offer['agentRunId']}/cancel"))[0] == 409

    finish(rig, tasks[0].id)
    batch = ok(user.post(f"long/batches/{answers[0]['batchId']}/cancel"))
    finish(rig, tasks[1].id)
    assert (batch["status"], batch["counts"]) == ("cancelled", {"succeeded": 1, "cancelled": 9})
    assert (user.credits(), user.run(offer)["status"]) == ((940, 0, 0, 60), "cancelled")


def test_items_that_arrive_together_still_reach_the_provider_in_turn(rig, user, ark, monkeypatch):
    long = f"{script('red', 12)}{script('pink', 12).replace('Shot 1', 'Shot 2')}"
    first, *others = bought(user, planned(user, long, script("green"), script("blue")))["taskIds"]
    now, waits = rig.now() + timedelta(minutes=1), []
    monkeypatch.setattr(spacing, "time", SimpleNamespace(sleep=waits.append))
    ark.hold()
    for task_id, index in ((first, 0), (first, 1), *((task_id, 0) for task_id in others)):
        advance(replace(rig.worker, now=lambda: now), task_id, index)
    assert (waits, len(ark.creates)) == ([0, 2.5, 5], 4)


def test_what_cannot_be_a_batch_is_refused_and_a_waiting_one_can_be_edited(rig, user, model):
    eleven = [script(number) for number in range(11)]
    in_one_text = "\n\n".join(f"Version {number + 1}\n{script(number)}" for number in range(11))
    for path, body in (
        (ROUTE, {"scripts": eleven}),
        (ROUTE, {"scripts": [in_one_text]}),
        ("assistant/chat/batch-plan-stream", {"message": "ads for my flask", "count": 11}),
        ("assistant/chat/batch-plan-stream", {"scripts": eleven}),
    ):
        assert refusal(user.post(path, json=body)) == (400, "BATCH_TOO_LARGE")
    assert (user.say("make 11 videos for my flask")["error"]["code"], model.calls) == ("BATCH_TOO_LARGE", [])
    assert user.post(ROUTE, json={"scripts": []}).status_code == 400
    assert user.post(ROUTE, json={"scripts": [script("red"), "A flask."]}).json()["itemId"] == "item_2"
    unsafe = user.post(
        ROUTE, json={"scripts": [script("red"), "Porn with explicit sex."], "params": {"seconds": 5}}
    )
    assert unsafe.json()["error"]["class"] == "safety"

    offer = planned(user, script("red"), script("blue", line="Dialogue: Lin: " + "so many words " * 9))
    late = user.confirm(offer)
    assert (late.status_code, late.json()["items"]) == (422, [{"itemId": "item_2", "shots": [1]}])
    edited = ok(user.edit(offer, itemId="item_1", script=script("red", 8), params={"ratio": "1:1"}))
    assert ([one["seconds"] for one in edited["plan"]["items"]], edited["plan"]["ratio"]) == ([8, 4], "1:1")
    assert refusal(user.confirm(offer, force=True)) == (409, "PLAN_STALE")
    assert len(bought(user, edited, force=True)["taskIds"]) == 2
    old = planned(user)
    rig.skip(hours=25)
    assert refusal(user.confirm(old)) == (409, "PLAN_STALE")


def test_an_item_fails_alone_is_retried_in_its_batch_and_all_are_one_download(rig, user, ark, monkeypatch):
    names = ("../same", "../same", "蓝色")
    offer = planned(
        user,
        *({"script": script(w), "name": n} for w, n in zip(("red", "green", "blue"), names, strict=True)),
    )
    purchase = bought(user, offer)
    path = f"long/batches/{purchase['batchId']}"
    assert refusal(user.get(f"{path}/download")) == (409, "NOTHING_TO_DOWNLOAD")
    ark.fail_task()
    finish(rig, *purchase["taskIds"][:2])
    assert (batch_of(user, purchase)["status"], user.run(offer)["status"]) == ("running", "running")
    assert refusal(user.post(f"{path}/items/item_2/retry")) == (409, "ATTEMPT_NOT_ALLOWED")
    finish(rig, purchase["taskIds"][2])
    assert [one["status"] for one in batch_of(user, purchase)["items"]] == [
        "failed",
        "succeeded",
        "succeeded",
    ]
    assert (user.credits(), user.run(offer)["status"]) == ((880, 0, 0, 120), "failed")

    retry = ok(user.post(f"{path}/items/item_1/retry", json={"script": script("pink", 5)}))
    assert (retry["plan"]["credits"], user.credits()) == (75, (880, 0, 0, 120))
    assert refusal(user.confirm(offer, attempt=2)) == (409, "PLAN_STALE")
    assert "pink" in ok(user.post(f"{path}/items/item_1/retry"))["script"]
    again = bought(user, retry, attempt=retry["plan"]["attempt"])
    finish(rig, *again["taskIds"])
    batch = batch_of(user, again)
    assert (again["batchId"], batch["status"], batch["creditsSpent"]) == (
        purchase["batchId"],
        "succeeded",
        195,
    )
    assert (user.credits(), user.run(offer)["status"], len(ark.creates)) == ((805, 0, 0, 195), "succeeded", 4)
    history = ok(user.get("long/history"))
    assert [one["batchId"] for one in (*history["batches"], *ok(user.get("long/batches"))["batches"])] == [
        batch["batchId"]
    ] * 2

    monkeypatch.setattr(archives, "_SECONDS_PACKED_AT_ONCE", 12)
    rig.batches.clear()
    assert ([user.get(f"{path}/download").status_code for _ in range(2)], len(rig.batches)) == ([202, 202], 1)
    archives.pack_batch(rig.api, rig.batches[0][0]["batchId"])
    with zipfile.ZipFile(io.BytesIO(user.get(f"{path}/download", follow_redirects=True).content)) as packed:
        assert packed.namelist() == ["01-same.mp4", "02-same.mp4", "03-蓝色.mp4"]
        assert list(map(packed.read, packed.namelist())) == [
            download(one["videoUrl"]).content for one in batch["items"]
        ]


def test_a_lost_item_is_queued_again_and_an_unreplayed_dead_letter_is_refunded(rig, user):
    offer = planned(user)
    purchase = bought(user, offer)
    done, lost, dead = purchase["taskIds"]
    finish(rig, done)
    letters = rig.dead_batches
    letters += [Letter("1", json.dumps({"taskId": dead}), rig.now(), ""), Letter("2", "[", rig.now(), "")]

    def queued_after(**time):
        rig.batches.clear()
        rig.skip(**time)
        rig.reconcile()
        return [message["taskId"] for message, _ in rig.batches if message["batchId"] == purchase["batchId"]]

    assert [queued_after(minutes=minutes) for minutes in (14, 2, 1)] == [[], [lost], []]
    finish(rig, lost)
    assert (queued_after(hours=71), user.credits()) == ([], (820, 0, 60, 120))
    assert (queued_after(hours=1), user.credits(), len(letters)) == ([], (880, 0, 0, 120), 1)
    assert user.task(dead)["error"]["code"] == "NEVER_STARTED"

    rest = bought(user, offer, attempt=2)
    assert (len(rest["taskIds"]), user.credits()) == (1, (820, 0, 60, 120))
    finish(rig, *rest["taskIds"])
    assert batch_of(user, rest)["status"] == "succeeded"


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("make 10 ads for my steel flask, 6 seconds each, each with a different hook", "steel flask"),
        ("给我家的牛肉干做10条6秒的短视频，每条卖点不一样", "牛肉干"),
        ("make ten 6 second videos of a cat chasing a butterfly", "cat chasing"),
    ],
)
def test_the_draft_planner_opens_each_of_ten_differently(rig, user, message, subject):
    rig.change_turns(chat=None)
    turn = user.say(message)
    assert (turn["action"], turn["degraded"], turn["plan"]["credits"]) == ("batch", False, 900)
    assert len(set(openings(turn))) == len({one["name"] for one in turn["plan"]["items"]}) == 10
    assert all(subject in visual for visual in openings(turn))
    assert not any(one["lateShots"] or "10" in one["script"] for one in turn["plan"]["items"])


def test_a_conversation_goes_on_with_the_whole_batch(rig, user):
    rig.change_turns(chat=None)
    first = user.say("make two 8 second videos for my travel pillow, one funny, one calm")
    assert [("funny" in one["text"], "calm" in one["text"]) for one in first["scripts"]] == [
        (True, False),
        (False, True),
    ]
    edited = ok(user.edit(first, itemId="item_2", script=script("red"), params={"ratio": "1:1"}))
    longer = user.say("make it 10 seconds", after=first)
    assert [one["seconds"] for one in longer["plan"]["items"]] == [10, 10]
    assert (openings(longer), longer["plan"]["ratio"]) == (
        [openings(first)[0], "A red flask on a desk."],
        "1:1",
    )
    assert refusal(user.confirm(edited)) == (409, "PLAN_STALE")
    assert "items" not in user.say("make the first one", after=first).get("plan", {"items": []})

    first = user.say("make 3 videos for my travel pillow")
    changed = user.say("make the second one funnier", after=first)
    assert [old == new for old, new in zip(openings(first), openings(changed), strict=True)] == [
        True,
        False,
        True,
    ]
    assert ok(user.post(ROUTE, json=user.say("confirm", after=first)["confirm"]))["taskIds"][2:]
    more = user.say("two more", after=first)
    assert len({*openings(changed), *openings(more)}) == 5
    assert all("travel pillow" in visual for visual in openings(more))


def test_a_model_writes_each_from_its_own_angle_and_a_repeat_is_replaced(user, model):
    def write(body):
        told = json.loads(body["messages"][1]["content"])
        opening = told["variant"].get("hook") or "Steam rises."
        text = told["currentScript"].replace("sunrise", "dusk") if "currentScript" in told else None
        return (model_text(script=text or SCRIPT.replace("steam rising.", opening)),)

    model.otherwise = write
    asked = {
        "message": "ads for my flask",
        "count": 3,
        "clientTurnId": "one",
        "productContext": {"sellingPoints": ["hot", "tight", "light"]},
    }
    *events, turn = streamed(user, **asked)
    told = [model.told(call)["variant"] for call in range(3)]
    assert [len({one.get(name) for one in told}) for name in ("hook", "sellingPoint", "setting")] == [3, 3, 3]
    assert [one["scriptIndex"] for one in events if one["type"] == "script_delta"] == [0, 1, 2]
    assert (turn["degraded"], len(set(openings(turn))), turn["plan"]["credits"]) == (False, 3, 540)
    assert (streamed(user, **asked)[-1]["plan"], len(model.calls)) == (turn["plan"], 3)

    scripts = [
        {"script": one["text"], "name": "same", "variantId": f"v{at}"}
        for at, one in enumerate(turn["scripts"])
    ]
    rewritten = streamed(user, message="set it at dusk", scripts=scripts, itemIds=["v1"])[-1]
    assert ["dusk" in visual for visual in openings(rewritten)] == [False, True, False]
    assert [one["variantId"] for one in rewritten["plan"]["items"]] == ["v0", "v1", "v2"]
    for message in ("", "make videos from these scripts", "make all of these ads", "make them vertical"):
        assert streamed(user, message=message, scripts=scripts)[-1]["scripts"] == turn["scripts"], message
    assert len(model.calls) == 4

    model.otherwise = lambda body: (model_text(),)
    same = user.say("make 2 videos for my flask")
    assert (same["degraded"], len(set(openings(same))), len(model.calls)) == (True, 2, 7)
    model.otherwise = lambda body: (model_text(script=script("red") + "Sound: porn with explicit sex."),)
    unsafe = user.say("make 2 videos for my flask")
    assert (unsafe["error"]["class"], unsafe["scripts"], "plan" in unsafe) == ("safety", [], False)
