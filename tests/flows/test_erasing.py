import importlib
import pkgutil
import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import boto3
import pytest

import shotcaller
from shotcaller.domain.ledger.analyses import Job, Video
from shotcaller.domain.ledger.records import Stored
from shotcaller.domain.ledger.runs import Run
from shotcaller.services.audit import audit_user
from shotcaller.services.erasure import erasing
from shotcaller.services.erasure.inventory import ERASED, KEPT, prefixes_of
from shotcaller.services.payloads import load_plan
from shotcaller_functions import api
from shotcaller_ops.local.deployment import BUCKET
from tests.doubles.chat import SCRIPT
from tests.doubles.samples import jpeg
from tests.support.analysing import upload_video
from tests.support.rig import Crash
from tests.support.routes import served_routes
from tests.support.user import confirmation, download, ok, refusal

DATA, BATCH = "account/data", "long/batch-from-script"
CORE = Path(shotcaller.__file__).parent
SOURCES = {path: path.read_text("utf-8") for path in CORE.rglob("*.py")}


def stored(*users):
    """Every item, and every file that the stack's own users cannot have written, by its key."""
    scan = boto3.client("dynamodb").get_paginator("scan")
    pages = (
        page for table in ("RigRunsTable", "RigAccountsTable") for page in scan.paginate(TableName=table)
    )
    items = {f"{one['pk']['S']} {one['sk']['S']}": one for page in pages for one in page["Items"]}
    files = boto3.client("s3").get_paginator("list_objects_v2").paginate(Bucket=BUCKET).search("Contents[]")
    marks = ("work/animatic/", "studies/shared", *(user.id for user in users))
    return items | {
        file["Key"]: file["ETag"] for file in files if file and any(m in file["Key"] for m in marks)
    }


def kinds(keys):
    return {re.split("[#/]", key)[0] for key in keys}


def made(rig, user, turn):
    task_id = user.buy(turn, force=True)
    rig.work(task_id, rounds=4)
    assert user.task(task_id)["status"] == "succeeded"
    return task_id


def reviewed(user, turn):
    asked = {"conversationId": turn["conversationId"], "request": "check the claims in shot 1"}
    return ok(user.post("assistant/reviews", json=asked))["agentRunId"]


def short_ad(user, **fields):
    return user.say("make a 4 second ad for my steel flask", **fields)


def test_every_kind_of_record_and_every_folder_is_erased_or_declared_kept():
    for module in pkgutil.walk_packages(shotcaller.__path__, "shotcaller."):
        if "stored_as =" in SOURCES.get(CORE.parent / f"{module.name.replace('.', '/')}.py", ""):
            importlib.import_module(module.name)

    def descendants(kind):
        return {kind}.union(*map(descendants, kind.__subclasses__()))

    ours = (kind for kind in descendants(Stored) if kind.__module__.startswith("shotcaller."))
    known = {kind for kind in ours if "stored_as" in vars(kind)}
    declared = [kind for row in ERASED for kind in (row.kind, *row.logs)] + list(sum(KEPT.values(), ()))
    assert known == set(declared), "list it in services/erasure/inventory.py"
    assert len(declared) == len(known)

    owners_folder = re.compile(r'f"([a-z/]+)/\{(?:\w+\.)?(?:owner|user_id)\}')
    folders = {folder for source in SOURCES.values() for folder in owners_folder.findall(source)}
    assert {f"{folder}/me/" for folder in folders} == set(prefixes_of("me")[:-1])


