"""Fetches a provider's result, without letting its link lead into our own network."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx

from shotcaller.adapters.addresses import NoPublicAddress, pinned, resolve
from shotcaller.adapters.endpoints import Misconfigured, endpoint, is_loopback
from shotcaller.adapters.exchange import NoAnswer, NotSent, exchange, new_transport
from shotcaller.ports.provider import DownloadFailed

_MAX_REDIRECTS = 5
_HEADERS = {"Accept-Encoding": "identity"}
# What httpx would unpack. A store also repeats any other label that a file was uploaded with.
_COMPRESSED = re.compile(r"\b(?:gzip|deflate|br|zstd)\b", re.IGNORECASE)


def _origin(url: httpx.URL) -> tuple[str, bytes, int | None]:
    return url.scheme, url.raw_host, url.port


@dataclass(frozen=True, slots=True)
class Downloader:
    """The origin of `base_url` is trusted. Any other is asked over HTTPS, at public addresses only."""

    base_url: str
    max_bytes: int = 400_000_000
    seconds: float = 240
    resolve: Callable[[str], Sequence[str]] = resolve
    transport: Callable[[], httpx.BaseTransport] = new_transport

    def download(self, link: str, target: Path) -> None:
        """Raises `DownloadFailed`, and then leaves no part of a file behind."""
        try:
            self._follow(link, target)
        except DownloadFailed:
            target.unlink(missing_ok=True)
            raise

    def _follow(self, link: str, target: Path) -> None:
        deadline = time.monotonic() + self.seconds
        try:
            url = httpx.URL(link)
            for _ in range(_MAX_REDIRECTS + 1):
                location = self._fetch(url, target, deadline)
                if location is None:
                    return
                url = url.join(location)
        except (httpx.InvalidURL, ValueError):
            raise DownloadFailed("the link is not a valid address") from None
        except (Misconfigured, NoAnswer, NoPublicAddress) as error:
            raise DownloadFailed(str(error)) from None
        except OSError as error:
            raise DownloadFailed(f"the file could not be written: {error.strerror}") from None
        raise DownloadFailed("too many redirects")

    def _fetch(self, url: httpx.URL, target: Path, deadline: float) -> str | None:
        """Where the server redirects to, or None once the file is saved."""
        for request in self._requests(url):
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise DownloadFailed("timed out")
            try:
                with exchange(request, seconds, self.transport()) as response:
                    if response.has_redirect_location:
                        return response.headers["location"]
                    self._save(response, target)
                return None
            except NotSent:
                continue
        raise DownloadFailed("no connection to the link's host")

    def _requests(self, url: httpx.URL) -> list[httpx.Request]:
        trusted = _origin(url) == _origin(endpoint(self.base_url, ""))
        if url.scheme == "http" and url.port is None and not trusted:
            # Object stores sign a link for either scheme, and refusing it would lose what was paid for.
            url = url.copy_with(scheme="https")
        if url.scheme != "https" and not (trusted and is_loopback(url.host)):
            raise DownloadFailed("the link is not HTTPS")
        if trusted:
            return [httpx.Request("GET", url, headers=_HEADERS)]
        return pinned("GET", url, _HEADERS, self.resolve)

    def _save(self, response: httpx.Response, target: Path) -> None:
        if (status := response.status_code) != httpx.codes.OK:
            raise DownloadFailed(f"the link answered HTTP {status}")
        if _COMPRESSED.search(response.headers.get("content-encoding", "")):
            raise DownloadFailed("the file came compressed, so its size cannot be bounded")
        size = 0
        with target.open("wb") as file:
            for part in response.iter_bytes():
                size += len(part)
                if size > self.max_bytes:
                    raise DownloadFailed(f"the file is larger than {self.max_bytes:,} bytes")
                file.write(part)
        if not size:
            raise DownloadFailed("the file is empty")
