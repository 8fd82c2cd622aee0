"""What a route needs to get past its refusal. It is brought about only when that route is tried."""

import json
import re
from contextlib import nullcontext
from functools import cache
from types import SimpleNamespace

from shotcaller.domain.ledger.searches import callback_token
from shotcaller.domain.ledger.tasks import Task
from shotcaller.ports.dead_letters import Letter
from shotcaller.ports.maintenance import Ruling
from shotcaller.services.batches.fan_out import release
from shotcaller.services.webhooks.sending import deliver
from tests.doubles.chat import model_text, tool_call
from tests.support.long import shots
from tests.support.reviewing import Reviewing, conclude
from tests.support.user import confirmation, ok

_BATCHES = "long/batch-from-script"


class Situations:
    """Each gives the ids by which a request names it."""

    def __init__(self, rig, user, model, ark):
        self._rig, self._user, self._model, self._ark = rig, user, model, ark
        used_up = {
            "steps/.*plan$|create$|remake-long$|runs/{runId}/(cancel|complete)$": self._waiting_plan,
            f"{_BATCHES}$": self._waiting_batch,
            "/interrupts/": self._open_question,
            "reviews/.*(accept|reject)$": self._proposal,
        }
        lasting = {
            "retrospective$": self._ended_review,
            "long/status|redo$": self._finished_video,
            "long/batches/.*(Id}|download|retry)$": self._half_made_batch,
            "admin/uncertain|callbacks": self._lost_order,
            "admin/dead-letters": self._dead_letter,
            "deliveries/.*retry": self._failed_notice,
            "admin/keys": self._spare_key,
            "admin/users/{userId}$": self._spare_user,
            "upload-video": lambda: {"contentType": "video/mp4"},
            "account/data": self._nothing_live,
        }
        self._needs = used_up | {pattern: cache(bring_about) for pattern, bring_about in lasting.items()}

    def ids_for(self, path):
        return next((made() for pattern, made in self._needs.items() if re.search(pattern, path)), {})

    def _waiting_plan(self):
        return _plan_ids(self._user.say())

    def _waiting_batch(self):
        return _plan_ids(self._offer(1))

    def _open_question(self):
        self._model.reply(model_text("Which flask?", None, action="clarify"))
        turn = self._user.say()
        return {"askingRunId": turn["agentRunId"], "interruptId": turn["clarification"]["id"]}

    def _proposal(self):
        self._model.reply(tool_call("read_script"), tool_call("check_script"))
        self._model.reply(conclude())
        review = Reviewing(self._rig, self._user)
        return {"reviewId": review.id, "proposalId": review.work()["proposal"]["id"]}

    def _ended_review(self):
        ids = self._proposal()
        ok(self._user.post(f"assistant/reviews/{ids['reviewId']}/accept"))
        return ids

    def _finished_video(self):
        task_id = self._buy()
        self._rig.work(task_id, rounds=2)
        assert self._user.task(task_id)["status"] == "succeeded"
        return {"taskId": task_id}

    def _half_made_batch(self):
        batch = self._batch(2)
        ok(self._user.post(f"long/tasks/{batch['taskIds'][1]}/cancel"))
        release(self._rig.api, self._rig.workflow, batch["taskIds"][0])
        self._rig.work(batch["taskIds"][0], rounds=2)
        assert self._user.task(batch["taskIds"][0])["status"] == "succeeded"
        return {"batchId": batch["batchId"], "itemId": "item_2"}

    def _lost_order(self):
        self._ark.accept_then("drop")
        self._rig.work(task_id := self._buy())
        (segment,) = self._rig.task(task_id).segments
        assert segment.status == "uncertain"
        token, job = callback_token(task_id, 0, segment.claim.token), self._ark.tasks[-1].id
        return {"taskId": task_id, "token": token, "providerId": job, "id": job}

    def _dead_letter(self):
        """In a queue of its own, since the stack's are shared with other tests. It is there for good."""
        batch = self._batch(1)
        named = {name: batch[name] for name in ("batchId", "taskId")}
        letter = Letter("letter-1", json.dumps(named), self._rig.now(), "receipt")
        dead = SimpleNamespace(
            count=lambda: 1,
            held=lambda: nullcontext([letter]),
            replay=lambda letter, delay_seconds: None,
            discard=lambda letter: None,
        )
        self._rig.change_api(queues=SimpleNamespace(dead_letters=lambda: {"batch": dead}))
        return named | {"messageId": letter.id, "queue": "batch"}

    def _failed_notice(self):
        """Its webhook is deleted, so it fails without being sent."""
        user, rig = self._user, self._rig
        hook = ok(user.post("account/webhooks", json={"url": rig.url}))["id"]
        ok(user.post(f"long/tasks/{self._buy()}/cancel"))
        ok(user.delete(f"account/webhooks/{hook}"))
        notices = ok(user.get("account/webhooks/deliveries"))["deliveries"]
        notice_id = next(one["id"] for one in notices if one["webhookId"] == hook)
        assert deliver(rig.api, rig.api.courier, notice_id).status == "failed"
        return {"deliveryId": notice_id}

    def _spare_key(self):
        with self._rig.user(role="operator") as operator:
            return {"keyId": ok(operator.post(f"admin/users/{self._user.id}/keys", json={}))["keyId"]}

    def _spare_user(self):
        """A cap on the caller would refuse every later purchase."""
        with self._rig.user() as spare:
            return {"userId": spare.id}

    def _nothing_live(self):
        for task_id in list(self._rig.ledger.unfinished(Task, self._user.id)):
            if ok(self._user.post(f"long/tasks/{task_id}/cancel"))["status"] == "uncertain":
                self._rig.resolve(Ruling(task_id, 0, "operator", None))
            self._rig.work(task_id, rounds=2)
        return {}

    def _buy(self):
        return self._user.buy(ok(self._user.edit(self._user.say(), script=shots(4))), force=True)

    def _batch(self, items):
        return ok(self._user.post(_BATCHES, json=confirmation(self._offer(items), force=True)))

    def _offer(self, items):
        return ok(self._user.post(_BATCHES, json={"scripts": [shots(4)] * items}))


def _plan_ids(offer):
    ids = confirmation(offer)
    return ids | {"runId": ids["agentRunId"], "stepId": ids["agentStepId"]}
