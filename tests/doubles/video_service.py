"""What the doubles of video providers share: their tasks, and the ways in which they can go wrong."""

import base64
import io
import math
import time
import uuid
from collections import deque
from dataclasses import dataclass

import av
import httpx

from tests.doubles import samples
from tests.doubles.server import Double

RATIOS = ("16:9", "4:3", "1:1", "3:4", "9:16", "21:9")
_JSON_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
_LOST_ANSWERS = {
    "drop": lambda exchange: exchange.drop(),
    "500": lambda exchange: exchange.send(500, {"error": {"code": "InternalServiceError", "message": ""}}),
    "garbage": lambda exchange: exchange.send(200, b"<html>OK", "text/html"),
    "no_id": lambda exchange: exchange.send(200, {}),
    "drip": lambda exchange: exchange.drip(_JSON_HEAD + b"\r\n"),
    "drip_headers": lambda exchange: exchange.drip(_JSON_HEAD + b"X-Padding: x"),
}


class Rejected(Exception):
    def __init__(self, message, code="InvalidParameter", status=400):
        super().__init__(message)
        self.status, self.code = status, code


def require(condition, parameter, code="InvalidParameter"):
    if not condition:
        raise Rejected(f"The parameter `{parameter}` specified in the request is not valid.", code)


@dataclass(frozen=True)
class Media:
    """An image or a video that came with an order."""

    width: int
    height: int
    seconds: float

    @property
    def ratio(self):
        def distance(ratio):
            across, down = map(int, ratio.split(":"))
            return abs(math.log(across * self.height / (down * self.width)))

        return min(RATIOS, key=distance)


def fetch(address):
    """What is inline or on this machine. A double reaches nothing else."""
    if address.startswith("data:"):
        content = base64.b64decode(address.partition(",")[2])
    else:
        require(httpx.URL(address).host == "127.0.0.1", "url")
        answer = httpx.get(address, trust_env=False, verify=False)
        require(answer.status_code == 200, "url")
        content = answer.content
    try:
        with av.open(io.BytesIO(content)) as container:
            picture = container.streams.video[0].codec_context
            return Media(picture.width, picture.height, (container.duration or 0) / av.time_base)
    except av.FFmpegError:
        raise Rejected("The file cannot be read.") from None


@dataclass
class Task:
    """Something that would be billed. An image has a `size`, and a video the four settings before it."""

    id: str
    body: dict
    prompt: str
    status: str
    error: dict | None
    duration: int = 0
    ratio: str = ""
    resolution: str = ""
    audio: bool = True
    size: tuple | None = None
    first_frame: str | None = None
    references: tuple = ()
    source: Media | None = None
    created_at: int = 0
    erased: bool = False
    callback_url: str = ""

    @property
    def content(self):
        return samples.jpeg(*self.size) if self.size else samples.mp4(self.duration, self.ratio, self.audio)

    def finish(self):
        self.status = "failed" if self.error else "succeeded"


