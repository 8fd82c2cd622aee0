import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from types import SimpleNamespace

import av
import opentimelineio
import pytest

from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.orders import NoNews, Reference
from shotcaller.domain.params import Params
from shotcaller.domain.planning import make_plan
from shotcaller.domain.remakes.model import Change, Remake, SourceVideo
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.ports.media import Unreadable
from shotcaller.services.deps import Fault
from shotcaller.services.generation.advance import advance
from shotcaller.services.generation.stitch import stitch
from shotcaller.services.payloads import save_plan
from shotcaller_ops.cli.client import Client
from shotcaller_ops.cli.make.attempts import see_through
from shotcaller_ops.cli.make.delivery import deliver
from shotcaller_ops.cli.make.receipts import Receipt, Receipts
from shotcaller_ops.cli.make.resuming import finish_earlier
from shotcaller_ops.cli.make.screen import Screen
from shotcaller_ops.cli.make.wish import Wish
from tests.doubles import samples
from tests.support.long import shots
from tests.support.rig import Crash, Flaky
from tests.support.user import confirmation, download, ok, plan_path, refusal
from tests.support.videos import played

FOUR = shots(8, 8, 8, 7.5)


def planned(user, script=FOUR, **params):
    """Silent unless asked otherwise: encoding sound is most of a stitch's time."""
    return ok(user.edit(user.say(), script=script, params={"audio": False} | params))


def statuses(user, task_id):
    return [segment["status"] for segment in user.task(task_id)["segments"]]


def seconds_of(url):
    return played(download(url).content)[0]


def redo(user, task_id, index, **body):
    return user.post(f"long/tasks/{task_id}/segments/{index}/redo", json=body or None)


def offering(rig, **limits):
    models = (replace(one, **limits) if one.kind == "video" else one for one in rig.api.catalogue.models)
    rig.change_api(catalogue=replace(rig.api.catalogue, models=tuple(models), reaches_bucket=True))


def watching(rig):
    """The orders that the provider is given from now on."""
    orders, real = [], rig.worker.provider

    def provider(name, endpoint):
        watched = Flaky(real(name, endpoint))
        watched.fails = lambda method, *args: orders.extend(args) if method == "create" else None
        return watched

    rig.worker = replace(rig.worker, provider=provider)
    return orders


def test_when_one_of_four_fails_attempt_two_buys_it_alone_and_the_price_is_paid_once(
    rig, user, ark, tmp_path, capsys
):
    turn, client, screen = planned(user, audio=True), Client(rig.url, user.key, "en"), Screen("en")
    ark.fail_task(prompt="Scene 2")
    rig.work(first := user.buy(turn))
    failed = see_through(client, screen, first, tmp_path / "out.mp4", yes=True)

    assert (failed["status"], failed["files"], user.credits()) == ("failed", [], (640, 0, 0, 360))
    assert ["videoUrl" in segment for segment in failed["task"]["segments"]] == [True, False, True, True]
    assert "only the rest, for 120 credits" in capsys.readouterr().err

    rig.work(second := user.buy(turn, attempt=2))
    assert (len(ark.creates), turn["plan"]["credits"], user.credits()) == (5, 480, (520, 0, 0, 480))
    assert len(user.run(turn)["artifacts"]) == 4 + 3

    (tmp_path / "out.srt").write_text("mine")
    report = deliver(client, screen, second, tmp_path / "out.mp4")
    video, subtitles, timeline = (tmp_path / name for name in ("out.mp4", "out_.srt", "out.otio"))
    assert (report["files"], report["companionFiles"]) == ([str(video)], [str(subtitles), str(timeline)])
    assert (played(video.read_bytes())[0], (tmp_path / "out.srt").read_text()) == (31.5, "mine")
    assert subtitles.read_text().endswith("4\n00:00:24,000 --> 00:00:31,500\nLin: Line 4.\n")
    (track,) = opentimelineio.adapters.read_from_file(str(timeline)).video_tracks()
    assert [(clip.media_reference.target_url, clip.duration().to_seconds()) for clip in track] == [
        ("out.mp4", seconds) for seconds in (8, 8, 8, 7.5)
    ]


def test_the_same_command_makes_the_next_attempt_and_no_other_does(rig, user, ark, tmp_path):
    turn, client, receipts = planned(user, shots(8, 8)), Client(rig.url, user.key, "en"), Receipts(tmp_path)
    (image := tmp_path / "flask.jpg").touch()
    wish = Wish("a flask", (image,), None, None, tmp_path / "out.mp4")
    ark.fail_task(prompt="Scene 2")
    rig.work(first := user.buy(turn))
    with receipts.keeping(Receipt(turn["agentRunId"], turn["plan"]["agentStepId"], wish.digest, "", "")):
        rig.workflow.start = lambda task: rig.work(task.id)

    def again(wish, written_at=0):
        os.utime(image, (0, written_at))
        return finish_earlier(client, Screen("en"), receipts, wish, yes=True)

    assert again(replace(wish, message="a mug")) is again(wish, rig.now().timestamp() + 9) is None
    report = again(wish)
    assert (report["taskId"] != first, report["files"], len(ark.creates)) == (True, [str(wish.target)], 3)
    assert (user.credits(), list(receipts.left_behind())) == ((760, 0, 0, 240), [])


