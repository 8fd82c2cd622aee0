"""Seedance videos and Seedream images, on BytePlus ModelArk or Volcengine Ark."""

import uuid

import httpx

from shotcaller.adapters.providers.ark_bodies import image_body, video_body
from shotcaller.adapters.providers.ark_errors import VERDICTS
from shotcaller.adapters.providers.remote import (
    NO_ID,
    NO_LINK,
    NO_LIST,
    NO_STATUS,
    TASK_ID,
    RemoteProvider,
    in_path,
)
from shotcaller.adapters.untrusted import count_at, dig, text_at, time_at
from shotcaller.domain.orders import (
    Accepted,
    CreateOutcome,
    Made,
    NoNews,
    Order,
    ProviderStatus,
    Refused,
    Stopped,
    Unknown,
    Working,
)
from shotcaller.domain.sightings import Listing, Sighting

_TASKS = "/contents/generations/tasks"
_IMAGES = "/images/generations"
# An image is drawn while its request waits.
IMAGE_PATIENCE = 4
# With their signed links, more could pass the size that an answer may have.
_PAGE = 200


class ArkProvider(RemoteProvider):
    has_list = True
    _verdicts = VERDICTS

    def _create_request(self, order: Order) -> httpx.Request:
        path, body_of = (_IMAGES, image_body) if order.kind == "image" else (_TASKS, video_body)
        return self._request("POST", path, body_of(order, self._files))

    def _patience(self, order: Order) -> float:
        return self._seconds * (IMAGE_PATIENCE if order.kind == "image" else 1)

    def _accepted(self, order: Order, body: object) -> CreateOutcome:
        if order.kind == "image":
            return self._image_outcome(body)
        task_id = text_at(body, "id")
        return Accepted(task_id) if TASK_ID.fullmatch(task_id) else NO_ID

    def _read(self, provider_id: str) -> ProviderStatus:
        answer = self._call("GET", f"{_TASKS}/{in_path(provider_id)}")
        if answer.status != httpx.codes.OK:
            return self._failed_read(answer)
        match text_at(answer.body, "status"):
            case "queued":
                return Working(started=False)
            case "running":
                return Working(started=True)
            case "succeeded":
                url = text_at(answer.body, "content", "video_url")
                return Made(url) if url else NO_LINK
            case "failed" | "expired" as status:
                return VERDICTS.of_task(self._complaint(answer.body, f"the task {status}"))
            case "cancelled":
                return Stopped()
            case _:
                return NO_STATUS

    def _stop(self, provider_id: str) -> None:
        self._call("DELETE", f"{_TASKS}/{in_path(provider_id)}")

    def _find(self, task_id: str, order: Order) -> Sighting | NoNews:
        answer = self._call("GET", f"{_TASKS}/{in_path(task_id)}")
        if answer.status != httpx.codes.OK:
            return self._failed_read(answer)
        return _sighting(answer.body) if text_at(answer.body, "id") == task_id else NO_STATUS

    def _list(self, model: str, page: int) -> Listing | NoNews:
        answer = self._call("GET", _TASKS, {"page_num": page, "page_size": _PAGE})
        items = dig(answer.body, "items")
        if answer.status != httpx.codes.OK or not isinstance(items, list):
            return NO_LIST
        total = count_at(answer.body, "total")
        more = (page - 1) * _PAGE + len(items) < total if total else len(items) >= _PAGE
        return Listing(tuple(_sighting(item) for item in items if text_at(item, "id")), more and bool(items))

    def _image_outcome(self, body: object) -> CreateOutcome:
        data = dig(body, "data")
        images = data if isinstance(data, list) else []
        for image in images:
            if url := text_at(image, "url"):
                return Accepted(f"image-{uuid.uuid4().hex}", url)
        if all(dig(holder, "error") for holder in images or [body]):
            error = self._complaint(images[0] if images else body, "no image")
            return Refused(VERDICTS.problem(error), passing=False)
        return Unknown("the answer held no image")


def _sighting(task: object) -> Sighting:
    audio = dig(task, "generate_audio")
    return Sighting(
        provider_id=text_at(task, "id"),
        created_at=time_at(task, "created_at"),
        model=text_at(task, "model") or None,
        end_user=text_at(task, "safety_identifier") or None,
        seconds=count_at(task, "duration"),
        ratio=text_at(task, "ratio") or None,
        resolution=text_at(task, "resolution") or None,
        audio=audio if isinstance(audio, bool) else None,
        ended=text_at(task, "status") not in ("queued", "running"),
    )
