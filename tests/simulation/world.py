"""Actors that take turns on a simulated clock. The seed decides who moves next, and what goes wrong."""

import heapq
import math
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import count

from greenlet import getcurrent, greenlet

from shotcaller.ports.errors import Unavailable

EPOCH = datetime(2030, 1, 1, tzinfo=UTC)
_MOST_CALLS = 100_000
_STALLS = (3, 20, 200, 1000)

# Each mishap's usual chance. A history leaves some out and triples others, so that none hides another.
MISHAPS = {
    "crash": 0.004,
    "crash at a fault point": 0.06,
    "stall": 0.004,
    "outage": 0.001,
    "request lost": 0.006,
    "answer lost": 0.02,
    "write lands late": 0.01,
    "transaction conflict": 0.02,
    "index lags": 0.3,
    "message repeated": 0.2,
    "message late": 0.2,
    "message lost": 0.08,
    "message undeliverable": 0.2,
    "execution doubled": 0.2,
    "execution aborted": 0.02,
    "invocation doubled": 0.08,
    "create throttled": 0.15,
    "create refused": 0.04,
    "create lost": 0.08,
    "create's answer lost": 0.1,
    "render fails": 0.1,
    "link expires": 0.03,
    "task forgotten": 0.04,
    "provider silent": 0.08,
    "download fails": 0.08,
    "download corrupt": 0.05,
    "callback lost": 0.25,
    "editor fails": 0.15,
    "receiver down": 0.2,
}


class Crash(BaseException):
    """The end of a process, which no `except Exception` sees."""


class Broken(BaseException):
    """A promise was not kept. `rule` names it."""

    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


def require(kept, rule, *facts):
    if not kept:
        raise Broken(rule, " ".join(map(str, facts)))


class Actor(greenlet):
    """`serving` is the task and segment that it was invoked for."""

    def __init__(self, name, work, parent):
        super().__init__(work, parent)
        self.name, self.dies_at, self.serving = name, math.inf, None


class World:
    def __init__(self, seed, tell=None):
        self.random, self.tell = random.Random(seed), tell
        self.time, self.calls, self.seen = 0.0, 0, Counter()
        self.chances = {name: usual * self.random.choice((0, 0, 1, 1, 3)) for name, usual in MISHAPS.items()}
        self._latency = self.random.choice((0.02, 0.2, 1))
        self._main, self._waiting, self._order, self._down_until = getcurrent(), [], count(), {}

    def now(self):
        return EPOCH + timedelta(seconds=self.time)

    def note(self, *words):
        if self.tell:
            self.tell(self.time, getattr(getcurrent(), "name", "-"), words)

    def saw(self, what):
        self.seen[what] += 1
        self.note("*", what)

    def suffers(self, mishap):
        if not self.chances or self.random.random() >= self.chances[mishap]:
            return False
        self.saw(mishap)
        return True

    def calm(self):
        self.chances, self._down_until, self._latency = {}, {}, 0.02
        self.note("the faults stop")

    def spawn(self, name, work, after=0):
        actor = Actor(name, work, self._main)
        self._wake(actor, self.time + after)
        return actor

    def run(self):
        """Until nobody has anything left to do."""
        while self._waiting:
            self.time, _, actor = heapq.heappop(self._waiting)
            actor.switch()

    def end(self):
        """Unwind those that a broken promise left waiting."""
        while self._waiting:
            self._waiting.pop()[2].throw()

    def sleep(self, seconds):
        actor = getcurrent()
        until = min(self.time + seconds, actor.dies_at)
        if self._waiting and self._waiting[0][0] <= until:
            self._wake(actor, until)
            self._main.switch()
        self.time = until
        if until == actor.dies_at:
            self.saw("function timed out")
            raise Crash

    def invoke(self, seconds, work, *args):
        """Run a function with this time-out. Gives None if it crashed, or if what it needs did not answer."""
        actor = getcurrent()
        actor.dies_at = self.time + seconds
        try:
            return work(*args) or True
        except (Crash, Unavailable) as error:
            self.note("ends with", error)
            return None
        finally:
            actor.dies_at = math.inf

    def gap(self, *call):
        """Before each call of a port: others may move, and this process may stall or die."""
        self.calls += 1
        require(self.calls < _MOST_CALLS, "comes to rest", "the calls never end")
        stalls = self.suffers("stall")
        self.sleep(self.random.random() * (self.random.choice(_STALLS) if stalls else self._latency))
        if self.suffers("crash"):
            raise Crash
        self.note(*call)

    def fault(self, point):
        if self.suffers("crash at a fault point"):
            self.saw(point.name)
            raise Crash

    def is_down(self, service):
        if self.suffers("outage"):
            self._down_until[service] = self.time + self.random.choice((2, 20, 100))
        return self.time < self._down_until.get(service, 0)

    def _wake(self, actor, moment):
        heapq.heappush(self._waiting, (moment, next(self._order), actor))


class Remote:
    """One of our own services, across a network that loses requests, and the answers to `writes`."""

    def __init__(self, world, name, real, writes=()):
        self._world, self._name, self._real, self._writes = world, name, real, writes

    def __getattr__(self, method):
        world, name, effect = self._world, f"{self._name}.{method}", getattr(self._real, method)

        def call(*args):
            world.gap(name, *args)
            if world.is_down(self._name) or world.suffers("request lost"):
                raise Unavailable(f"{name} was not reached")
            result = effect(*args)
            if method in self._writes and world.suffers("answer lost"):
                raise Unavailable(f"{name} did not answer")
            return result

        setattr(self, method, call)
        return call