def test_an_edit_that_only_moves_delivered_segments_does_not_buy_them_again(rig, user, ark):
    turn = planned(user, shots(12, 12))
    ark.fail_task(prompt="Scene 1")
    rig.work(user.buy(turn))
    longer = "[Shot 1] New (9s)\nVisual: A lake.\n\n" + shots(9, 12)
    edited = ok(user.edit(turn, script=longer))
    assert edited["plan"] == user.run(turn)["steps"][-1]["plan"]
    assert ([one["credits"] for one in edited["plan"]["segments"]], edited["plan"]["credits"]) == (
        [135, 135, 0],
        270,
    )
    rig.work(second := user.buy(edited, attempt=2))
    assert [segment["credits"] for segment in user.task(second)["segments"]] == [135, 135, 0]
    assert (user.task(second)["status"], len(ark.creates)) == ("succeeded", 4)


@pytest.mark.parametrize(("provider", "hours"), [("wan", 24), ("ark", 7 * 24)])
def test_credits_return_once_the_provider_has_forgotten_the_task(rig, user, ark, provider, hours):
    ark.hold()
    rig.work(task_id := user.buy(user.say()))
    rig.ledger.commit(replace(rig.task(task_id), provider=provider))
    silent = SimpleNamespace(status=lambda provider_id: NoNews("unknown"))
    rig.worker = replace(rig.worker, provider=lambda name, endpoint: silent)
    for skipped, held in ((hours - 1, 180), (2, 0)):
        rig.skip(hours=skipped)
        rig.work(task_id)
        assert user.credits() == (1000 - held, 0, held, 0)


def test_racing_workers_keep_three_in_flight_and_a_cancel_returns_the_rest(rig, user, ark):
    ark.hold("running")
    task_id = user.buy(planned(user, shots(*[8] * 5)))
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda index: advance(rig.worker, task_id, index), reversed(range(5))))
    rig.work(task_id)
    task = rig.ledger.get(Task, task_id)

    assert [task.segments[index].status for index in task.agenda] == ["accepted"] * 3 + ["pending"] * 2
    ok(user.post(f"long/tasks/{task_id}/cancel"))
    assert user.credits() == (640, 0, 360, 0)
    ark.release()
    rig.work(task_id)
    assert (user.task(task_id)["status"], len(ark.creates), user.credits()) == (
        "cancelled",
        3,
        (640, 0, 0, 360),
    )


def test_a_chain_ends_at_a_failure_and_carries_on_from_the_same_frame(rig, user, ark):
    offering(rig, takes_first_frame=True)
    turn, orders = planned(user, shots(8, 8, 8), continuity="chain"), watching(rig)
    ark.fail_task(prompt="Scene 2")
    rig.work(first := user.buy(turn))
    assert (statuses(user, first), user.credits()) == (["delivered", "failed", "cancelled"], (880, 0, 0, 120))

    rig.work(second := user.buy(turn, attempt=2))
    frames = [order.first_frame for order in orders]
    assert (len(frames), frames[0], frames[1]) == (4, None, frames[2])
    assert rig.files.read(frames[3].key).startswith(b"\xff\xd8")
    assert (user.task(second)["status"], user.credits()) == ("succeeded", (640, 0, 0, 360))
    assert "join may show" in ok(redo(user, second, 1))["warnings"][0]


@pytest.mark.parametrize(("continuity", "sent"), [("chain", 1), ("none", 3)])
def test_behind_uncertain_orders_the_rest_wait_with_no_execution(rig, user, ark, continuity, sent):
    ark.unlisted = True
    task_id = user.buy(planned(user, continuity=continuity))
    for index in range(sent):
        rig.crash_at(Fault.SENT_BEFORE_RECORDED)
        with pytest.raises(Crash):
            advance(rig.worker, task_id, index)
    rig.skip(minutes=10)

    assert rig.work(task_id) == [None] * 4
    assert (user.task(task_id)["stalled"], len(ark.creates), user.credits()) == (True, sent, (520, 0, 480, 0))
    assert not rig.ledger.get(Task, task_id).needs_execution
    rig.skip(hours=72)
    rig.reconcile()
    rig.work(task_id)
    assert statuses(user, task_id)[3] == ("cancelled" if continuity == "chain" else "delivered")


