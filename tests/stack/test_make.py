import json
import signal

import pytest

from tests.doubles.chat import REPLY, SCRIPT, model_text
from tests.doubles.samples import jpeg
from tests.support.user import ASK, eventually, ok
from tests.support.videos import played

LAMP = "给这款露营灯做一条12秒的竖屏带货视频"


@pytest.fixture
def customer(operator, shell):
    """A user of the shared stack, at whom the shell's commands are pointed."""
    user = operator.add_user()
    shell.env |= {"SHOTCALLER_URL": user.url, "SHOTCALLER_API_KEY": user.key}
    return user


def test_with_no_keys_it_makes_the_video_asked_for_and_leaves_nothing_behind(shell):
    # As an earlier `make` against a server leaves it.
    (shell.root / "data/shotcaller/make/receipts").mkdir(parents=True)
    done = shell.run("make", LAMP, "--yes", "-o", "out.mp4")

    assert (done.returncode, done.stdout) == (0, f"{shell.folder / 'out.mp4'}\n")
    assert shell.processes() == []
    assert sorted(path.name for path in shell.folder.iterdir()) == ["out.mp4", "out.otio", "out.srt"]
    assert played((shell.folder / "out.mp4").read_bytes()) == (12, 720, 1280)
    assert all(text in done.stderr for text in ("草稿规划器", "露营灯", "12 积分"))


def test_with_only_settings_changed_it_plans_with_a_model_and_generates_through_ark(
    shell, paid_settings, ark, model
):
    done = shell.run("make", LAMP, "--yes", "-o", "out.mp4", "--json", "--top-up", "5", **paid_settings)
    report = json.loads(done.stdout)

    (made,) = ark.tasks
    assert (done.returncode, report["status"], report["task"]["creditsSpent"]) == (0, "succeeded", 180)
    assert (len(model.calls), made.duration, made.ratio) == (1, 12, "9:16")
    assert "Still hot from last night." in made.prompt
    assert played((shell.folder / "out.mp4").read_bytes()) == played(made.content)
    assert "1005" in done.stderr
    stored = b"".join(path.read_bytes() for path in shell.root.rglob("*") if path.is_file())
    assert ark.api_key.encode() not in stored
    assert model.api_key.encode() not in stored


@pytest.mark.slow
def test_ctrl_c_waits_for_orders_in_flight_and_the_same_command_buys_only_the_rest(
    shell, paid_settings, ark, model
):
    command = ("make", "make 4 product photos of my flask", "--yes", "-o", "flask.jpg")
    for _ in range(3):
        ark.accept_then("stall")
    with shell.start(*command, **paid_settings) as first:
        eventually(lambda: len(ark.tasks) == 3)
        first.send_signal(signal.SIGINT)
        assert any("Waiting for the provider" in line for line in first.stderr)
        ark.release()
    assert len(ark.creates) == 3

    assert (shell.run(*command, **paid_settings).returncode, len(ark.creates)) == (0, 4)
    assert sorted(path.name for path in shell.folder.iterdir()) == [
        "flask-2.jpg",
        "flask-3.jpg",
        "flask-4.jpg",
        "flask.jpg",
    ]


@pytest.mark.slow
def test_a_paid_video_waits_for_its_key_without_blocking_other_work(shell, paid_settings, ark, model):
    ark.hold("running")
    with shell.start("make", ASK, "--yes", "-o", "paid.mp4", **paid_settings) as first:
        eventually(lambda: ark.tasks)
        first.terminate()
        assert "not lost" in first.communicate()[1]
    ark.release()

    free = shell.run("make", "make a 1 second ad for a mug", "--yes", "-o", "free.mp4")
    assert (free.returncode, "has no key" in free.stderr) == (0, True)
    assert shell.run("make", ASK, "--yes", "-o", "paid.mp4", **paid_settings).returncode == 0
    assert (played((shell.folder / "paid.mp4").read_bytes()), len(ark.creates)) == (
        played(ark.tasks[0].content),
        1,
    )


@pytest.mark.slow
def test_a_video_is_not_bought_by_a_second_copy_and_is_saved_before_another_takes_its_name(
    shell, customer, ark
):
    ark.hold("running")
    with shell.start("make", ASK, "--yes", "-o", "out.mp4") as first:
        eventually(lambda: ark.tasks)
        again = shell.run("make", ASK, "--yes", "-o", "out.mp4")
        assert (again.returncode, "not bought again" in again.stderr, len(ark.creates)) == (1, True, 1)
        first.kill()
    ark.release()

    assert shell.run("make", "make a 15 second ad for a mug", "--yes", "-o", "out.mp4").returncode == 0
    assert sorted(played(path.read_bytes())[0] for path in shell.folder.glob("*.mp4")) == [12, 15]


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_without_a_yes_nothing_is_bought(shell, customer, ark, typed):
    done = shell.run("make", ASK, typed=typed)

    assert (done.returncode, done.stdout, ark.creates) == (1, "", [])
    assert all(text in done.stderr for text in (REPLY, SCRIPT, "Spend 180 credits?"))
    assert [run["status"] for run in ok(customer.get("assistant/runs"))["runs"]] == ["cancelled"]


