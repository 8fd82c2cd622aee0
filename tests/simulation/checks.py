"""The promises, checked against the provider's books, the users' memory and what is stored.

The sums here are worked out afresh: none is left to the product's own rules.
"""

import math
from collections import Counter
from datetime import timedelta

from shotcaller.domain.encoding import digest
from shotcaller.domain.ledger.accounts import Account, Entry, Grant
from shotcaller.domain.ledger.batches import Batch
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.library import Unlock
from shotcaller.domain.ledger.runs import Event, Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.ledger.webhooks import Delivery
from shotcaller.domain.plans import BatchPlan
from shotcaller.domain.prompts.limits import UNLOCK_CREDITS
from tests.simulation.ledger import LONGEST_LAG
from tests.simulation.world import require

_ALL = 10**6


class Checks:
    """For a history in which every task has ended. The provider refuses a second order as it comes."""

    def __init__(self, system, users):
        self._system, self._store, self._users = system, system.store, {user.id: user for user in users}
        self._tasks = {task.id: task for task in self._store.ever(Task)}
        self._jobs = {job.sender: job for job in system.provider.jobs.values()}
        self._plans, self._prices, self._moves = {}, Counter(), {}

    def run(self):
        self._replay_the_journal()
        self._only_what_was_confirmed()
        for task in self._tasks.values():
            for segment in task.segments:
                self._segment(task, segment)
            self._film(task)
        for user in self._users.values():
            self._credits(user)
            self._notices(user)
            self._erased(user)
        for run in self._store.ever(Run):
            self._events(run)

    def _replay_the_journal(self):
        """What must hold after every transaction, and not only at the end."""
        latest, held = {}, Counter()
        for earlier, transaction in enumerate(self._store.journal):
            for old, new in transaction:
                if isinstance(new, Account):
                    held[new.id] += new.balance.held - (old.balance.held if old else 0)
                elif isinstance(new, Task):
                    held[new.owner] -= new.hold.total - (old.hold.total if old else 0)
                    self._changed(old, new) if old else self._made(new, latest.values(), earlier)
                    if old and old.unfinished and not new.unfinished:
                        self._had_what_it_needed(new, earlier)
                    latest[new.id] = new
                elif isinstance(new, Run) and old and new.pruned_seq > old.pruned_seq:
                    require(old.finished, "events gapless", new.id, "was pruned while", old.status)
                elif isinstance(new, Run) and old and old.pruned_seq and old.finished and not new.finished:
                    self._system.world.seen["pruned run revived"] += 1
            require(not any(held.values()), "credits conserved", "holds differ from their tasks by", held)

    def _made(self, task, others, earlier):
        """`earlier` counts the transactions before the one that made it."""
        withdrawn = self._users[task.owner].withdrawn.get(task.run_id, math.inf)
        still_open = task.attempt > 1 or earlier < withdrawn
        require(still_open, "only what was confirmed", task.id, "buys a plan that was withdrawn")
        same = [one for one in others if (one.run_id, one.step_id) == (task.run_id, task.step_id)]
        require(
            not any(one.unfinished for one in same), "bought once", task.id, "runs beside an earlier attempt"
        )
        for attempt in (one for one in same if one.plan_hash == task.plan_hash):
            again = [
                new.index
                for old, new in zip(attempt.segments, task.segments, strict=True)
                if old.file and not new.file
            ]
            require(not again, "bought once", task.id, "buys delivered segments", again)

    def _had_what_it_needed(self, task, earlier):
        """Until it ended, after `earlier` transactions."""
        removed = self._store.removed | self._system.bucket.removed
        needs = [(Run, task.run_id), task.member and (Batch, task.member.batch_id), *_files(task)]
        needs += [key for key in self._system.bucket.removed if f"{task.run_id}/{task.plan_hash}" in key]
        lacked = [need for need in needs if removed.get(need, math.inf) <= earlier]
        require(not lacked, "nothing lost", task.id, "was live without", lacked)

    def _changed(self, old, new):
        require(old.outcome in (None, new.outcome), "nothing lost", new.id, "had ended as", old.outcome)
        require(old.film in (None, new.film), "nothing lost", new.id, "had a video")
        for before, after in zip(old.segments, new.segments, strict=True):
            require(before.file in (None, after.file), "nothing lost", new.id, "had a clip", after.index)
            if before.status != after.status:
                sent = old.cancel_requested and after.status == "claimed"
                require(not sent, "only what was confirmed", new.id, "was claimed after its cancel")
                self._moves.setdefault((new.id, after.index), []).append(after.status)
                self._system.world.seen[f"{before.status} > {after.status}"] += 1
            for resolution in after.resolutions[len(before.resolutions) :]:
                self._system.world.seen[
                    f"{'found' if resolution.provider_id else 'given up'} by {resolution.by}"
                ] += 1

    def _only_what_was_confirmed(self):
        """Each task answers a confirmation of its own, and each order is that plan's."""
        consents = {
            (user.id, *_named(asked)): plan for user in self._users.values() for asked, plan in user.consents
        }
        bought_whole = {
            task_id: (batch.run_id, batch.step_id, attempt, batch.plan_hash)
            for batch in self._store.ever(Batch)
            for attempt, task_ids in enumerate(batch.confirmations, 1)
            for task_id in task_ids
        }
        used = set()
        for task in self._tasks.values():
            named = bought_whole.get(task.id, (task.run_id, task.step_id, task.attempt, task.plan_hash))
            plan = consents.get((task.owner, *named))
            if isinstance(plan, BatchPlan):
                plan = next(item.plan for item in plan.items if item.id == task.member.item_id)
            require(plan and plan.hash == task.plan_hash, "only what was confirmed", task.id)
            require(
                (named, task.step_id) not in used, "bought once", "one confirmation made two tasks", named
            )
            used.add((named, task.step_id))
            self._plans[task.id] = plan
        for sender, job in self._jobs.items():
            require(sender and sender[0] in self._plans, "only what was confirmed", job.id, "has no task")
            require(_fits(job, self._plans[sender[0]], sender[1]), "only what was confirmed", job.order)

    def _segment(self, task, segment):
        job, plan = self._jobs.get((task.id, segment.index)), self._plans[task.id]
        user, where, moves = (
            self._users[task.owner],
            (task.id, segment.index),
            self._moves.get((task.id, segment.index), ()),
        )
        if not segment.file:
            # An order that was given up cannot always be found. One that the provider reported can.
            traced = job and (job.reported or segment.provider_id) and not user.erases(task)
            excused = not job or not job.made or (segment.resolutions and not traced)
            require(excused, "nothing lost", *where, "is", segment.status, "though the provider made it")
            return
        clip = self._system.provider.jobs.get(self._system.bucket.ever.get(segment.file.key, b"").decode())
        require(clip and clip.made, "nothing lost", *where, "has no whole clip")
        maker = self._tasks[clip.sender[0]]
        ours = clip is job if moves else not job and maker.owner == task.owner
        # A lost order that was erased no longer stops its like from taking its clip. guarantees.md says so.
        ours = ours or (segment.resolutions and (Task, maker.id) in self._store.removed)
        require(
            ours and _fits(clip, plan, segment.index),
            "the right clip",
            *where,
            "has",
            clip.id,
            "of",
            clip.sender,
        )
        if moves and "failed" not in moves:
            self._prices[task.id] += plan.segments[segment.index].credits

    def _film(self, task):
        if task.outcome == "succeeded":
            require(
                all(one.file for one in task.segments), "nothing lost", task.id, "succeeded without a clip"
            )
        if task.outcome == "succeeded" and task.kind == "video":
            bucket = self._system.bucket.ever
            clips = b"+".join(bucket[one.file.key] for one in task.segments)
            require(
                task.film and bucket.get(task.film.video.key) == clips,
                "nothing lost",
                task.id,
                "has no video",
            )

    def _credits(self, user):
        """A payment takes gift credits first, and the pools end as if only what arrived had been bought."""
        pools, taken, returned = Counter(), {}, {}
        for entry in self._gapless(Entry, user.id, self._store.get(Account, user.id).last_entry_seq):
            change = entry.change
            if entry.kind in ("hold", "unlock"):
                gift = min(pools["gift"], change.held + change.spent)
                taken[entry.reference] = Counter(gift=gift, paid=change.held + change.spent - gift)
                pools.subtract(taken[entry.reference])
            elif entry.kind == "release":
                returned.setdefault(entry.reference, Counter()).update(gift=change.gift, paid=change.paid)
            if entry.kind in ("grant", "release"):
                pools.update(gift=change.gift, paid=change.paid)
            require(min(pools.values()) >= 0, "credits conserved", user.id, "is overdrawn")

        counted = [
            one
            for name, one in user.grants.items()
            if name == "opening" or self._store.get(Grant, digest(user.id, name))
        ]
        left = Counter(gift=sum(one.gift for one in counted), paid=sum(one.paid for one in counted))
        prices = {task.id: self._prices[task.id] for task in self._tasks.values() if task.owner == user.id}
        prices |= {one.skill_id: UNLOCK_CREDITS for one in self._store.all(Unlock) if one.owner == user.id}
        for reference, price in prices.items():
            hold = taken.get(reference, Counter())
            paid = hold.total() - returned.get(reference, Counter()).total()
            require(paid == price, "pays the confirmed price", reference, "cost", paid, "and not", price)
            left.subtract(gift=min(hold["gift"], price), paid=max(0, price - hold["gift"]))
        balance = self._store.get(Account, user.id).balance
        found, due = (
            (balance.gift, balance.paid, balance.held, balance.spent),
            (left["gift"], left["paid"], 0, sum(prices.values())),
        )
        require(found == due, "credits conserved", user.id, "has", found, "and not", due)

    def _notices(self, user):
        notices = [one for one in self._store.ever(Delivery) if one.owner == user.id]
        due = [
            (one.id, f"task.{one.outcome}")
            for one in self._tasks.values()
            if one.owner == user.id and user.has_webhook
        ]
        require(sorted((one.task_id, one.type) for one in notices) == sorted(due), "told once", user.id)
        unheard = {(Delivery, one.id) for one in notices if one.id not in self._system.receiver.heard}
        if any(not erasure.conversation_id for erasure in user.erasures):
            unheard -= self._store.removed.keys()
        require(not unheard, "told once", "a notice never came")

    def _erased(self, user):
        """What no index can have missed goes with an erasure that is done, and nothing goes without one."""
        bucket, lag = self._system.bucket, timedelta(seconds=LONGEST_LAG)
        for kind in (Conversation, Run, Batch, Task):
            for record in (one for one in self._store.ever(kind) if one.owner == user.id):
                files = _files(record) if kind is Task else ()
                left = [bool(self._store.get(kind, record.id)), *(key in bucket for key in files)]
                require(all(left) or user.erases(record), "erased as asked", record.id, "is not whole")
                due = (one for one in user.erasures if one.done and record.created_at + lag < one.began)
                gone = any(user.covers(erasure, record) for erasure in due)
                require(not (gone and any(left)), "erased as asked", record.id, "is left", left)

    def _events(self, run):
        told = {}
        events = self._store.ever_logged(run)
        require(_numbers(events) == list(range(1, run.last_event_seq + 1)), "events gapless", run.id)
        if not self._users[run.owner].erases(run):
            self._gapless(Event, run.id, run.last_event_seq, after=run.pruned_seq)
        self._system.world.seen["runs pruned"] += bool(run.dropped_seq)
        for event in events:
            if event.type == "segment.updated":
                told.setdefault((event.data["taskId"], event.data["index"]), []).append(event.data["status"])
        moves = {key: made for key, made in self._moves.items() if self._tasks[key[0]].run_id == run.id}
        require(told == moves, "events gapless", run.id, "tells", told, "of", moves)
        for step in (step for step in run.steps if step.task_id):
            ended = run.finished and step.status == self._tasks[step.task_id].outcome
            require(ended, "comes to rest", run.id, "is", run.status, "with", step.id, step.status)

    def _gapless(self, kind, record_id, last, after=0):
        items = self._store.after(kind, record_id, after, _ALL)
        require(_numbers(items) == list(range(after + 1, last + 1)), "events gapless", record_id)
        return items


def _numbers(items):
    return [item.seq for item in items]


def _files(task):
    return [file.key for file in (task.video, *(one.file for one in task.segments)) if file]


def _named(asked):
    return asked.run_id, asked.step_id, asked.attempt, asked.plan_hash


def _fits(job, plan, index):
    order, planned = job.order, plan.segments[index]
    sent = (order.model, order.prompt, order.seconds, order.ratio, order.resolution, order.audio)
    return sent == (plan.model, planned.prompt, planned.seconds, plan.ratio, plan.resolution, plan.audio)