def test_one_uncertain_order_takes_a_turn_and_the_others_share_the_rest(rig, user, ark):
    ark.accept_then("drop")
    ark.hold()
    task_id = user.buy(planned(user))
    assert (rig.work(task_id)[3] > 0, len(ark.creates)) == (True, 3)
    ark.release()
    rig.work(task_id)
    assert (statuses(user, task_id), user.credits()) == (
        ["uncertain", *["delivered"] * 3],
        (520, 0, 120, 360),
    )


def test_stitching_outlasts_a_dead_execution_an_outage_a_crash_and_a_twin(rig, user, ark):
    turn = planned(user, shots(8, 8))
    task_id = user.buy(turn)
    for index in range(2):
        advance(rig.worker, task_id, index)
    rig.workflow.executions[f"{task_id}-1"] = "closed"
    rig.reconcile()
    assert f"{task_id}-2" in rig.workflow.executions

    rig.files.fails = lambda method, *args: "before" if method == "save" else None
    assert stitch(rig.worker, task_id) > 0

    def dies(method, key, *args):
        if key.endswith(".otio"):
            raise Crash

    rig.files.fails = dies
    with pytest.raises(Crash):
        stitch(rig.worker, task_id)
    rig.files.fails = lambda *call: None
    task = ok(user.post(f"long/tasks/{task_id}/cancel"))
    assert (task["status"], task["stitching"], "videoUrl" in task) == ("running", True, False)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(rig.work, [task_id] * 2))
    assert (seconds_of(user.task(task_id)["videoUrl"]), len(user.run(turn)["artifacts"])) == (16, 2 + 3)
    assert (len(ark.creates), user.credits()) == (2, (760, 0, 0, 240))


@pytest.mark.parametrize(
    ("script", "error", "tries"),
    [(shots(8, 8), Unreadable, 1), (shots(4), OSError, 5)],
    ids=["lasting", "endless"],
)
def test_after_a_failed_stitch_the_next_attempt_holds_nothing(rig, user, ark, tmp_path, script, error, tries):
    def fails(*args, **options):
        raise error("no")

    turn, worker = planned(user, script), rig.worker
    rig.worker = replace(worker, editor=type("Broken", (), {"stitch": fails})())
    task_id = user.buy(turn)
    for _ in range(tries):
        assert user.task(task_id)["status"] != "failed"
        rig.work(task_id)
        rig.skip(minutes=10)
    task, paid, creates = user.task(task_id), user.credits(), len(ark.creates)

    assert (task["status"], task["error"]["code"], task["creditsToRetry"]) == ("failed", "STITCH_FAILED", 0)
    assert ("videoUrl" in task, all("videoUrl" in one for one in task["segments"])) == (creates == 1, True)
    deliver(Client(rig.url, user.key, "en"), Screen("en"), task_id, tmp_path / "out.mp4")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "out.mp4" if creates == 1 else f"out-clip-{number}.mp4": download(one["videoUrl"]).content
        for number, one in enumerate(task["segments"], 1)
    }
    offering(rig, prices={"720p": Decimal(99)})
    rig.worker, second = worker, user.buy(turn, attempt=2)
    assert user.credits() == paid
    rig.work(second)
    assert (user.task(second)["status"], len(ark.creates), user.credits()) == ("succeeded", creates, paid)


def test_a_clip_that_comes_short_shortens_the_video_and_that_is_said(rig, user, ark):
    ark.hold()
    task_id = user.buy(planned(user, shots(8, 8)))
    rig.work(task_id)
    ark.tasks[0].duration = 5
    ark.release()
    rig.work(task_id)
    task = user.task(task_id)

    assert seconds_of(task["videoUrl"]) == 13
    assert ["Segment 1 came 3 s shorter" in warning for warning in task["warnings"]] == [True]
    assert "00:00:05,000 --> 00:00:13,000" in download(task["subtitlesUrl"]).text


def test_a_redo_buys_one_segment_and_can_be_redone_and_the_first_video_stays(rig, user, ark):
    first = user.buy(planned(user, shots(8, 8.5)))
    assert refusal(redo(user, first, 0)) == (409, "REDO_NOT_ALLOWED")
    rig.work(first)
    assert [redo(user, first, index).status_code for index in (2, -1)] == [404, 404]
    assert redo(rig.user(), first, 0).status_code == 404
    assert refusal(redo(user, first, 0, script=" ")) == (400, "EMPTY_SCRIPT")

    turn = ok(
        redo(user, first, 1, script="[Shot 1] New (2s)\nVisual: A lake. --dur 30\nDialogue: Lin: Hello.")
    )
    assert [(one["credits"], one["reused"]) for one in turn["plan"]["segments"]] == [(0, True), (135, False)]
    assert refusal(user.edit(turn, params={"ratio": "1:1"})) == (409, "REDO_NOT_EDITABLE")
    assert user.credits() == (745, 0, 0, 255)
    rig.work(second := user.buy(turn))
    assert (ark.tasks[-1].duration, ark.tasks[-1].prompt) == (9, turn["plan"]["segments"][1]["prompt"])

    rig.work(third := user.buy(ok(redo(user, second, 0, note="in the rain"))))
    assert ("in the rain" in ark.tasks[-1].prompt, len(ark.creates)) == (True, 4)
    assert user.credits() == (490, 0, 0, 510)
    old, new = user.task(first), user.task(third)
    assert seconds_of(old["videoUrl"]) == seconds_of(new["videoUrl"]) == 16.5
    assert ["Hello." in download(task["subtitlesUrl"]).text for task in (old, new)] == [False, True]
    assert json.loads(download(new["timelineUrl"]).text)["name"] in new["videoUrl"]


