"""fal's queue. Written from its documentation, apart from the product's own model pack."""

import re
from dataclasses import replace

from tests.doubles.video_service import RATIOS, Rejected, VideoService, fetch, require

_SEEDANCE = re.compile(r"/bytedance/seedance-2\.0(?:/fast)?/(text|image|reference)-to-video")
_KLING = re.compile(r"/fal-ai/kling-video/v3/(standard|pro)/(text|image)-to-video")
_REQUEST = re.compile(r"/[^/]+/[^/]+/requests/([^/]+)(/status|/cancel|/response)?")
_WORKING = {"queued": "IN_QUEUE", "running": "IN_PROGRESS"}
_PLATFORM_ERRORS = {"runner_disconnected": 503, "request_timeout": 504, "client_cancelled": 499}
_CANCELLED = {"code": "client_cancelled", "message": "The request was cancelled."}


class FalDouble(VideoService):
    """As on fal, a body is checked only when it runs, and fields that a route lacks are ignored.

    `links` replace the addresses in a submit's answer. With `quiet_failures` only the result shows an error.
    """

    key_scheme = "Key"
    busy_code = "concurrent_requests_limit"
    failure_code = "runner_disconnected"
    unsafe_code = "content_policy_violation"

    def reset(self):
        self.links, self.quiet_failures = {}, False
        super().reset()

    def error_body(self, code, message):
        return {"detail": message, "error_type": code}

    def is_create(self, request):
        return request.method == "POST"

    def make(self, request):
        body, path = request.json, request.path.removeprefix(self.prefix)
        if not (route := _SEEDANCE.fullmatch(path) or _KLING.fullmatch(path)):
            raise Rejected("Application not found.", "", 404)
        try:
            settings = (_seedance if route.re is _SEEDANCE else _kling)(body, *route.groups())
        except Rejected as rejected:
            settings = {"error": {"code": "one_of", "message": str(rejected)}}
        task = self.store(body, body.get("prompt", ""), **settings)
        task.callback_url = request.query.get("fal_webhook", [""])[0]
        if task.error and "x-fal-no-retry" not in request.headers:
            self.tasks.append(replace(task, id=f"{task.id}-again"))
        base = "/".join((self.base_url, *path.split("/")[1:3], "requests", task.id))
        links = {"status_url": f"{base}/status", "response_url": base, "cancel_url": f"{base}/cancel"}
        return {"status": "IN_QUEUE", "request_id": task.id} | {
            name: self.links[name](url) if name in self.links else url for name, url in links.items()
        }

    def manage(self, request):
        found = _REQUEST.fullmatch(request.path.removeprefix(self.prefix))
        task = next((task for task in self.tasks if found and task.id == found[1]), None)
        if task is None or not request.path.startswith(self.prefix):
            return 404, {"status": "NOT_FOUND"}
        if (request.method, found[2]) == ("PUT", "/cancel"):
            return self._cancel(task)
        return self._status(task) if found[2] == "/status" else self._result(task)

    def notice(self, task):
        return {"request_id": task.id, "status": "ERROR" if task.error else "OK", "payload": {}}

    def _cancel(self, task):
        if task.status not in _WORKING:
            return 400, {"status": "ALREADY_COMPLETED"}
        task.status, task.error = "cancelled", _CANCELLED
        return 202, {"status": "CANCELLATION_REQUESTED"}

    def _status(self, task):
        if task.status in _WORKING:
            return 202, {"status": _WORKING[task.status]}
        if task.error is None or self.quiet_failures:
            return 200, {"status": "COMPLETED", "error": None}
        return 200, {"status": "COMPLETED", "error": task.error["message"], "error_type": task.error["code"]}

    def _result(self, task):
        if task.status in _WORKING:
            return 400, {"detail": "Request is still in progress."}
        if task.error is None:
            return 200, {"video": {"url": self.link(task), "content_type": "video/mp4"}}
        code, message = task.error["code"], task.error["message"]
        if code in _PLATFORM_ERRORS:
            return _PLATFORM_ERRORS[code], self.error_body(code, message)
        return 422, {"detail": [{"loc": ["body"], "msg": message, "type": code}]}


def _common(body, shortest):
    require(body.get("duration", "5") in map(str, range(shortest, 16)), "duration")
    return {"duration": int(body.get("duration", "5")), "audio": body.get("generate_audio", True)}


def _seedance(body, route):
    ratio, resolution = body.get("aspect_ratio", "16:9"), body.get("resolution", "720p")
    require(ratio in RATIOS, "aspect_ratio")
    require(resolution in ("480p", "720p"), "resolution")
    settings = _common(body, 4) | {"ratio": ratio, "resolution": resolution}
    if route == "image":
        require("image_url" in body, "image_url")
        settings["first_frame"] = body["image_url"]
    if route == "reference":
        clips = [fetch(link) for link in body.get("video_urls", [])]
        require(len(body.get("image_urls", [])) <= 9, "image_urls")
        require(not clips or 2 <= sum(clip.seconds for clip in clips) <= 15, "video_urls")
        settings |= {"references": tuple(body.get("image_urls", ())), "source": next(iter(clips), None)}
    return settings


def _kling(body, tier, route):
    require(len(body.get("prompt", "")) <= 2500, "prompt")
    settings = _common(body, 3) | {"resolution": "720p" if tier == "standard" else "1080p"}
    if route == "image":
        require("start_image_url" in body, "start_image_url")
        frame = body["start_image_url"]
        return settings | {"first_frame": frame, "ratio": fetch(frame).ratio}
    require(body.get("aspect_ratio", "16:9") in ("16:9", "9:16", "1:1"), "aspect_ratio")
    return settings | {"ratio": body.get("aspect_ratio", "16:9")}
