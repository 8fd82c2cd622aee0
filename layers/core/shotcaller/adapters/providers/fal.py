"""Videos from the models on fal's queue."""

import re
from contextlib import suppress
from typing import NamedTuple

import httpx

from shotcaller.adapters.endpoints import endpoint
from shotcaller.adapters.exchange import Answer
from shotcaller.adapters.providers.fal_bodies import route_and_body
from shotcaller.adapters.providers.fal_errors import CANCELLED, VERDICTS, came_from_the_run
from shotcaller.adapters.providers.remote import (
    CALL_FAILED,
    NO_ID,
    NO_LINK,
    NO_STATUS,
    TASK_ID,
    Query,
    RemoteProvider,
    in_path,
)
from shotcaller.adapters.untrusted import dig, text_at
from shotcaller.domain.orders import (
    Accepted,
    CreateOutcome,
    Made,
    NoNews,
    NotMade,
    Order,
    ProviderStatus,
    Stopped,
    Working,
)
from shotcaller.domain.sightings import Sighting

# Without these, fal runs failed work again, and may give it to another model.
_ONCE_AS_ORDERED = {"x-fal-no-retry": "1", "x-app-fal-disable-fallback": "true"}
_URL = re.compile(r"https?://[^/?#]++(/[!-~]{1,400})", re.ASCII)


class _Ticket(NamedTuple):
    """A submit's answer, with each address as a path below the base URL. Joined, it is the provider id."""

    request_id: str
    status: str
    response: str
    cancel: str


class FalProvider(RemoteProvider):
    _key_scheme = "Key"
    _verdicts = VERDICTS

    def _create_request(self, order: Order) -> httpx.Request:
        route, body = route_and_body(order, self._files)
        query: Query = {"fal_webhook": order.callback_url} if order.callback_url else {}
        return self._request("POST", f"/{route}", body, _ONCE_AS_ORDERED, query)

    def _accepted(self, order: Order, body: object) -> CreateOutcome:
        request_id = text_at(body, "request_id")
        return (
            Accepted(self._provider_id(order, request_id, body)) if TASK_ID.fullmatch(request_id) else NO_ID
        )

    def _provider_id(self, order: Order, request_id: str, addresses: object = None) -> str:
        """It is paid for by now, so the usual address stands in for one that is missing or cannot be used."""
        usual = "/".join(("", *order.model.split("/")[:2], "requests", in_path(request_id)))
        ticket = _Ticket(
            request_id,
            status=self._path(text_at(addresses, "status_url")) or f"{usual}/status",
            response=self._path(text_at(addresses, "response_url")) or usual,
            cancel=self._path(text_at(addresses, "cancel_url")) or f"{usual}/cancel",
        )
        return " ".join(ticket)

    def _read(self, provider_id: str) -> ProviderStatus:
        if (ticket := _ticket(provider_id)) is None:
            return NoNews("not the id of a request to fal")
        answer = self._call("GET", ticket.status)
        if answer.status not in (httpx.codes.OK, httpx.codes.ACCEPTED):
            return self._failed_read(answer)
        match text_at(answer.body, "status"):
            case "IN_QUEUE":
                return Working(started=False)
            case "IN_PROGRESS":
                return Working(started=True)
            case "COMPLETED" if dig(answer.body, "error") or dig(answer.body, "error_type"):
                return self._failure(ticket, answer)
            case "COMPLETED":
                return self._result(ticket)
            case _:
                return NO_STATUS

    def _find(self, task_id: str, order: Order) -> Sighting | NoNews:
        """A request shows nothing of its order, only that this account has it at this model."""
        provider_id = self._provider_id(order, task_id)
        status = self._read(provider_id)
        return status if isinstance(status, NoNews) else Sighting(provider_id)

    def _stop(self, provider_id: str) -> None:
        if ticket := _ticket(provider_id):
            self._call("PUT", ticket.cancel)

    def _result(self, ticket: _Ticket) -> ProviderStatus:
        answer = self._call("GET", ticket.response)
        if answer.status == httpx.codes.OK:
            url = text_at(answer.body, "video", "url")
            return Made(url) if url else NO_LINK
        return self._ended(answer) if came_from_the_run(answer) else self._failed_read(answer)

    def _failure(self, ticket: _Ticket, status: Answer) -> NotMade | Stopped:
        """The model's own words, where they can be had, say more than the status does."""
        with suppress(*CALL_FAILED):
            answer = self._call("GET", ticket.response)
            if came_from_the_run(answer):
                return self._ended(answer)
        return self._ended(status)

    def _ended(self, answer: Answer) -> NotMade | Stopped:
        complaint = self._complaint(answer.body, "the request failed")
        if complaint.code == CANCELLED:
            return Stopped()
        invalid = answer.status == httpx.codes.UNPROCESSABLE_ENTITY
        return NotMade(VERDICTS.problem(complaint, "bad_request" if invalid else "failed"))

    def _path(self, url: str) -> str:
        """Whatever host it names, it is asked at ours: behind a gateway, fal still names its own."""
        found = _URL.fullmatch(url)
        prefix = endpoint(self._base_url, "/").raw_path.decode()
        return f"/{found[1].removeprefix(prefix).removeprefix('/')}" if found else ""


def _ticket(provider_id: str) -> _Ticket | None:
    parts = provider_id.split(" ")
    whole = len(parts) == len(_Ticket._fields) and all(path.startswith("/") for path in parts[1:])
    return _Ticket(*parts) if whole else None
