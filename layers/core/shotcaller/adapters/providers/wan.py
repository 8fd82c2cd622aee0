"""Wan videos, on Alibaba's DashScope."""

import httpx

from shotcaller.adapters.providers.attachments import attachments
from shotcaller.adapters.providers.complaints import Complaint, Verdicts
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
from shotcaller.domain.catalogue import build_catalogue
from shotcaller.domain.orders import (
    Accepted,
    CreateOutcome,
    Made,
    NoNews,
    Order,
    ProviderStatus,
    Stopped,
    Working,
)
from shotcaller.domain.sightings import Listing, Sighting

_PAGE = 100
_SYNTHESIS = "/services/aigc/video-generation/video-synthesis"
# By the part of a code before its first dot.
_PHRASES = {
    "DataInspectionFailed": "unsafe",
    "IPInfringementSuspect": "copyright",
    "InvalidParameter": "bad_request",
    "InvalidFile": "bad_request",
    "InvalidURL": "bad_request",
    "BadRequest": "bad_request",
    "Arrearage": "account",
    "AccessDenied": "account",
    "BudgetLimitExceeded": "account",
    "CommodityNotPurchased": "account",
    "PrepaidBillOverdue": "account",
    "PostpaidBillOverdue": "account",
}


def _read(holder: object) -> tuple[str, str]:
    return text_at(holder, "code"), text_at(holder, "message")


def _phrase(error: Complaint) -> str | None:
    return _PHRASES.get(error.code.partition(".")[0])


def _is_spent(error: Complaint) -> bool:
    """A free quota that is used up has the code of a rate limit."""
    used_up = error.code == "Throttling.AllocationQuota" and "free" in error.message.lower()
    return used_up or _phrase(error) == "account"


class WanProvider(RemoteProvider):
    has_list = True
    _verdicts = Verdicts((400, 401, 403, 404, 413, 429), _read, _phrase, _is_spent)

    def _create_request(self, order: Order) -> httpx.Request:
        # Wan would cut a long prompt, and bill for what is left.
        build_catalogue("wan").choose(order.kind, order.model).check_prompts([order.prompt])
        media = [{"type": role, "url": address} for role, address in attachments(order, self._files)]
        body = {
            "model": order.model,
            "input": {"prompt": order.prompt, **({"media": media} if media else {})},
            "parameters": {
                "duration": order.seconds,
                "ratio": order.ratio,
                "resolution": order.resolution.upper(),
                "audio": order.audio,
                "prompt_extend": False,
                "watermark": False,
            },
        }
        return self._request("POST", _SYNTHESIS, body, {"X-DashScope-Async": "enable"})

    def _accepted(self, order: Order, body: object) -> CreateOutcome:
        task_id = text_at(body, "output", "task_id")
        return Accepted(task_id) if TASK_ID.fullmatch(task_id) else NO_ID

    def _read(self, provider_id: str) -> ProviderStatus:
        answer = self._call("GET", f"/tasks/{in_path(provider_id)}")
        if answer.status != httpx.codes.OK:
            return self._failed_read(answer)
        task = dig(answer.body, "output")
        match text_at(task, "task_status"):
            case "PENDING":
                return Working(started=False)
            case "RUNNING" | "SUSPENDED":
                return Working(started=True)
            case "SUCCEEDED":
                url = text_at(task, "video_url")
                return Made(url) if url else NO_LINK
            case "FAILED":
                return self._verdicts.of_task(self._complaint(task, "the task failed"))
            case "CANCELED":
                return Stopped()
            case "UNKNOWN":
                # It says the same of a task that it made and billed more than a day ago.
                return NoNews("the provider does not know the task")
            case _:
                return NO_STATUS

    def _stop(self, provider_id: str) -> None:
        self._call("POST", f"/tasks/{in_path(provider_id)}/cancel")

    def _find(self, task_id: str, order: Order) -> Sighting | NoNews:
        """Only a task that has succeeded shows its prompt."""
        answer = self._call("GET", f"/tasks/{in_path(task_id)}")
        task = dig(answer.body, "output")
        status = text_at(task, "task_status")
        if answer.status != httpx.codes.OK or status in ("", "UNKNOWN"):
            return NoNews(self._complaint(answer.body, "it does not know the task").detail)
        ended = status in ("SUCCEEDED", "FAILED", "CANCELED")
        return Sighting(task_id, prompt=text_at(task, "orig_prompt") or None, ended=ended)

    def _list(self, model: str, page: int) -> Listing | NoNews:
        """Without times, whose zone is not documented, it lists the last 24 hours."""
        answer = self._call("GET", "/tasks/", {"model_name": model, "page_no": page, "page_size": _PAGE})
        items = dig(answer.body, "data")
        if answer.status != httpx.codes.OK or not isinstance(items, list):
            return NO_LIST
        sightings = (
            Sighting(
                task_id, time_at(item, "gmt_create", per_second=1000), text_at(item, "model_name") or None
            )
            for item in items
            if (task_id := text_at(item, "task_id"))
        )
        return Listing(tuple(sightings), page < (count_at(answer.body, "total_page") or 0))