def test_the_preview_is_of_the_whole_plan(rig, user):
    offering(rig, min_seconds=1, max_seconds=2)
    orders, animatic = [], Flaky(rig.api.animatic)
    animatic.fails = lambda method, *args: orders.extend(args) if method == "create" else None
    rig.change_api(animatic=animatic)
    turn = planned(user, shots(1, 2))

    assert (
        len(turn["plan"]["segments"]),
        seconds_of(ok(user.post(f"{plan_path(turn)}/preview"))["videoUrl"]),
    ) == (2, 3)
    assert orders[0].prompt == shots(1, 2)


def remake_turn(rig, user):
    """A waiting plan to remake an 8 s source in two segments."""
    offering(rig, max_seconds=5, source_prices={"720p": Decimal(20)})
    content, turn = samples.mp4(8, "1:1"), user.say()
    file = Reference(f"inputs/{user.id}/source", sha256(content).hexdigest(), "video/mp4")
    rig.files.write_once(file.key, content, file.content_type)
    changes = (
        Change("own", "product", "Use a flask"),
        Change("added", None, "Add steam", (), True, "it is hot"),
    )
    remake = Remake(SourceVideo(file, 8, 72, 72, has_sound=True), "flexible", changes)
    script = Script((Shot(seconds=4.25), Shot(seconds=3.75)))
    plan = make_plan(rig.api.catalogue, "video", script, Params(), (), "en", remake=remake)[0]
    run = rig.ledger.get(Run, turn["agentRunId"])
    save_plan(rig.api, user.id, run.id, plan)
    rig.ledger.commit(run.with_step(replace(run.steps[-1], plan_hash=plan.hash), rig.now()))
    return turn | {"plan": user.run(turn)["steps"][-1]["plan"]}


def test_a_remake_is_cut_by_segment_and_keeps_its_length_and_sound_though_a_clip_comes_short(
    rig, user, ark, capsys
):
    turn, orders = remake_turn(rig, user), watching(rig)
    Screen("en").show_plan(turn["plan"], 1000)
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("4.25 + 3.75 s", "Use a flask", "Add steam (added: it is hot)"))
    assert refusal(user.edit(turn, removeChanges=["added", "other"])) == (400, "UNKNOWN_CHANGE")
    edited = ok(user.edit(turn, removeChanges=["added"]))
    assert [change["id"] for change in edited["plan"]["changes"]] == ["own"]
    assert refusal(user.confirm(turn)) == (409, "PLAN_STALE")

    task_id = ok(user.post("assistant/chat/remake-long", json=confirmation(edited)))["taskId"]
    assert ok(user.confirm(edited)) == {"taskId": task_id, "idempotent": True}
    ark.hold()
    rig.work(task_id)
    ark.tasks[1].duration = 2
    ark.release()
    rig.work(task_id)

    assert [(played(rig.files.read(one.source.key))[0], one.audio) for one in orders] == [
        (5, False),
        (4, False),
    ]
    assert not any("steam" in order.prompt for order in orders)
    task = user.task(task_id)
    content = download(task["videoUrl"]).content
    with av.open(io.BytesIO(content)) as video:
        assert (played(content)[0], len(video.streams.audio)) == (8, 1)
    assert ("last frame is held" in task["warnings"][0], user.credits()) == (True, (820, 0, 0, 180))


def test_a_source_that_cannot_be_cut_buys_nothing(rig, user, ark):
    task_id = user.buy(remake_turn(rig, user))
    rig.files.fails = lambda method, *args: "before" if method == "save" else None
    rig.work(task_id)
    assert statuses(user, task_id) == ["pending"] * 2

    rig.files.fails = lambda *call: None
    rig.worker = replace(rig.worker, files=(files := Flaky(rig.files)))
    files.save = lambda key, target: target.write_bytes(samples.mp4(4))
    rig.work(task_id)
    assert (user.task(task_id)["error"]["code"], ark.creates, user.credits()) == (
        "INPUT_UNUSABLE",
        [],
        (1000, 0, 0, 0),
    )
