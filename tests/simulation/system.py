"""The product's services and handlers, wired to one world."""

import asyncio
import logging
import random
import secrets
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cache
from inspect import unwrap
from types import SimpleNamespace

from shotcaller.domain.catalogue import build_catalogue
from shotcaller.domain.ledger.webhooks import Receipt
from shotcaller.domain.problems import Problem
from shotcaller.ports.errors import Unavailable
from shotcaller.services.batches.fan_out import release
from shotcaller.services.deps import Deps
from shotcaller.services.generation.worker import Worker
from shotcaller.services.reconcile import Maintainer
from shotcaller.services.recovery.searches import caller, note_lead
from shotcaller.services.turn.deps import TurnDeps
from shotcaller.services.webhooks.sending import deliver
from shotcaller_functions import generation, maintenance
from tests.simulation.ledger import TroubledLedger
from tests.simulation.media import Media, MemoryFiles
from tests.simulation.provider import CountingProvider
from tests.simulation.queues import MemoryQueue
from tests.simulation.turns import asyncio_in, turn
from tests.simulation.workflow import MemoryWorkflow
from tests.simulation.world import EPOCH, Remote, require

CATALOGUE = build_catalogue("ark")
UNCERTAIN_FOR = timedelta(hours=72)
# Short enough for pruning to race with the next attempt.
EVENTS_KEPT_FOR = timedelta(seconds=10)
_API_SECONDS = 29
_STREAM_SECONDS = 900
_MAINTENANCE_SECONDS = 300


class Receiver:
    """The users' end of their webhooks."""

    def __init__(self, world):
        self._world = world
        self.heard = {}

    def check(self, url):
        pass

    def post(self, url, headers, body):
        self._world.gap("courier.post", headers["webhook-id"])
        if self._world.suffers("receiver down"):
            return Receipt(503)
        self.heard[headers["webhook-id"]] = body
        return Receipt(200)


class System:
    """`store`, `bucket`, `provider`, `batches` and `receiver` are the far ends, where the checks look."""

    def __init__(self, world):
        self.world, self.store = world, TroubledLedger(world)
        self.bucket = MemoryFiles(self.store.journal)
        self.provider, self.receiver = CountingProvider(world, self._called_back), Receiver(world)
        self.batches = MemoryQueue(world, "batch", self._release, 120)
        self.queue = Remote(world, "batches", self.batches, ("send",))
        self.workflow = Remote(world, "workflow", MemoryWorkflow(world), ("start",))
        shared = {
            "ledger": Remote(world, "ledger", self.store, ("commit", "remove", "drop")),
            "files": Remote(world, "files", self.bucket, ("write", "remove_under")),
            "notices": Remote(world, "notices", MemoryQueue(world, "notice", self._deliver, 30), ("send",)),
            "catalogue": CATALOGUE,
            "now": world.now,
            "fault": world.fault,
        }
        media, callbacks = Media(world), world.random.choice(("", "callbacks"))
        self.api = Deps(**shared)
        self.stream = TurnDeps(**shared, chat=None, images=None, sheets=None, analyses=None, reviews=None)
        self.worker = Worker(
            **shared,
            provider=lambda name, endpoint: self.provider,
            endpoint="simulated",
            callbacks=lambda: callbacks,
            images=media,
            videos=media,
            editor=media,
            timelines=media,
            poll_seconds=15,
            claim_time=timedelta(seconds=150),
        )
        self.maintainer = Maintainer(
            **shared,
            workflow=self.workflow,
            worker=lambda: self.worker,
            reviews=None,
            batches=self.queue,
            dead_batches=self.batches,
            uncertain_for=UNCERTAIN_FOR,
            events_kept_for=EVENTS_KEPT_FOR,
        )

    def request(self, service, *args):
        """One call of an HTTP function: its result, the `Problem` that refused it, or None for no answer."""
        self.world.note("requests", service.__name__, *args)
        seconds, deps = (_STREAM_SECONDS, self.stream) if service is turn else (_API_SECONDS, self.api)
        try:
            result = self.world.invoke(seconds, service, deps, *args)
        except Problem as problem:
            self.world.saw(f"refused with {problem.key}")
            return problem
        if result:
            self.world.saw(service.__name__)
        return result

    def maintain(self, **event):
        return self.world.invoke(
            _MAINTENANCE_SECONDS, unwrap(maintenance.handler), {"seconds": 45, **event}, None
        )

    @contextmanager
    def installed(self):
        """Give the product this world's clock and chance, and its handlers this wiring."""
        world, log = self.world, logging.getLogger("shotcaller")
        stand_ins = {
            time: SimpleNamespace(
                monotonic=lambda: world.time, time=lambda: EPOCH.timestamp() + world.time, sleep=world.sleep
            ),
            random: world.random,
            asyncio: asyncio_in(world),
            secrets: SimpleNamespace(
                token_hex=lambda size: world.random.randbytes(size).hex(), token_bytes=world.random.randbytes
            ),
        }
        changes = [
            *((module, real.__name__, stand_ins[real]) for module, real in _importers(*stand_ins)),
            (generation, "_worker", lambda: self.worker),
            (maintenance, "_maintainer", lambda: self.maintainer),
            (log, "handlers", [_Surprises()]),
            (log, "propagate", False),
        ]
        with ExitStack() as undo:
            for target, name, value in changes:
                undo.callback(setattr, target, name, getattr(target, name))
                setattr(target, name, value)
            undo.callback(log.setLevel, log.level)
            log.setLevel(logging.ERROR)
            undo.callback(world.end)
            yield

    def _release(self, message):
        release(self.api, self.workflow, message["taskId"])

    def _deliver(self, message):
        deliver(self.api, self.receiver, message["deliveryId"])

    def _called_back(self, url, provider_id):
        def callback(deps):
            note_lead(deps, *caller(deps, url.partition("?token=")[2]), provider_id)

        return self.request(callback) is True


class _Surprises(logging.Handler):
    """Maintenance survives any exception, so a bug there shows only in its log."""

    def emit(self, record):
        error = record.exc_info and record.exc_info[1]
        require(not error or isinstance(error, Unavailable | OSError), "no bug", record.msg, repr(error))


@cache
def _importers(*libraries):
    ours = [
        one
        for name, one in sys.modules.items()
        if name.startswith(("shotcaller.services", "shotcaller.domain"))
    ]
    return [
        (module, real) for module in ours for real in libraries if vars(module).get(real.__name__) is real
    ]
