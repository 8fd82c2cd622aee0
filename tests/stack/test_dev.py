import json
import os
import signal
import sqlite3
import sys
from contextlib import closing, suppress

import boto3
import httpx
import pytest

from shotcaller_ops.local.forks import Forks
from tests.doubles.ark import ArkDouble
from tests.support.user import User, download, eventually, ok


@pytest.mark.slow
def test_dev_seeds_its_users_and_its_state_survives_a_restart(shell):
    with shell.dev() as (process, ready, user):
        assert set(ready) == {"url", "consoleUrl", "apiKey", "operatorKey", "awsEndpoint"}
        assert user.credits() == (1000, 0, 0, 0)
        added = User(ready["url"], ready["operatorKey"]).add_user(gift=3)
        waiting = user.say("make a 2 second ad for my flask")
        task_id = user.buy(user.say("make a 1 second ad for my mug"))
        video = download(user.outcome(task_id)["videoUrl"]).content
        added.say("make a 2 second ad for my lamp")
        assert ok(added.delete("account/data"))["files"]
        process.terminate()
        assert (process.wait(), shell.processes()) == (0, [])

    with shell.dev() as (process, again, user):
        assert again["apiKey"] == ready["apiKey"]
        assert User(again["url"], added.key).credits() == (3, 0, 0, 0)
        left = ok(User(again["url"], added.key).delete("account/data"))
        assert (left["records"], left["files"]) == (0, 0)
        assert download(user.task(task_id)["videoUrl"]).content == video
        assert user.outcome(user.buy(waiting))["status"] == "succeeded"
        assert user.credits() == (997, 0, 0, 3)
        assert len(ok(user.get("assistant/runs"))["runs"]) == 2
        # Killing only the command ends its children too.
        assert len(shell.processes()) >= 3
        process.kill()
    eventually(shell.processes, lambda left: not left)


def test_neither_a_kill_nor_a_full_disk_loses_a_claim_or_buys_twice(shell, paid_settings, ark, model):
    ark.hold("running")
    with shell.dev(**paid_settings) as (_, _, user):
        accepted = user.buy()
        eventually(lambda: user.task(accepted)["segments"][0]["status"] == "accepted")
        ark.accept_then("stall")
        in_flight = user.say()
        claimed = user.buy(in_flight)
        eventually(lambda: len(ark.tasks) == 2)
        for pid in shell.processes():
            os.kill(pid, signal.SIGKILL)
    ark.release()

    with (
        ArkDouble() as moved,
        shell.dev(**paid_settings | {"SHOTCALLER_VIDEO_BASE_URL": moved.base_url}) as (process, _, user),
    ):
        assert user.outcome(accepted)["status"] == "succeeded"
        eventually(lambda: user.task(claimed)["status"] == "succeeded")
        assert ok(user.confirm(in_flight)) == {"taskId": claimed, "idempotent": True}
        assert (len(ark.creates), moved.requests, user.credits()) == (2, [], (640, 0, 0, 360))

        # A write that the disk refuses stops the stack before anything is ordered.
        turn = user.say()
        with closing(sqlite3.connect(next(shell.root.rglob("tables.sqlite")))) as disk:
            disk.execute("""
                CREATE TRIGGER full BEFORE INSERT ON items WHEN NEW.item LIKE '%deadline%endpoint%'
                BEGIN SELECT RAISE(FAIL, 'disk is full'); END
            """)
        with suppress(httpx.HTTPError):
            user.confirm(turn)
        assert (process.wait(60), len(ark.creates), moved.creates) == (1, 2, [])
        assert "disk is full" in process.stderr.read()


def test_the_disk_follows_puts_and_deletes_and_ignores_a_resent_transaction(stack):
    dynamo = boto3.client("dynamodb")
    key = {"pk": {"S": "mirrored"}, "sk": {"S": "record"}}
    put = [{"Put": {"TableName": "RunsTable", "Item": key | {"body": {"S": "old"}}}}]

    def on_disk():
        with closing(sqlite3.connect(stack.state / "tables.sqlite")) as disk:
            rows = disk.execute("SELECT item FROM items WHERE key LIKE '%mirrored%'")
            return [json.loads(item)["body"]["S"] for (item,) in rows]

    dynamo.transact_write_items(TransactItems=put, ClientRequestToken="once")
    dynamo.put_item(TableName="RunsTable", Item=key | {"body": {"S": "new"}})
    dynamo.transact_write_items(TransactItems=put, ClientRequestToken="once")
    unchanged = {"TableName": "RunsTable", "Key": key, "ConditionExpression": "attribute_exists(pk)"}
    dynamo.transact_write_items(TransactItems=[{"ConditionCheck": unchanged}])
    assert on_disk() == ["new"]
    dynamo.delete_item(TableName="RunsTable", Key=key)
    assert on_disk() == []


def test_a_web_page_cannot_use_the_emulator(stack):
    with httpx.Client(base_url=stack.aws_endpoint, trust_env=False) as emulator:
        assert emulator.get("/2015-03-31/functions").status_code == 200
        assert (
            emulator.get("/2015-03-31/functions", headers={"Origin": "https://page.test"}).status_code == 403
        )


def test_a_taken_port_or_a_folder_of_other_files_is_refused(shell, stack):
    taken = shell.run("dev", "--port", stack.url.rpartition(":")[2])
    assert (taken.returncode, "in use" in taken.stderr) == (2, True)
    (shell.folder / "tmp").mkdir()
    foreign = shell.run("dev", "--port", "0", "--state", ".")
    assert (foreign.returncode, (shell.folder / "tmp").exists()) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="handlers are forked only on Linux")
def test_a_forked_handler_has_only_its_own_settings_and_can_be_ended(tmp_path):
    (script := tmp_path / "worker.py").write_text("import os\nprint(os.environ, flush=True)\ninput()")
    with closing(Forks()) as forks:
        for name in ("FIRST", "SECOND"):
            handler = forks.Popen([sys.executable, str(script)], cwd=str(tmp_path), env={name: "1"})
            assert (handler.stdout.readline(), handler.poll()) == (f"environ({{'{name}': '1'}})\n", None)
            handler.terminate()
            handler.wait(60)
            assert handler.poll() is not None
