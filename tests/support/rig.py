"""The real functions on the emulator's storage, with the clock, the faults and the workflow in hand."""

import socket
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta
from functools import partial

import boto3

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.domain.ledger.health import ModelHealth
from shotcaller.domain.ledger.tasks import Task
from shotcaller.ports.errors import Unavailable
from shotcaller.services.access import Access
from shotcaller.services.accounts import create_user, new_api_key
from shotcaller.services.deps import Deps
from shotcaller.services.generation.advance import advance
from shotcaller.services.generation.stitch import stitch
from shotcaller.services.models.health import health_of
from shotcaller.services.reconcile import Maintainer
from shotcaller.services.tasks import settle_task
from shotcaller_functions import api, generation, stream
from shotcaller_functions.chat_models import seats
from shotcaller_functions.settings import Choices, Settings
from shotcaller_ops.local.child import serving
from shotcaller_ops.local.config import chat_key
from shotcaller_ops.local.gateway import routed
from shotcaller_ops.template import api_routes, read_definition, resources
from tests.support.user import User


class Crash(BaseException):
    """Passes through `except Exception`, as the end of a process does."""


class ManualWorkflow:
    def __init__(self):
        self.executions = {}
        self.down = False

    def start(self, task):
        if self.down:
            raise Unavailable("Step Functions is down")
        self.executions.setdefault(task.execution_name, "running")

    def state(self, task):
        return self.executions.get(task.execution_name, "missing")


class ManualQueue(list):
    """What was sent, each message with its delay."""

    def send(self, message, delay_seconds=0):
        self.append((message, delay_seconds))


class ManualDeadLetters(list):
    @contextmanager
    def held(self):
        yield list(self)

    discard = list.remove


class Flaky:
    """A port whose calls fail when `fails(method, *args)` says `before` or `after` their effect."""

    def __init__(self, real):
        self.real = real
        self.fails = lambda method, *args: None

    def __getattr__(self, method):
        def call(*args):
            when = self.fails(method, *args)
            result = None if when == "before" else getattr(self.real, method)(*args)
            if when:
                raise Unavailable(f"{method} failed {when} its effect")
            return result

        return call


@contextmanager
def served(api_deps, turn_deps):
    """The origin at which both HTTP functions answer, and their apps."""
    apps = {
        "ApiFunction": api.create_app(api_deps, on_demand=True),
        "StreamFunction": stream.create_app(turn_deps, on_demand=True),
    }
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with serving(routed(api_routes(read_definition()), apps), listener.detach(), lifespan=False):
        yield url, apps


def empty_tables():
    dynamo = boto3.client("dynamodb")
    for name, table in resources(read_definition(), "AWS::DynamoDB::Table").items():
        table.pop("PointInTimeRecoverySpecification")
        with suppress(dynamo.exceptions.ResourceNotFoundException):
            dynamo.delete_table(TableName=f"Rig{name}")
        dynamo.create_table(TableName=f"Rig{name}", **table)


def wired(stack):
    """Each function's services, on tables of their own, which the stack's maintenance leaves alone."""
    empty_tables()
    tables = {"SHOTCALLER_RUNS_TABLE": "RigRunsTable", "SHOTCALLER_ACCOUNTS_TABLE": "RigAccountsTable"}
    modules = {"ApiFunction": api, "StreamFunction": stream, "GenerationFunction": generation}
    return [
        module.wire(Settings.from_env(stack.functions[name]["environment"] | tables))
        for name, module in modules.items()
    ]


class Rig:
    def __init__(self, url, apps, deps):
        self.url, self.apps = url, apps
        self.workflow, self.ledger, self.files = ManualWorkflow(), Flaky(deps[0].ledger), Flaky(deps[0].files)
        self._ahead, self._crash_at = timedelta(), None
        shared = {"ledger": self.ledger, "files": self.files, "now": self.now, "fault": self._fault}
        self.api, self.turns, self.worker = (replace(one, **shared, access=Access()) for one in deps)
        self.batches, self.dead_batches = ManualQueue(), ManualDeadLetters()
        self.reviews = ManualQueue()
        self.change_turns(reviews=self.reviews)
        self.change_api(batches=self.batches, reviews=self.reviews, workflow=self.workflow, maintenance=self)
        self.change_turns(cancel_check_seconds=0.05)
        for source in {source for slot in self.api.slots.values() for source in slot}:
            if (health := health_of(self.api, source)).strikes:
                self.ledger.commit(ModelHealth(id=health.id, version=health.version))

    def change_api(self, **changes):
        self.api = self.apps["ApiFunction"].state.deps = replace(self.api, **changes)

    def change_turns(self, **changes):
        self.turns = self.apps["StreamFunction"].state.deps = replace(self.turns, **changes)

    def set_models(self, environ):
        """Fill the slots as these settings would."""
        choices = Choices.from_env(environ)
        self.change_turns(chat=seats(choices, partial(chat_key, environ)), catalogue=choices.catalogue())
        self.change_api(slots=choices.slots())

    def now(self):
        return datetime.now(UTC) + self._ahead

    def skip(self, **time):
        self._ahead += timedelta(**time)

    def crash_at(self, point):
        self._crash_at = point

    def _fault(self, point):
        if point is self._crash_at:
            self._crash_at = None
            raise Crash

    def user(self, gift=1000, paid=0, role="user"):
        key = new_api_key()
        return User(self.url, key, create_user(self.api, key, Pools(gift, paid), role))

    def task(self, task_id):
        return self.ledger.real.get(Task, task_id)

    def work(self, task_id, rounds=1):
        """What an execution does, without its pauses. Gives the last pauses asked for."""
        segments = self.ledger.real.get(Task, task_id).segments
        for _ in range(rounds):
            pauses = [advance(self.worker, task_id, segment.index) for segment in segments]
        stitch(self.worker, task_id)
        settle_task(self.worker, task_id)
        return pauses

    @property
    def maintainer(self):
        return Maintainer(
            **{one.name: getattr(self.api, one.name) for one in fields(Deps)},
            workflow=self.workflow,
            worker=lambda: self.worker,
            reviews=self.reviews,
            batches=self.batches,
            dead_batches=self.dead_batches,
            uncertain_for=timedelta(hours=72),
            events_kept_for=timedelta(days=30),
        )

    def reconcile(self, seconds=600, **how):
        """With `prune` and `resolve`, the api function's way to maintenance."""
        done = self.maintainer.reconcile(seconds, **how)
        assert done.failures == 0
        return done

    def prune(self, seconds=600):
        return self.maintainer.prune(seconds)

    def resolve(self, ruling):
        self.maintainer.resolve(ruling)
