from concurrent.futures import ThreadPoolExecutor

import pytest

from shotcaller.services.deps import Fault
from shotcaller.services.records import change_run
from shotcaller_functions.http import streaming
from shotcaller_functions.http.routes import events
from tests.support.rig import Crash
from tests.support.user import data_of, ok, refusal


def control(user, turn, action):
    return user.post(f"assistant/runs/{turn['agentRunId']}/{action}")


def events_path(turn):
    return f"assistant/runs/{turn['agentRunId']}/events/stream"


def replay(user, turn, method="GET", **how):
    return list(data_of(user.request(method, events_path(turn), **how).text.splitlines()))


def note(rig, turn, count, writer=0):
    def noted(run):
        for _ in range(count):
            run = run.noted("note", rig.now(), writer=writer)
        return run

    change_run(rig.api, turn["agentRunId"], noted)


def test_concurrent_writers_leave_no_gap_or_repeat_and_a_reader_resumes_from_any_event(rig, user):
    turn = user.say()
    with ThreadPoolExecutor(9) as pool:
        live = pool.submit(replay, user, turn)
        list(pool.map(lambda writer: [note(rig, turn, 1, writer) for _ in range(4)], range(8)))
        last = ok(control(user, turn, "cancel"))["lastEventSeq"]
        watched = live.result()
    stored = replay(user, turn)

    assert [event["seq"] for event in stored] == list(range(1, last + 1))
    assert sorted(e["data"]["writer"] for e in stored if e["type"] == "note") == sorted(list(range(8)) * 4)
    assert watched == stored[: len(watched)]
    for seq in range(last + 1):
        assert replay(user, turn, headers={"Last-Event-ID": str(seq)}) == stored[seq:]


def test_a_cursor_comes_by_header_query_or_body(user):
    turn = user.say("hello")
    rest = replay(user, turn)[2:]

    assert rest
    assert replay(user, turn, params={"lastEventSeq": 2}) == rest
    assert replay(user, turn, "POST", json={"lastEventSeq": 2}) == rest
    assert replay(user, turn, params={"lastEventSeq": 0}, headers={"Last-Event-ID": "2"}) == rest
    assert [event["type"] for event in replay(user, turn, params={"lastEventSeq": 999})] == ["reset"]
    assert user.get(events_path(turn), headers={"Last-Event-ID": "x"}).status_code == 400


def test_a_long_history_is_read_in_pages(rig, user):
    turn = user.say()
    for _ in range(6):
        note(rig, turn, 90)
    last = ok(control(user, turn, "complete"))["lastEventSeq"]
    assert [event["seq"] for event in replay(user, turn)] == list(range(1, last + 1))


def test_an_idle_stream_pings_and_then_closes(user, monkeypatch):
    monkeypatch.setattr(events, "OPEN_SECONDS", 1)
    monkeypatch.setattr(streaming, "PING_SECONDS", 0.05)
    text = user.get(events_path(user.say())).text

    assert text.startswith("retry: 1200\n\n")
    assert "id: 1\ndata: " in text
    assert ": ping\n\n" in text


def test_the_events_tell_a_purchase_from_start_to_end(rig, user):
    turn = user.say()
    rig.work(user.buy(turn))
    told = [(event["type"], event["data"].get("status")) for event in replay(user, turn)]

    assert [status for kind, status in told if kind == "segment.updated"] == [
        "claimed",
        "accepted",
        "delivered",
    ]
    assert (told[0], told[-1]) == (("run.created", "running"), ("run.updated", "succeeded"))


@pytest.mark.parametrize(
    ("action", "status", "other"), [("cancel", "cancelled", "complete"), ("complete", "succeeded", "cancel")]
)
def test_ending_a_waiting_run_is_final(user, action, status, other):
    turn = user.say()

    assert ok(control(user, turn, action))["status"] == ok(control(user, turn, action))["status"] == status
    assert refusal(control(user, turn, other)) == (409, "RUN_FINISHED")
    assert refusal(user.confirm(turn)) == (409, "PLAN_STALE")
    assert refusal(user.confirm(turn, attempt=2)) == (409, "ATTEMPT_NOT_ALLOWED")


def test_a_run_with_a_live_task_is_neither_cancelled_nor_completed(rig, user):
    turn = user.say()
    task_id = user.buy(turn)
    assert refusal(control(user, turn, "cancel")) == (409, "submitted_tasks_must_be_cancelled_by_provider")
    assert refusal(control(user, turn, "complete")) == (409, "RUN_STILL_WORKING")
    rig.crash_at(Fault.CLAIMED_BEFORE_SENT)
    with pytest.raises(Crash):
        rig.work(task_id)
    assert refusal(control(user, turn, "cancel")) == (409, "provider_submission_in_flight")


def test_a_cancel_that_races_a_confirmation_never_leaves_a_cancelled_run_with_a_task(user):
    with ThreadPoolExecutor(2) as pool:
        for _ in range(5):
            turn = user.say()
            racers = [pool.submit(user.confirm, turn), pool.submit(control, user, turn, "cancel")]
            assert sorted(racer.result().status_code for racer in racers) == [200, 409]


@pytest.mark.parametrize(
    ("path", "name"), [("assistant/runs", "runs"), ("assistant/conversations", "conversations")]
)
def test_lists_page_from_the_newest(user, path, name):
    turns = [user.say("hello") for _ in range(5)]
    listed, cursor = [], {}
    for expected in (2, 2, 1):
        page = ok(user.get(path, params={"limit": 2, **cursor}))
        assert len(page[name]) == expected
        listed, cursor = listed + page[name], {"cursor": page["nextCursor"]}

    assert cursor == {"cursor": None}
    assert [item["conversationId"] for item in listed] == [turn["conversationId"] for turn in reversed(turns)]
    assert refusal(user.get(path, params={"cursor": "nonsense"})) == (400, "INVALID_CURSOR")