def test_it_asks_a_question_then_the_price_then_whether_to_try_again(shell, customer, ark, model):
    model.reply(model_text("Which one?", None, action="clarify", options=["The flask", "The mug"]))
    ark.fail_task()
    (shell.folder / "測試 photo.jpg").write_bytes(jpeg(400, 400))
    done = shell.run("make", ASK, "--image", "測試 photo.jpg", "--ratio", "1:1", typed="2\ny\ny\n")

    assert done.returncode == 0
    assert "The mug" in json.dumps(model.calls[1])
    assert [(made.ratio, len(made.body["content"])) for made in ark.tasks] == [("1:1", 2)] * 2
    assert played((shell.folder / done.stdout.strip()).read_bytes())[0] == 12
    assert customer.credits() == (820, 0, 0, 180)


@pytest.mark.parametrize(
    "mishap",
    [lambda model: model.fail(401), lambda model: model.reply(model_text(script=SCRIPT + " word" * 40))],
    ids=["degraded", "lines too long"],
)
def test_yes_does_not_confirm_a_doubtful_plan(shell, customer, ark, model, mishap):
    mishap(model)
    done = shell.run("make", ASK, "--yes")

    assert (done.returncode, ark.creates, customer.credits()) == (1, [], (1000, 0, 0, 0))
    assert "--yes does not confirm" in done.stderr


@pytest.mark.slow
def test_an_uncertain_order_is_explained_and_repeated_only_when_a_person_says_so(shell, customer, ark):
    ark.unlisted = True
    ark.accept_then("drop")
    for _ in range(2):
        done = shell.run("make", ASK, "--yes", "--json")
        assert (done.returncode, json.loads(done.stdout)["status"], len(ark.creates)) == (1, "uncertain", 1)
        assert "180 credits held" in done.stderr
    assert (shell.run("make", ASK, typed="y\ny\n").returncode, len(ark.creates)) == (0, 2)


def test_a_script_file_whose_lines_do_not_fit_is_retimed_on_request(shell, customer, ark, model):
    rows = ["镜头,时长,画面,台词", "1,2,倒水,这个保温杯装了一整夜还是热的", "2,6,特写,"]
    (shell.folder / "脚本.csv").write_bytes("\r\n".join(rows).encode("gbk"))
    done = shell.run("make", "--script", "脚本.csv", typed="y\ny\n")

    (made,) = ark.tasks
    assert (done.returncode, made.duration, "(3.5s)" in made.prompt, model.requests) == (0, 8, True, [])


@pytest.mark.slow
def test_harvest_prints_cases_that_eval_scores_with_the_model_tiers(
    shell, customer, operator, paid_settings, model
):
    customer.say("a cat surfing at sunset, for ann@shop.example")
    assert shell.run("ops", "harvest").returncode == 1
    case = json.loads(shell.run("ops", "harvest", "--limit", "1", SHOTCALLER_API_KEY=operator.key).stdout)
    assert case["message"] == "a cat surfing at sunset, for [email]"

    (shell.folder / "cases.jsonl").write_text(
        2 * (json.dumps(case | {"expect": {"action": "generate"}}) + "\n")
    )
    model.verdict("reply")
    done = shell.run("eval", "cases.jsonl", "--model", "--json", **paid_settings)
    assert (done.returncode, [json.loads(done.stdout)[name] for name in ("decided", "right")]) == (1, [2, 1])


@pytest.mark.slow
def test_a_new_video_replaces_the_old_ones_companions_unless_they_were_edited(shell, customer):
    for _ in range(2):
        assert shell.run("make", ASK, "--yes", "-o", "out.mp4").returncode == 0
        (shell.folder / "out.srt").write_text("mine")
    assert sorted(path.name for path in shell.folder.iterdir()) == [
        "out.mp4",
        "out.otio",
        "out.srt",
        "out_.srt",
    ]


def test_a_script_goes_to_standard_output_and_a_models_text_stays_text(shell, customer, model):
    model.reply(model_text("[bold]Hi[/bold] \x1b]0;title\x07", action="script"))
    done = shell.run("make", "write a script for my flask")

    assert (done.returncode, done.stdout) == (0, f"{SCRIPT}\n")
    assert "[bold]Hi[/bold] ]0;title" in done.stderr


@pytest.mark.parametrize(
    ("args", "settings", "named"),
    [
        ((" ",), {}, "Say what to make"),
        ((ASK, "--seconds", "999"), {}, "4 to 300"),
        ((ASK, "--skill", "none-such"), {}, "ecom-voiceover"),
        ((ASK, "--state", __file__), {}, "Receipts cannot be kept"),
        (("ad.csv",), {}, "Cannot read ad.csv"),
        ((ASK,), {"SHOTCALLER_API_KEY": ""}, "SHOTCALLER_API_KEY"),
        ((ASK,), {"SHOTCALLER_URL": "", "SHOTCALLER_VIDEO_PROVIDER": "ark"}, "SHOTCALLER_VIDEO_API_KEY"),
        ((ASK,), {"SHOTCALLER_URL": "", "SHOTCALLER_VIDEO_PROVIDER": "sora"}, "animatic, ark"),
        ((ASK,), {"SHOTCALLER_URL": "", "SHOTCALLER_POLL_SECONDS": "soon"}, "SHOTCALLER_POLL_SECONDS"),
    ],
)
def test_bad_input_exits_2_with_its_cause(shell, customer, ark, args, settings, named):
    done = shell.run("make", *args, "--yes", **settings)
    assert (done.returncode, done.stdout, ark.creates) == (2, "", [])
    assert named in done.stderr
