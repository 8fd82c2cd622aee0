"""The public HTTP API, as the command line uses it."""

import json
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from shotcaller.adapters.endpoints import is_loopback
from shotcaller.domain.language import Language, say
from shotcaller_ops.cli.outputs import written_whole
from shotcaller_ops.errors import Failed

Json = dict[str, Any]

_TRIES = 4
_TIMEOUT = httpx.Timeout(60, connect=10)
_TURN_TIMEOUT = httpx.Timeout(900, connect=10)


class ApiError(Failed):
    """`status` is 0 when no answer came."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message, code, 2 if status in (400, 413) else 1)
        self.status = status

    @property
    def is_temporary(self) -> bool:
        return self.status == 0 or self.status >= 500


def available(credits: Json) -> int:
    """What a balance can still buy."""
    return int(credits["gift"] + credits["paid"])


class Client:
    """`setting` is the variable that gave its address, which is named when the server does not answer."""

    def __init__(self, url: str, api_key: str, language: Language, setting: str = "") -> None:
        self._api = url.rstrip("/").removesuffix("/api/video") + "/api/video/"
        self._language, self._setting = language, setting
        self.api_key = api_key
        # Sent to the API alone: the bucket's links carry their own signatures.
        self._headers = {"Authorization": f"Bearer {api_key}", "Accept-Language": language}
        self._http = httpx.Client(timeout=_TIMEOUT, trust_env=not is_loopback(httpx.URL(url).host))

    def call(
        self, method: str, path: str, body: Json | None = None, timeout: httpx.Timeout = _TIMEOUT
    ) -> Json:
        """Repeats a request that got no answer. Each route that is used here is safe to repeat."""

        def once() -> Json:
            with self._request(
                method, self._api + path, json=body, headers=self._headers, timeout=timeout
            ) as response:
                answer: Json = json.loads(response.read())
                return answer

        for tried in range(1, _TRIES):
            try:
                return once()
            except ApiError as error:
                if not error.is_temporary:
                    raise
                time.sleep(tried / 2)
        return once()

    def turn(self, body: Json, on_event: Callable[[Json], None]) -> Json:
        """Stream a turn. If the stream is lost, ask for the same turn whole."""
        body = {**body, "clientTurnId": secrets.token_hex(16)}
        path = self._api + "assistant/chat/parse-stream"
        try:
            with self._request("POST", path, json=body, headers=self._headers) as response:
                for line in response.iter_lines():
                    if line.startswith("data: {"):
                        event: Json = json.loads(line.removeprefix("data: "))
                        if event["type"] == "done":
                            return event
                        if event["type"] == "error":
                            status = 400 if event["error"]["class"] == "user_fixable" else 200
                            raise ApiError(status, event["error"]["code"], event["error"]["message"])
                        on_event(event)
        except ApiError as error:
            if not error.is_temporary:
                raise
        return self.call("POST", "assistant/chat/parse", body, _TURN_TIMEOUT)

    def answer(self, run_id: str, interrupt_id: str, answer: Json) -> Json:
        return self.call(
            "POST", f"assistant/runs/{run_id}/interrupts/{interrupt_id}/resolve", answer, _TURN_TIMEOUT
        )

    def confirm(self, shown: Json, attempt: int, *, force: bool = True) -> Json:
        """The one request that spends. It names a plan by its hash, so the server sells no other.

        `shown` is that plan, or its task or batch, whose crowded lines were agreed to the first time.
        """
        ids = {name: shown[name] for name in ("agentRunId", "agentStepId", "planHash")}
        return self.call("POST", "canvas/seedance-node/create", ids | {"attempt": attempt, "force": force})

    def upload(self, path: Path, *, video: bool = False) -> str:
        # The type only chooses the limit on its size: the server goes by the content.
        content_type = "video/mp4" if video else "image/jpeg"
        asked = {"filename": ascii(path.name), "contentType": content_type, "size": path.stat().st_size}
        slot = self.call("POST", "assistant/chat/upload-video" if video else "upload", asked)
        form = slot["upload"]
        with (
            path.open("rb") as file,
            self._request(
                "POST", form["url"], data=form["fields"], files={"file": ("file", file, content_type)}
            ),
        ):
            return str(slot["assetId"])

    def download(self, url: str, target: Path) -> None:
        with written_whole(target) as draft, self._request("GET", url) as response, draft.open("wb") as file:
            file.writelines(response.iter_bytes())

    @contextmanager
    def _request(self, method: str, url: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, url, **options) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except (httpx.HTTPError, json.JSONDecodeError, UnicodeDecodeError) as error:
            raise ApiError(0, "NO_ANSWER", self._no_answer(url, _cause_of(error))) from error

    def _refusal(self, response: httpx.Response) -> ApiError:
        with suppress(ValueError, KeyError, TypeError):
            error = json.loads(response.read())["error"]
            unknown_key = response.status_code == 401
            message = say("cli.unknown_key", self._language) if unknown_key else error["message"]
            return ApiError(
                response.status_code, error["code"], f"{message} {error.get('topUpUrl', '')}".strip()
            )
        return ApiError(
            response.status_code,
            "NO_ANSWER",
            self._no_answer(str(response.url), f"HTTP {response.status_code}"),
        )

    def _no_answer(self, url: str, cause: str) -> str:
        server = httpx.URL(url).netloc.decode()
        if self._setting and url.startswith(self._api):
            server = f"{self._setting}={httpx.URL(url).scheme}://{server}"
        return say("cli.no_answer", self._language, server=server, cause=cause)


def _cause_of(error: Exception) -> str:
    """Only a failed connection's own words say more than its type."""
    words = re.sub(r"^\[Errno -?\d+\] ", "", str(error)) if isinstance(error, httpx.ConnectError) else ""
    return words or type(error).__name__
