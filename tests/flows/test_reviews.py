"""A review from its request to its retrospective."""

from dataclasses import replace

import pytest

from shotcaller.domain.analysis.model import Analysis, SeenShot
from shotcaller.domain.ledger.analyses import Job, Video
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.records import new_id
from shotcaller.services.payloads import stash
from tests.doubles.chat import tool_call
from tests.support.reviewing import DRAGS, SCRIPT, TIGHTER, Reviewing, conclude, told
from tests.support.user import confirmation, data_of, ok, refusal


def proposing(rig, user, model, **body):
    model.reply(tool_call("read_script"), tool_call("check_script"))
    model.reply(conclude())
    review = Reviewing(rig, user, **body)
    assert review.work()["phase"] == "proposal"
    return review


def seconds(script):
    return [shot["seconds"] for shot in script["script"]["shots"]]


def test_an_unclear_brief_stops_before_any_model_is_called(rig, user, model):
    model.otherwise = lambda body: (conclude(),)
    review, again = (Reviewing(rig, user, "make it better", clientReviewId="once") for _ in range(2))
    assert review.id == again.id
    rig.reviews.send({"agentRunId": review.id})
    asked = review.work()
    assert (asked["status"], asked["brief"]["missing"]) == ("waiting_input", ["goal", "acceptance"])
    assert refusal(review.post("accept")) == (409, "NO_PROPOSAL")

    path = f"assistant/runs/{review.id}/interrupts/{asked['question']['id']}/resolve"
    for _ in range(2):
        assert ok(user.post(path, json={"text": "students should like it"}))["brief"]["missing"] == [
            "acceptance"
        ]
    assert (model.calls, rig.reviews) == ([], [])
    assert ok(review.post("interject", text="it names a lecture"))["phase"] == "research"
    review.work()
    assert told(model, "user", 0)[0]["brief"] == {
        "where": "The whole script",
        "goal": "students should like it",
        "acceptance": "it names a lecture",
    }


def test_nothing_is_written_until_the_user_accepts_and_then_one_revision_that_can_be_undone(rig, user, model):
    turn = user.say("make this video", script=SCRIPT)
    model.reset()
    model.reply(tool_call("read_script"), tool_call("quote_price"), tool_call("list_revisions"))
    model.reply(conclude(), tool_call("accept"), tool_call("apply_changes", {"changes": TIGHTER}))
    review = Reviewing(rig, user, conversationId=turn["conversationId"])
    proposal = review.work()["proposal"]

    assert f"cost {turn['plan']['credits']} credits" in told(model, "tool")[1]["passages"][0]["text"]
    assert review.untouched()
    assert [(one["before"]["seconds"], one["after"]["seconds"]) for one in proposal["changes"]] == [
        (7, 3),
        (4, 8),
    ]
    assert [one["kind"] for one in proposal["differences"]] == ["reworded"]
    assert [(step.get("tool", step["kind"]), step["status"]) for step in review.run()["steps"]][5:] == [
        ("list_revisions", "succeeded"),
        ("model", "succeeded"),
        ("conclude", "succeeded"),
        ("tool", "failed"),
        ("tool", "failed"),
        ("proposal", "waiting_input"),
    ]
    with rig.user() as other:
        paths = [
            f"assistant/reviews/{review.id}/{one}" for one in ("accept", "reject", "interject", "cancel")
        ]
        assert {other.post(path, json={"text": "hi"}).status_code for path in paths} == {404}
        body = {"conversationId": turn["conversationId"], "request": DRAGS}
        assert other.post("assistant/reviews", json=body).status_code == 404
        assert other.get(f"assistant/reviews/{review.id}").status_code == 404

    assert refusal(review.post("accept", proposalId="step_1")) == (409, "NO_PROPOSAL")
    assert [ok(review.post("accept", proposalId=proposal["id"]))["appliedRevision"] for _ in range(2)] == [
        2,
        2,
    ]
    assert seconds(review.script()) == [3, 8, 4]
    assert ok(user.get(f"{review.script_path}/revisions"))["revisions"][0]["cause"] == "reviewed"
    assert refusal(user.confirm(turn)) == (409, "PLAN_STALE")
    assert seconds(ok(user.post(f"{review.script_path}/undo"))) == [7, 4, 4]
    events = list(data_of(user.get(f"assistant/runs/{review.id}/events/stream").text.splitlines()))
    phases = [event["data"]["phase"] for event in events if event["type"] == "review.phase"]
    assert phases == ["research", "proposal", "retrospective"]


