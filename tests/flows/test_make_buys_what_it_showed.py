"""`make` against a plan that changes behind its back."""

import os
import pty
import sys

import pytest

from shotcaller.services.batches.fan_out import release
from shotcaller_ops.cli.client import ApiError, Client
from shotcaller_ops.cli.make.receipts import Receipts
from shotcaller_ops.cli.make.screen import Screen
from shotcaller_ops.cli.make.session import Session
from shotcaller_ops.cli.make.wish import Wish
from shotcaller_ops.cli.terminal import Terminal
from tests.doubles.chat import SCRIPT
from tests.support.long import shots
from tests.support.user import ASK, ok


@pytest.fixture
def make(rig, user, tmp_path):
    """Runs one `make`: with `--yes`, or with a function that answers its questions."""
    rig.workflow.start = lambda task: rig.work(task.id)

    def run(answer=None, client=Client, **asked):
        screen = Screen("en")
        screen.agrees = lambda key, **values: answer()
        wish = Wish("Make the video." if asked else ASK, (), None, None, tmp_path / "out.mp4", **asked)
        return Session(client(rig.url, user.key, "en"), screen, Receipts(tmp_path), wish, not answer).run()

    return run


def offer(user):
    """The newest run's plan, as another client finds it."""
    run = user.run(ok(user.get("assistant/runs"))["runs"][0])
    return run | {"plan": run["steps"][-1]["plan"]}


def test_a_plan_that_is_edited_while_the_price_is_asked_is_not_bought(make, user, ark):
    with pytest.raises(ApiError, match="not this step's current plan"):
        make(lambda: ok(user.edit(offer(user), params={"seconds": 15})))
    assert (ark.creates, user.credits()) == ([], (1000, 0, 0, 0))


def test_ctrl_c_at_the_price_withdraws_the_plan(make, user):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make(interrupt)
    assert offer(user)["status"] == "cancelled"


@pytest.mark.parametrize("confirmed_elsewhere", [False, True])
def test_yes_buys_neither_the_rest_of_an_edited_plan_nor_a_new_one(make, rig, user, ark, confirmed_elsewhere):
    ark.fail_task(prompt="Scene 2")
    assert make(script=shots(8, 8))["task"]["creditsToRetry"] == 120
    edited = ok(user.edit(offer(user), script=shots(8, 15)))
    if confirmed_elsewhere:
        ark.fail_task(prompt="Scene 2")
        user.buy(edited, attempt=2)
    orders = len(ark.creates)

    assert (make(script=shots(8, 8))["status"], len(ark.creates)) == ("not_confirmed", orders)
    assert make(lambda: False, script=shots(8, 8))["plan"]["credits"] == 240
    assert user.credits() == (880, 0, 0, 120)


def test_the_rest_of_a_batch_is_not_bought_at_the_price_of_another_plan(make, rig, user, ark):
    def work(task_id):
        rig.skip(seconds=2.5)
        release(rig.api, rig.workflow, task_id)

    class Working(Client):
        def confirm(self, *args, **options):
            confirmed = super().confirm(*args, **options)
            for task_id in confirmed["taskIds"]:
                work(task_id)
            return confirmed

    asked = {"client": Working, "scripts": (("red", shots(4)), ("blue", shots(4, 8)))}
    ark.fail_task(prompt="Scene 2")
    retry = f"long/batches/{make(**asked)['batchId']}/items/item_2/retry"
    ark.fail_task()
    work(user.buy(ok(user.post(retry, json={"script": shots(5)})), attempt=2))
    ok(user.post(retry, json={"script": shots(4, 8)}))

    assert (make(**asked)["status"], user.credits()) == ("not_confirmed", (940, 0, 0, 60))


def test_a_script_that_is_not_the_one_streamed_is_shown_before_the_price(make, model, capsys):
    class Interrupted(Client):
        def turn(self, body, on_event):
            def hear(event):
                on_event(event)
                if event["type"] == "script_delta":
                    raise ApiError(0, "NO_ANSWER", "")

            return super().turn(body, hear)

    make(lambda: False)
    assert capsys.readouterr().err.count("never leaks") == 1
    make(lambda: False, Interrupted)
    assert SCRIPT in capsys.readouterr().err.partition("Price")[0]


def test_a_yes_that_was_typed_before_the_question_does_not_answer_it(monkeypatch):
    keyboard, device = pty.openpty()
    terminal = Terminal("en")
    with os.fdopen(device) as stdin, os.fdopen(keyboard, "wb", buffering=0) as keys:
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(terminal, "phrase", lambda *_, **__: str(keys.write(b"n\n")))
        keys.write(b"y\n")
        assert not terminal.agrees("make.ask_confirm", credits=180)
