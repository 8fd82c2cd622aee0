"""Posts webhooks, without letting a user's address lead into our own network."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

from shotcaller.adapters.addresses import NoPublicAddress, pinned, resolve
from shotcaller.adapters.endpoints import Misconfigured, endpoint, is_loopback
from shotcaller.adapters.exchange import NoAnswer, NotSent, exchange, new_transport
from shotcaller.domain.ledger.webhooks import Receipt
from shotcaller.domain.problems import Problem
from shotcaller.domain.webhook_hosts import HostRule

_HEADERS = {"Content-Type": "application/json", "User-Agent": "Shotcaller-Webhooks"}


@dataclass(frozen=True, slots=True)
class HttpCourier:
    rules: tuple[HostRule, ...]
    seconds: float = 15
    resolve: Callable[[str], Sequence[str]] = resolve
    transport: Callable[[], httpx.BaseTransport] = new_transport

    def check(self, url: str) -> None:
        self._requests(url, {}, "")

    def post(self, url: str, headers: Mapping[str, str], body: str) -> Receipt:
        try:
            return self._first_answer(self._requests(url, _HEADERS | dict(headers), body))
        except (Problem, NoAnswer) as error:
            return Receipt(error=str(error))

    def _first_answer(self, requests: list[httpx.Request]) -> Receipt:
        """The answer's body is never read, and a redirect is an answer like any other."""
        deadline = time.monotonic() + self.seconds
        for request in requests:
            if (seconds := deadline - time.monotonic()) > 0:
                with suppress(NotSent), exchange(request, seconds, self.transport()) as response:
                    return Receipt(response.status_code, retry_after=_wait(response.headers))
        return Receipt(error="no connection, or a certificate that is not valid")

    def _requests(self, text: str, headers: Mapping[str, str], body: str) -> list[httpx.Request]:
        url = self._allowed(text)
        if is_loopback(url.host):
            return [httpx.Request("POST", url, headers=headers, content=body)]
        try:
            return pinned("POST", url, headers, self.resolve, body.encode())
        except NoPublicAddress as error:
            raise Problem("webhook.not_public", host=url.host) from error

    def _allowed(self, text: str) -> httpx.URL:
        if not self.rules:
            raise Problem("webhook.off")
        url = _parsed(text)
        host, local = url.raw_host.decode("ascii"), is_loopback(url.host)
        port = url.port or (443 if url.scheme == "https" else 80)
        if not any(rule.allows(host, port, by_name_only=local) for rule in self.rules):
            raise Problem("webhook.host", host=url.netloc.decode("ascii"))
        if url.scheme != "https" and not local:
            raise Problem("webhook.bad_url")
        return url


def _parsed(text: str) -> httpx.URL:
    try:
        endpoint(text, "")
        url = httpx.URL(text)
        if url.host and not url.userinfo and url.port != 0:
            return url
    except (Misconfigured, httpx.InvalidURL, ValueError):
        pass
    raise Problem("webhook.bad_url")


def _wait(headers: httpx.Headers) -> float:
    """Retry-After is seconds, or a date."""
    asked = headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        return max(
            0,
            float(int(asked)) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time.time(),
        )
    return 0