@pytest.mark.parametrize(
    ("outcome", "by_user"), [("accepted", True), ("rejected", True), ("stale", False), ("abandoned", False)]
)
def test_the_retrospective_alone_tells_the_whole_review(rig, user, model, outcome, by_user):
    review = proposing(rig, user, model)
    assert refusal(user.get(f"assistant/reviews/{review.id}/retrospective")) == (409, "REVIEW_NOT_ENDED")
    if outcome == "stale":
        ok(user.patch(f"{review.script_path}/shots/3", json={"title": "End"}))
        assert refusal(review.post("accept")) == (409, "PROPOSAL_STALE")
    elif outcome == "abandoned":
        rig.skip(hours=25)
        rig.reconcile()
    else:
        ok(review.post(outcome.removesuffix("ed"), reason="too quick", final=True))

    said = review.read("/retrospective")
    assert (said["request"], said["brief"]["where"], said["outcome"]) == (DRAGS, "Shot 1", outcome)
    assert said["evidence"][0]["citations"] == [
        {"source": "script:1:1", "title": "Script revision 1, shot 1", "quote": "steel flask on a desk"}
    ]
    assert (said["decidedBy"], said["proposal"]["status"]) == (user.id if by_user else "system", outcome)
    assert said["decision"]["reason"] == "too quick" * (outcome == "rejected")
    assert [one["after"]["seconds"] for one in said["changes"]] == [3, 8] * (outcome == "accepted")
    assert seconds(review.script())[0] == (3 if outcome == "accepted" else 7)
    assert [(one["phase"], one["inputTokens"], one["toolCalls"]) for one in said["phases"]] == [
        ("brief", 0, 0),
        ("research", 240, 3),
        ("proposal", 0, 0),
        ("retrospective", 0, 0),
    ]
    assert said["cost"] == {
        "modelCalls": 2,
        "inputTokens": 240,
        "outputTokens": 160,
        "toolCalls": 3,
        "credits": 0,
    }
    assert review.run()["status"] == ("succeeded" if by_user else "cancelled")


def test_a_rejection_returns_to_research_and_later_words_widen_the_brief(rig, user, model):
    review, last = (
        proposing(rig, user, model),
        [{"shot": 3, "action": "remove", "reason": "It adds nothing."}],
    )
    assert ok(review.post("reject", reason="keep my line"))["phase"] == "research"
    model.reply(conclude())
    model.reply(conclude(last))

    def interrupted(body):
        model.otherwise = lambda body: (conclude(last),)
        ok(review.post("interject", text="shot 3 may go"))
        return (conclude([{"shot": 1, "seconds": 4, "reason": "Made before the user spoke."}]),)

    model.otherwise = interrupted
    second = review.work()

    assert [one.get("error", "")[:21] for one in told(model, "tool")[-3:]] == [
        "the user has rejected",
        "shot 3 is outside the",
        "",
    ]
    assert [(one.get("reason"), one.get("interjection")) for one in told(model, "user")[1:]] == [
        ("keep my line", None),
        (None, "shot 3 may go"),
    ]
    assert [report["proposal"]["status"] for report in second["reports"]] == ["rejected", "waiting"]
    assert (len(second["proposal"]["script"]["shots"]), len(second["proposal"]["warnings"])) == (2, 1)


def test_when_every_model_is_down_the_rules_report_and_retime(rig, user, model):
    model.down["test-model"] = 401
    sheet = {"name": "flask.md", "text": "# Flask\nKeeps drinks hot for 12 hours, and cold for 24 hours."}
    ok(user.post("account/documents", json=sheet))
    crowded = SCRIPT.replace("Take yours today", "The best flask ever " + "and more " * 8)
    review = Reviewing(rig, user, script=crowded)
    said = review.work()

    texts = " ".join(finding["text"] for finding in said["evidence"])
    assert (said["ruleBased"], "test-model" in said["warnings"][0]) == (True, True)
    assert all(part in texts for part in ("Shot 1 lasts 7 s", "Shot 3", "best", "gives “12 hours”"))
    assert (seconds(said["proposal"]), said["proposal"]["differences"]) == ([3, 5.3, 6.7], [])
    ok(review.post("reject", reason="still slow"))
    assert review.work(chat=None)["outcome"] == "rejected"
    assert review.read("/retrospective")["proposal"]["decision"]["reason"] == "still slow"


