"""A provider that keeps its own books: every order that it accepted, whatever its caller heard."""

from dataclasses import dataclass
from datetime import timedelta

from greenlet import getcurrent

from shotcaller.domain.orders import (
    Accepted,
    Made,
    NoNews,
    NotMade,
    Order,
    Refused,
    Stopped,
    Unknown,
    Working,
)
from shotcaller.domain.problems import Problem
from shotcaller.domain.sightings import Listing, Sighting
from shotcaller.ports.provider import DownloadFailed
from tests.simulation.media import CORRUPT
from tests.simulation.world import EPOCH, require

_PAGE = 8
# How a job may come to nothing. An image has only a link.
_FATES = {"video": ("render fails", "link expires", "task forgotten"), "image": ("link expires",)}


@dataclass
class Job:
    """`sender` is the task and segment whose invocation ordered it, which the order has no say in."""

    id: str
    order: Order
    sender: tuple[str, int]
    created: float
    starts: float
    ends: float
    fate: str | None
    cancelled: bool = False
    reported: bool = False

    @property
    def made(self):
        """Whether there is a result to be had."""
        return not (self.fate or self.cancelled)


class CountingProvider:
    """`call_back(url, id)` says whether its report was taken. As on Ark, the list shows no prompt."""

    def __init__(self, world, call_back):
        self._world, self._call_back = world, call_back
        self.jobs = {}
        self.has_list = world.random.random() < 0.75
        self._skew = world.random.uniform(-20, 20)
        self.throttles_until = 0

    def create(self, order):
        world = self._world
        world.gap("provider.create", order.claim_id)
        if world.time < self.throttles_until or world.suffers("create throttled"):
            return Refused(Problem("provider.busy", detail="429"), passing=True)
        if world.suffers("create refused"):
            return Refused(Problem("task.unprepared", detail="400"), passing=False)
        job = None if world.suffers("create lost") else self._accept(order)
        if job is None or world.suffers("create's answer lost"):
            world.sleep(world.random.choice((0, 30)))
            return Unknown("no answer")
        return Accepted(job.id, job.id if order.kind == "image" else None)

    def status(self, provider_id):
        if self._silent("status", provider_id) or not self._remembers(provider_id):
            return NoNews("503")
        job, now = self.jobs[provider_id], self._world.time
        if job.cancelled:
            return Stopped()
        if now < job.ends:
            return Working(started=now >= job.starts)
        if job.fate == "render fails":
            return NotMade(Problem("task.unprepared", detail="the render failed"))
        return Made(job.id)

    def find(self, task_id, order):
        if self._silent("find", task_id) or not self._remembers(task_id):
            return NoNews("not shown")
        return self._sighting(self.jobs[task_id])

    def listed(self, model, page):
        if self._silent("listed", page):
            return NoNews("503")
        known = (job for job in reversed(self.jobs.values()) if self._remembers(job.id))
        jobs = [job for job in known if job.order.model == model]
        shown = jobs[(page - 1) * _PAGE : page * _PAGE]
        return Listing(tuple(map(self._sighting, shown)), more=len(jobs) > page * _PAGE)

    def cancel(self, provider_id):
        if not self._silent("cancel", provider_id) and self._world.time < self.jobs[provider_id].starts:
            self.jobs[provider_id].cancelled = True

    def download(self, result_url, target):
        self._world.gap("provider.download", result_url)
        if self.jobs[result_url].fate == "link expires":
            raise DownloadFailed("403")
        if self._world.suffers("download fails"):
            raise DownloadFailed("the connection was reset")
        target.write_bytes(CORRUPT if self._world.suffers("download corrupt") else result_url.encode())

    def _accept(self, order):
        world, sender = self._world, getcurrent().serving
        # Here and not afterwards, since a product that buys twice may go on for ever.
        twice = [job.id for job in self.jobs.values() if job.sender == sender]
        require(not twice, "bought once", sender, "already has", *twice)
        video = order.kind == "video"
        starts = world.time + video * world.random.uniform(0, 50)
        ends = starts + video * world.random.uniform(1, 30)
        fate = next(filter(world.suffers, _FATES[order.kind]), None)
        job = Job(f"job{len(self.jobs) + 1}", order, sender, world.time, starts, ends, fate)
        self.jobs[job.id] = job
        world.note("accepts", job.id, "for", *sender or ())
        if video and order.callback_url:
            for moment in (starts, ends):
                if not world.suffers("callback lost"):
                    world.spawn(f"callback {job.id}", lambda: self._report(job), moment - world.time)
        return job

    def _report(self, job):
        if self._call_back(job.order.callback_url, job.id):
            job.reported = True

    def _remembers(self, provider_id):
        job = self.jobs.get(provider_id)
        return job and (job.fate != "task forgotten" or self._world.time < job.ends)

    def _silent(self, *call):
        self._world.gap(f"provider.{call[0]}", *call[1:])
        return self._world.suffers("provider silent")

    def _sighting(self, job):
        order = job.order
        return Sighting(
            job.id,
            EPOCH + timedelta(seconds=int(job.created + self._skew)),
            order.model,
            order.end_user,
            seconds=order.seconds,
            ratio=order.ratio,
            resolution=order.resolution,
            audio=order.audio,
            ended=job.cancelled or self._world.time >= job.ends,
        )
