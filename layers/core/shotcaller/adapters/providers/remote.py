"""What every provider behind an HTTP API does alike: send once, trust no answer, cancel only what waits."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

import httpx

from shotcaller.adapters.endpoints import Misconfigured, bearer, endpoint
from shotcaller.adapters.exchange import Answer, NoAnswer, NotSent, ask
from shotcaller.adapters.providers.complaints import Complaint, Verdicts
from shotcaller.adapters.providers.downloads import Downloader
from shotcaller.adapters.untrusted import fit_to_show
from shotcaller.domain.orders import CreateOutcome, NoNews, Order, ProviderStatus, Refused, Unknown, Working
from shotcaller.domain.problems import Problem
from shotcaller.domain.sightings import Listing, Sighting
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.files import Files

Query = dict[str, str | int]

TASK_ID = re.compile(r"[!-~]{1,200}")
NO_ID = Unknown("the answer held no task id")
NO_LINK = NoNews("the task succeeded, but has no link")
NO_STATUS = NoNews("the answer held no known status")
NO_LIST = NoNews("the provider gave no list")
CALL_FAILED = (Misconfigured, NotSent, NoAnswer)


class RemoteProvider(ABC):
    """A subclass words the requests and reads the answers."""

    has_list = False
    _key_scheme = "Bearer"
    _verdicts: ClassVar[Verdicts]

    def __init__(self, base_url: str, api_key: str, files: Files, timeout_seconds: float) -> None:
        self._base_url = base_url
        self._api_key = api_key
        self._files = files
        self._seconds = timeout_seconds

    def create(self, order: Order) -> CreateOutcome:
        request = self._prepare(order)
        if isinstance(request, Refused):
            return request
        try:
            answer = ask(request, self._patience(order))
        except NotSent as error:
            return Refused(Problem("provider.busy", detail=str(error)), passing=True)
        except NoAnswer as error:
            return Unknown(str(error))
        if httpx.codes.is_success(answer.status):
            return self._accepted(order, answer.body)
        return self._verdicts.of_create(answer.status, self._complaint(answer.body, f"HTTP {answer.status}"))

    def status(self, provider_id: str) -> ProviderStatus:
        try:
            return self._read(provider_id)
        except CALL_FAILED as error:
            return NoNews(str(error))

    def find(self, task_id: str, order: Order) -> Sighting | NoNews:
        # Dots alone would be read as a step in the path.
        if not TASK_ID.fullmatch(task_id) or not task_id.strip("."):
            return NoNews("not a task's id")
        try:
            return self._find(task_id, order)
        except CALL_FAILED as error:
            return NoNews(str(error))

    def listed(self, model: str, page: int) -> Listing | NoNews:
        try:
            return self._list(model, page)
        except CALL_FAILED as error:
            return NoNews(str(error))

    def cancel(self, provider_id: str) -> None:
        # Sent later, the same call can erase a finished task, or end one that is billed all the same.
        if self.status(provider_id) == Working(started=False):
            with suppress(*CALL_FAILED):
                self._stop(provider_id)

    def download(self, result_url: str, target: Path) -> None:
        Downloader(self._base_url).download(result_url, target)

    @abstractmethod
    def _create_request(self, order: Order) -> httpx.Request:
        """Raises a `Problem` for an order that cannot be sent whole."""

    @abstractmethod
    def _accepted(self, order: Order, body: object) -> CreateOutcome: ...

    @abstractmethod
    def _read(self, provider_id: str) -> ProviderStatus: ...

    @abstractmethod
    def _stop(self, provider_id: str) -> None: ...

    @abstractmethod
    def _find(self, task_id: str, order: Order) -> Sighting | NoNews: ...

    def _list(self, model: str, page: int) -> Listing | NoNews:
        return NO_LIST

    def _patience(self, order: Order) -> float:
        return self._seconds

    def _prepare(self, order: Order) -> httpx.Request | Refused:
        try:
            return self._create_request(order)
        except Problem as problem:
            return Refused(problem, passing=False)
        except Misconfigured as error:
            return Refused(Problem("provider.account", detail=str(error)), passing=False)
        except Exception as error:
            # Raising would leave a claim with no outcome, although nothing was sent.
            unsent = Problem("provider.not_sent", detail=type(error).__name__)
            return Refused(unsent, passing=isinstance(error, Unavailable))

    def _request(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: dict[str, str] | None = None,
        query: Query | None = None,
    ) -> httpx.Request:
        """`path` starts with a slash and follows the base URL, so the key goes nowhere else."""
        if not bearer(self._api_key):
            raise Misconfigured("no API key is set")
        signed = {"Authorization": f"{self._key_scheme} {self._api_key.strip()}", **(headers or {})}
        url = endpoint(self._base_url, path)
        return httpx.Request(
            method, url.copy_merge_params(query) if query else url, headers=signed, json=body
        )

    def _call(self, method: str, path: str, query: Query | None = None) -> Answer:
        return ask(self._request(method, path, query=query), self._seconds)

    def _complaint(self, holder: object, fallback: str) -> Complaint:
        """The error in an answer, or in a part of one. `fallback` is shown where it has no code."""
        code, message = self._verdicts.read(holder)
        return Complaint(code, message, fit_to_show(f"{code or fallback}: {message}", self._api_key))

    def _failed_read(self, answer: Answer) -> NoNews:
        return NoNews(self._complaint(answer.body, f"HTTP {answer.status}").detail)


def in_path(task_id: str) -> str:
    return quote(task_id, safe="", errors="replace")