def test_chat_hands_over_a_failed_run_and_a_pasted_script(rig, user, model, ark):
    turn = user.say()
    assert not user.say("what went wrong?", after=turn).get("reviewRunId")
    model.reset()
    ark.fail_task("OutputVideoSensitiveContentDetected")
    task_id = user.buy(turn)
    rig.work(task_id, rounds=3)
    asked = user.say("怎么回事？", after=turn)
    said = Reviewing(rig, user, review_id=asked["reviewRunId"]).work(chat=None)
    assert (asked["action"], said["outcome"], said["language"]) == ("reply", "reported", "zh")
    assert user.task(task_id)["error"]["message"].startswith("The provider's content check refused")
    (cause,) = said["evidence"]
    assert "未通过服务商的内容审核（OutputVideoSensitiveContentDetected" in cause["text"]
    assert cause["citations"][0]["quote"].startswith("CONTENT_REFUSED: 未通过")

    pasted = user.hear("review this script", script=SCRIPT)[-1]
    review = Reviewing(rig, user, review_id=pasted["reviewRunId"])
    assert review.work(chat=None)["evidence"][0]["text"].startswith("Shots: 3. Length: 15 s.")
    assert model.calls == []
    ok(user.delete(review.script_path.removesuffix("/script")))
    assert (review.history(), len(ok(user.get("assistant/reviews"))["reviews"])) == ([], 1)

    rig.change_turns(chat=None)
    review = Reviewing(rig, user, review_id=user.say(DRAGS, script=SCRIPT)["reviewRunId"])
    assert seconds(review.work()["proposal"]) == [3, 6, 6]


def test_a_model_reads_a_failed_batch_a_reference_and_only_the_documents_that_are_left(rig, user, model, ark):
    planned = ok(
        user.post("long/batch-from-script", json={"scripts": [SCRIPT, SCRIPT.replace("desk", "dune")]})
    )
    ark.fail_task(prompt="dune", message="No dunes.")
    bought = ok(user.post("long/batch-from-script", json=confirmation(planned)))
    rig.work(bought["taskIds"][1], rounds=3)
    added = [
        ok(user.post("account/documents", json={"name": name, "text": f"Lid {number}"}))
        for number, name in enumerate(("1/2 litre.md", "1/2 litre.md", "3/2 litre.md"))
    ]
    with rig.user() as other:
        assert other.delete(f"account/documents/{added[2]['id']}").status_code == 404
    assert len(ok(user.delete(f"account/documents/{added[2]['id']}"))["documents"]) == 1
    assert [one["text"] for one in ok(user.get("account/documents/search?q=lids"))["passages"]] == ["Lid 1"]

    review = Reviewing(rig, user, "why did my batch fail?")
    talk, now = rig.ledger.get(Conversation, review.read()["conversationId"]), rig.now()
    seen = stash(rig.api, user.id, Analysis(duration=4, shots=(SeenShot(0, 4, "Hook", "A pour."),)))
    jobs = {"zh": Job(asked_at=now, due=now, result=seen)}
    video = Video(id=new_id("video"), owner=user.id, created_at=now, jobs=jobs)
    rig.ledger.commit(video, talk.with_topic(replace(talk.topics[0], video_id=video.id)))
    model.reply(tool_call("read_run", {"run_id": bought["batchId"]}), tool_call("read_reference"))
    model.fail(401)
    said = review.work()

    batch, reference = (one["passages"] for one in told(model, "tool"))
    assert ["No dunes" in one["text"] for one in batch] == [True, False, True]
    assert reference[1]["text"].endswith("Hook\nA pour.")
    assert [one["citations"][0]["source"] for one in said["evidence"]] == bought["taskIds"][1:]
    assert said["evidence"][0]["text"].startswith("Item 2 of 2 in the batch")


def test_a_stated_brief_that_lacks_its_acceptance_is_asked_for_it(user, model):
    brief = {"where": "shot 1", "goal": "a faster opening"}
    asked = ok(user.post("assistant/reviews", json={"request": DRAGS, "script": SCRIPT, "brief": brief}))
    assert (asked["status"], asked["brief"]["missing"], model.requests) == (
        "waiting_input",
        ["acceptance"],
        [],
    )
