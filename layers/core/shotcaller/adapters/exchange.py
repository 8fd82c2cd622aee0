"""One HTTP request on a connection of its own, with a limit on its total time.

A kept-alive connection that had gone stale would fail after the write, and so look like a lost answer.
Requests go straight to the transport: no retries, redirects, cookies, proxies or logged URLs.
"""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx

from shotcaller.adapters.endpoints import tls_context
from shotcaller.adapters.untrusted import parse_json

_CONNECT_SECONDS = 10.0
_MAX_JSON_BYTES = 1_000_000


class NotSent(Exception):
    """No connection was made, so the server saw nothing."""


class NoAnswer(Exception):
    """The server may have seen the request."""


@dataclass(frozen=True, slots=True)
class Answer:
    """`body` is None when it could not be read as JSON."""

    status: int
    body: object


class _Watchdog:
    """Cuts the connection when time is up. The time-outs of httpx start again with every byte."""

    def __init__(self, seconds: float) -> None:
        self.expired = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()
        self._timer = threading.Timer(seconds, self._expire)
        self._timer.daemon = True
        self._timer.start()

    def trace(self, event: str, info: dict[str, Any]) -> None:
        if event != "connection.connect_tcp.complete":
            return
        stream = info["return_value"]
        with self._lock:
            if self.expired:
                stream.close()
                raise httpx.ConnectTimeout("connected too late")
            # A duplicate, because starting TLS detaches the original.
            self._socket = stream.get_extra_info("socket").dup()

    def close(self) -> None:
        self._timer.cancel()
        with self._lock:
            if self._socket:
                self._socket.close()

    def _expire(self) -> None:
        with self._lock, suppress(OSError):
            self.expired = True
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)


def new_transport() -> httpx.BaseTransport:
    return httpx.HTTPTransport(verify=tls_context(), retries=0)


@contextmanager
def exchange(
    request: httpx.Request, seconds: float, transport: httpx.BaseTransport
) -> Iterator[httpx.Response]:
    """The response, with its body still to be read. Raises `NotSent` or `NoAnswer`."""
    with closing(_Watchdog(seconds)) as watchdog, transport:
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        request.extensions = {**request.extensions, "timeout": timeout.as_dict(), "trace": watchdog.trace}
        try:
            response = transport.handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            kind = type(error).__name__
            raise NotSent(f"no connection: {kind}") from None
        except Exception as error:
            raise _no_answer(error, watchdog) from None
        try:
            with closing(response):
                yield response
        except httpx.HTTPError as error:
            raise _no_answer(error, watchdog) from None
        if watchdog.expired:
            # A body that has no declared length seems to end well when its connection is cut.
            raise NoAnswer("timed out")


def _no_answer(error: Exception, watchdog: _Watchdog) -> NoAnswer:
    late = watchdog.expired or isinstance(error, httpx.TimeoutException)
    kind = type(error).__name__
    return NoAnswer("timed out" if late else f"connection lost: {kind}")


def ask(request: httpx.Request, seconds: float) -> Answer:
    """Once a status has arrived, it is an answer, whatever becomes of the body."""
    status, content = None, bytearray()
    try:
        with exchange(request, seconds, new_transport()) as response:
            status = response.status_code
            for part in response.iter_bytes():
                content += part
                if len(content) > _MAX_JSON_BYTES:
                    break
    except NoAnswer:
        if status is None:
            raise
    return Answer(status, parse_json(bytes(content)))