class VideoService(Double):
    """A task finishes at once unless it is held. Scripted answers are used in order, one for each create.

    While `unlisted`, its list is empty. A callback goes out only when a test asks for it.
    A subclass has `is_create`, `make`, `manage`, `error_body` and `notice`, and names its own codes.
    """

    key_scheme = "Bearer"
    bad_key_code = busy_code = failure_code = unsafe_code = ""

    def __init__(self, api_key="video-test-key"):
        self.api_key = api_key
        super().__init__()

    def reset(self):
        self.tasks = []
        self._creates, self._polls, self._failures = deque(), deque(), deque()
        self._failing_prompts = {}
        self._links_expired = False
        self._truncations = 0
        self.unlisted = False
        super().reset()

    @property
    def creates(self):
        """Every request to make something, accepted or not."""
        return [request for request in self.requests if self.is_create(request)]

    def accept(self, times=1):
        """Behave, so that what is scripted next meets a later create."""
        self._creates.extend([None] * times)

    def accept_then(self, mishap):
        """Store the task, then `drop`, `500`, `garbage`, `no_id`, `drip`, `drip_headers` or `stall`.

        A stalled create is answered on `release`.
        """
        assert mishap in (*_LOST_ANSWERS, "stall")
        self._creates.append(mishap)

    def refuse(self, status, code, message="The request was refused.", times=1):
        self._creates.extend(Rejected(message, code, status) for _ in range(times))

    def throttle(self, times=1):
        self.refuse(429, self.busy_code, "Too many requests.", times)

    def hold(self, status="queued"):
        """Keep new video tasks `queued` or `running` until `release`."""
        self._held = status

    def release(self):
        """Finish the held tasks, hold no more, and end the stalls."""
        with self.lock:
            self._held = None
            for task in self.tasks:
                if task.status in ("queued", "running"):
                    task.finish()
        super().release()

    def fail_task(self, code=None, message="The task failed.", prompt=None):
        """Fail the next task, or the next one whose prompt contains `prompt`."""
        error = {"code": code or self.failure_code, "message": message}
        if prompt is None:
            self._failures.append(error)
        else:
            self._failing_prompts[prompt] = error

    def fail_polls(self, times=1, status=500, body=b"upstream error"):
        self._polls.extend([(status, body)] * times)

    def call_back(self, task, **changes):
        assert httpx.URL(task.callback_url).host == "127.0.0.1"
        return httpx.post(task.callback_url, json=self.notice(task) | changes, trust_env=False, verify=False)

    def expire_links(self, expired=True):
        self._links_expired = expired

    def truncate_files(self, times=1):
        """Serve half of the file, as a whole and well-formed response."""
        self._truncations = times

    def answer(self, request, exchange):
        try:
            if request.path.startswith("/results/"):
                self._serve_file(request, exchange)
            elif request.headers.get("authorization") != f"{self.key_scheme} {self.api_key}":
                raise Rejected("The API key is missing or invalid.", self.bad_key_code, 401)
            elif self.is_create(request):
                self._create(request, exchange)
            else:
                with self.lock:
                    scripted = request.method == "GET" and self._polls
                    status, body = self._polls.popleft() if scripted else self.manage(request)
                exchange.send(status, body)
        except Rejected as rejected:
            exchange.send(rejected.status, self.error_body(rejected.code, str(rejected)))

    def store(self, body, prompt, error=None, **settings):
        error = error or self._failing_prompts.pop(
            next((p for p in self._failing_prompts if p in prompt), None), None
        )
        error = error or (self._failures.popleft() if self._failures else None)
        task = Task(f"task-{uuid.uuid4().hex[:16]}", body, prompt, "queued", error, **settings)
        task.created_at = int(time.time())
        if self._held and not task.size:
            task.status = self._held
        else:
            task.finish()
        self.tasks.append(task)
        return task

    def link(self, task):
        return f"{self.origin}/results/{task.id}?Signature=signed-{task.id}"

    def _create(self, request, exchange):
        with self.lock:
            mishap = self._creates.popleft() if self._creates else None
            if isinstance(mishap, Rejected):
                raise mishap
            answer = self.make(request)
        if mishap == "stall":
            exchange.stall()
        if mishap in _LOST_ANSWERS:
            _LOST_ANSWERS[mishap](exchange)
        else:
            exchange.send(200, answer)

    def _serve_file(self, request, exchange):
        with self.lock:
            task = next((task for task in self.tasks if request.path == f"/results/{task.id}"), None)
            if task is None or task.erased:
                raise Rejected("The specified key does not exist.", "NoSuchKey", 404)
            if self._links_expired or request.query.get("Signature") != [f"signed-{task.id}"]:
                raise Rejected("Request has expired.", "AccessDenied", 403)
            content = task.content
            if self._truncations:
                self._truncations -= 1
                content = content[: len(content) // 2]
        exchange.send(200, content, "image/jpeg" if task.size else "video/mp4")
