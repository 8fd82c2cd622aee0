"""One history: a storm of faults, a calm in which everything must come to rest, and the checks."""

import hashlib
import traceback
from collections import Counter
from dataclasses import dataclass
from functools import partial

from shotcaller.domain.catalogue import remembered_for
from shotcaller.domain.ledger.searches import Search
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.ledger.webhooks import Delivery
from shotcaller.services.recovery.searches import holding
from tests.simulation.checks import Checks
from tests.simulation.people import User, operate
from tests.simulation.purchases import Purchase
from tests.simulation.system import UNCERTAIN_FOR, System
from tests.simulation.world import Broken, World, require

_CALM_PASSES = 8
# Long enough for a claim to lapse, a batch's item to be overdue and a search to be due.
_CALM_PAUSE = 1900


@dataclass(frozen=True)
class Outcome:
    """`fingerprint` is the same only for two histories that went the same way."""

    seed: int
    seen: Counter
    fingerprint: str
    rule: str | None = None
    detail: str = ""

    def complaint(self, plant=None):
        options = f"--seed {self.seed}" + (f" --plant {plant}" if plant else "")
        return f"{self.detail}\n  Replay it: python -m tests.simulation {options}"


def play(seed, tell=None):
    world = World(seed, tell)
    system, failure = System(world), ()
    with system.installed():
        try:
            users = _storm(system)
            _calm(system, users)
            Checks(system, users).run()
        except Broken as broken:
            failure = (broken.rule, str(broken))
        except Exception:
            failure = ("no bug", traceback.format_exc())
    store = system.store
    world.seen.update(
        {"port calls": world.calls, "transactions": len(store.journal)}
        | {"tasks": len(store.ever(Task)), "orders accepted": len(system.provider.jobs)}
    )
    ending = repr((world.time, world.calls, world.random.random()))
    return Outcome(seed, world.seen, hashlib.sha256(ending.encode()).hexdigest()[:16], *failure)


def _storm(system):
    world, pick, users = system.world, system.world.random.choice, []
    chances, world.chances = world.chances, {}
    world.spawn("setup", lambda: users.extend(User(system, number) for number in range(pick((1, 1, 2)))))
    world.run()
    world.chances, lasts = chances, pick((60, 240, 240, 480))
    if world.random.random() < 0.02:
        system.provider.throttles_until = 1000
    if world.random.random() < 0.15:
        # Only orders that are lost together can be taken for each other.
        chances |= {"create lost": 0.35, "create's answer lost": 0.7, "callback lost": 0.7}

    for number in range(pick((1, 2, 2))):
        world.spawn(f"purchase {number}", Purchase(pick(users), number).play, pick((0, 0, 20)))
    if pick((False, False, True)):
        world.spawn("shopping", pick(users).spend_otherwise, pick((0, 0, 20, 60)))
    for moment in range(world.random.randrange(60), lasts, 60):
        world.spawn(f"maintenance {moment}", system.maintain, moment)
        if pick((True, False, False, False)):
            world.spawn("ops reconcile", partial(system.maintain, eager=True), moment)
        if pick((True, False, False)):
            world.spawn("operator", partial(operate, system), moment + pick((0, 30)))
        if pick((True, False, False)):
            world.spawn("pruning", partial(system.maintain, do="prune"), moment + pick((0, 30)))
    world.spawn("weather", world.calm, lasts)
    world.run()
    return users


def _calm(system, users):
    """Whatever waits in sight is then left to its time-out, after which a task's next segments may wait."""
    for _ in range(_CALM_PASSES):
        _maintain_until(system, lambda: _neither_finished_nor_in_sight(system) + _not_fetched(system, users))
        if not (live := [task for task in system.store.all(Task) if task.unfinished]):
            break
        system.world.saw("left waiting in sight")
        unheard_of = any(one.status == "accepted" for task in live for one in task.segments)
        system.world.time += (remembered_for("ark") if unheard_of else UNCERTAIN_FOR).total_seconds()
        system.world.spawn("maintenance", system.maintain)
        system.world.run()
    _maintain_until(system, lambda: _not_done(system) + _not_fetched(system, users))


def _maintain_until(system, stragglers):
    world, left = system.world, []

    def passes():
        left[:] = stragglers()
        if left:
            world.sleep(_CALM_PAUSE)
            system.maintain()

    for _ in range(_CALM_PASSES):
        world.spawn("maintenance", passes)
        world.run()
        if not left:
            return
    require(False, "comes to rest", *left)


def _neither_finished_nor_in_sight(system):
    """An operator's lists show lost orders and dead letters, and a task says why no result comes."""
    live = [task for task in system.store.all(Task) if task.unfinished]
    listed = {(one.task_id, one.index) for one in holding(system.api, 100, None).items} if live else ()
    dead = {letter.field("taskId") for letter in system.batches.letters}

    def waits(task, segment):
        if segment.status == "accepted":
            return segment.error and system.provider.jobs[segment.provider_id].fate
        return segment.status == "uncertain" and (task.id, segment.index) in listed

    def in_sight(task):
        sent = [one for one in task.segments if one.status in ("claimed", "uncertain", "accepted")]
        return all(waits(task, one) for one in sent) if sent else task.status == "queued" and task.id in dead

    return [task.id for task in live if not in_sight(task)]


def _not_fetched(system, users):
    """What the provider made, and reported by a callback."""
    kept = {task.id: task for task in system.store.all(Task) if not any(user.erases(task) for user in users)}
    reported = (job for job in system.provider.jobs.values() if job.reported and job.made)
    ours = ((job.id, *job.sender) for job in reported if job.sender[0] in kept)
    return [job_id for job_id, task_id, index in ours if not kept[task_id].segments[index].file]


def _not_done(system):
    store = system.store
    return [
        *(task.id for task in store.all(Task) if task.unfinished),
        *(search.id for search in store.all(Search) if search.holding),
        *(notice.id for notice in store.all(Delivery) if notice.status == "pending"),
    ]