def test_erasing_takes_all_that_a_user_made_and_nothing_else(rig, user):
    other, photo = rig.user(), jpeg(400, 400)
    theirs = short_ad(other, assets=[{"assetId": other.upload(photo)["assetId"]}])
    their_task = other.buy(theirs, force=True)
    rig.files.write("studies/shared.json", b"{}", "application/json")
    before = stored(user, other)

    ok(user.post("account/webhooks", json={"url": rig.url}))
    ok(user.post("account/products", json={"productName": "flask"}))
    ok(user.put("account/preferences", json={"ratio": "9:16"}))
    video = rig.ledger.get(Video, upload_video(user, b"clip"))
    turn = short_ad(user, assets=[{"assetId": user.upload(photo)["assetId"]}], clientTurnId="first")
    task_id = user.buy(turn, force=True)
    refused = user.delete(DATA)
    assert (refusal(refused), refused.json()["taskId"]) == ((409, "TASK_STILL_LIVE"), task_id)
    made(rig, user, turn)
    batch = ok(user.post(BATCH, json={"scripts": [SCRIPT, SCRIPT.replace("flask", "mug")]}))
    batch_id = ok(user.post(BATCH, json=confirmation(batch, force=True)))["batchId"]
    ok(user.post(f"long/batches/{batch_id}/cancel"))
    ok(user.post("account/documents", json={"name": "facts.txt", "text": "The flask holds a litre."}))
    reviewed(user, turn)
    waiting = short_ad(user)
    rig.api.animatic.create(
        load_plan(rig.api, user.id, waiting["agentRunId"], waiting["plan"]["planHash"]).order(0, user.id)
    )
    credits, entries = user.credits(), ok(user.get("account/entries"))
    assert kinds(stored(user, other).keys() - before.keys()) >= {
        *("run", "conversation", "script", "task", "video", "product", "preferences", "delivery", "batch"),
        *("review", "shelf", "uploads", "inputs", "plans", "documents", "results", "work"),
    }

    def slow(method, *args):
        rig.skip(seconds=3 * (method == "remove"))

    def dying(method, *args):
        if method == "drop" or rig.ledger.dead:
            rig.ledger.dead = True
            raise Crash

    rig.ledger.fails, rig.ledger.dead = dying, False
    with pytest.raises(Crash):
        erasing.erase_everything(rig.api, user.id)
    rig.ledger.fails, statuses = slow, []
    assert refusal(user.confirm(waiting, force=True)) == (409, "ERASURE_UNDER_WAY")

    rig.ledger.commit(
        video.with_job(
            "en", replace(Job.asked(rig.now()), worker="at work", due=rig.now() + timedelta(hours=1))
        )
    )
    while (answer := user.delete(DATA)).json()["records"]:
        statuses.append(answer.status_code)
    assert rig.ledger.get(Video, video.id)
    rig.skip(hours=1)
    while statuses[-1] == 202:
        statuses.append(user.delete(DATA).status_code)
    assert (set(statuses[:-1]), statuses[-1]) == ({202}, 200)

    after = stored(user, other)
    assert kinds(after.keys() - before.keys()) - {"health"} == {"account", "webhook", "provider-task"}
    mine = (key for key in before if user.id in key or key.startswith("health#"))
    untouched = before.keys() - set(mine)
    assert {key: after.get(key) for key in untouched} == {key: before[key] for key in untouched}
    assert (user.credits(), ok(user.get("account/entries"))) == (credits, entries)
    assert audit_user(rig.api, user.id).findings == []
    for method, path in served_routes(api):
        if method == "GET" and "{" not in path and not path.startswith("admin/"):
            assert (
                "flask" not in user.get(path, params={"q": "litre"}).raise_for_status().text
                or "public" in path
            )
    assert user.confirm(turn).status_code == user.get(f"long/status/{task_id}").status_code == 404
    assert ok(user.delete(DATA)) == {"done": True, "records": 0, "files": 0, "nextCursor": None}
    user.buy(short_ad(user, clientTurnId="first"), force=True)
    assert other.task(their_task)["status"] == "queued"


def test_deleting_a_conversation_leaves_the_others_whole(rig, user, monkeypatch):
    monkeypatch.setattr(erasing, "_PAGE", 2)
    older = short_ad(user)
    first = short_ad(user)
    task_id = user.buy(first, force=True)
    newer = [short_ad(user) for _ in range(3)]
    last = user.say("hello", after=first)
    path, live = f"assistant/conversations/{first['conversationId']}", user.buy(older, force=True)
    assert user.delete(path).json()["taskId"] == task_id
    made(rig, user, first)
    review_id = reviewed(user, first)

    rig.ledger.fails = lambda method, *args: rig.skip(seconds=8 * (method == "owned"))
    answers = [user.delete(path).json()]
    while not answers[-1]["done"]:
        answers.append(user.delete(path, params={"cursor": answers[-1]["nextCursor"] or ""}).json())
        assert len(answers) < 9
    assert answers[0]["nextCursor"]

    gone = (first["conversationId"], first["agentRunId"], last["agentRunId"], task_id, review_id)
    assert [key for key in stored(user) if any(one in key for one in gone)] == []
    assert user.delete(path).status_code == 404
    assert len(ok(user.get("assistant/runs"))["runs"]) == 4
    assert [user.run(turn)["status"] for turn in newer] == ["waiting_input"] * 3
    assert ok(user.get(f"assistant/conversations/{older['conversationId']}/script"))
    rig.work(live, rounds=4)
    download(user.task(live)["videoUrl"])


def test_a_turn_sent_again_after_an_erasure_buys_a_task_of_its_own(rig, user):
    first = made(rig, user, user.say(clientTurnId="again"))
    ok(user.delete(DATA))
    second = user.buy(user.say(clientTurnId="again"), force=True)
    assert second != first
    assert rig.workflow.state(rig.task(second)) == "running"


def test_maintenance_counts_a_live_task_without_its_run_as_a_failure(rig, user):
    task = rig.task(user.buy(user.say()))
    run = rig.ledger.get(Run, task.run_id)
    rig.workflow.executions[task.execution_name] = "closed"
    rig.ledger.remove(run)
    failures = rig.maintainer.reconcile(600).failures
    rig.ledger.commit(replace(run, version=0))
    assert failures == 1
