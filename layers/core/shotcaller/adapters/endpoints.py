"""The address and key of an outside HTTP service, checked before a request is made with them."""

import re
import ssl
from functools import cache
from ipaddress import ip_address

import httpx

_HOST = re.compile(rb"[\w:-]{1,63}(?:\.[\w-]{1,63})*\.?")


class Misconfigured(Exception):
    """No request can be made with these settings. The message names the setting, never its value."""


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, since loading the certificates takes longer than most requests."""
    return httpx.create_ssl_context()


def endpoint(base_url: str, path: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url.strip().rstrip("/") + path)
        if url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host) and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise Misconfigured("the base URL is not a valid http(s) address")


def bearer(api_key: str) -> dict[str, str]:
    key = api_key.strip()
    if not (key.isascii() and key.isprintable()):
        raise Misconfigured("the API key holds characters that cannot be sent")
    return {"Authorization": f"Bearer {key}"} if key else {}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
