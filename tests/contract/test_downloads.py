"""Every host but the test's own server exists only in a mock transport."""

import gzip
import socket

import httpx
import pytest

from shotcaller.adapters.providers.downloads import Downloader
from shotcaller.ports.provider import DownloadFailed
from tests.doubles.server import Double

PUBLIC = "93.184.216.34"
PUBLIC_V6 = "2606:2800:220:1::1"


class Web:
    """Names and pages in dicts. `seen` holds every request that got past the guard."""

    def __init__(self):
        self.names = {"cdn.test": [PUBLIC], "inside.test": ["10.0.0.7"]}
        self.redirects = {}
        self.unreachable = set()
        self.seen = []

    def resolve(self, host):
        if host not in self.names:
            raise socket.gaierror
        return self.names[host]

    def answer(self, request):
        self.seen.append(request)
        if request.url.host in self.unreachable:
            raise httpx.ConnectError("no route")
        if location := self.redirects.get(request.url.path):
            return httpx.Response(302, headers={"Location": location})
        return httpx.Response(200, content=b"video")

    def downloader(self, base_url="https://api.test/v3"):
        return Downloader(base_url, resolve=self.resolve, transport=lambda: httpx.MockTransport(self.answer))


@pytest.fixture
def web():
    return Web()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "result"


@pytest.fixture
def server():
    with Double() as double:
        yield double


def test_another_origin_is_fetched_from_the_address_that_was_checked(web, target):
    web.downloader().download("https://user:word@cdn.test/a%2Fb.mp4?Signature=a%2Bb", target)
    [request] = web.seen
    assert target.read_bytes() == b"video"
    assert (request.url.host, request.url.raw_path) == (PUBLIC, b"/a%2Fb.mp4?Signature=a%2Bb")
    assert request.headers["host"] == request.extensions["sni_hostname"] == "cdn.test"
    assert "authorization" not in request.headers


def test_the_next_address_is_tried_when_one_is_unreachable(web, target):
    web.names["cdn.test"] = [PUBLIC_V6, PUBLIC]
    web.unreachable.add(PUBLIC_V6)
    web.downloader().download("https://cdn.test/a", target)
    assert [request.url.host for request in web.seen] == [PUBLIC_V6, PUBLIC]


def test_the_configured_origin_needs_no_public_address(web, target):
    web.downloader("https://inside.test/v3").download("https://INSIDE.test:443/a", target)
    assert target.read_bytes() == b"video"


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.7", "192.168.0.7", "169.254.7.7", "100.64.0.7", "0.0.0.0", "224.0.0.7"),
        *("::1", "fe80::7", "fd00::7", "ff0e::7", "::ffff:10.0.0.7", "64:ff9b::a00:7", "2002:a00:7::"),
    ],
)
def test_one_address_that_is_not_public_refuses_the_host(web, target, address):
    web.names["cdn.test"] = [PUBLIC, address]
    with pytest.raises(DownloadFailed, match="public address"):
        web.downloader().download("https://cdn.test/a", target)
    assert not web.seen


BAD_LINKS = [
    "http://cdn.test:8080/a",
    "http://inside.test/a",
    "ftp://cdn.test/a",
    "https://inside.test/a",
    "https://cdn.test@inside.test/a",
    "https://10.0.0.7/a",
    "https://[::1]/a",
    "https://unknown.test/a",
    "https://cdn.test:port/a",
]


@pytest.mark.parametrize("link", [*BAD_LINKS, "", "result.mp4"])
def test_a_bad_link_is_never_requested(web, target, link):
    with pytest.raises(DownloadFailed):
        web.downloader().download(link, target)
    assert not web.seen


@pytest.mark.parametrize("link", BAD_LINKS)
def test_a_redirect_is_checked_like_a_link(web, target, link):
    web.redirects["/start"] = link
    with pytest.raises(DownloadFailed):
        web.downloader().download("https://api.test/start", target)
    assert len(web.seen) == 1


@pytest.mark.parametrize(
    ("base_url", "link"),
    [
        ("http://inside.test/v3", "http://inside.test/a"),
        ("http://127.0.0.1:7001/v3", "http://127.0.0.1:7002/a"),
    ],
)
def test_plain_http_needs_both_loopback_and_the_configured_origin(web, target, base_url, link):
    with pytest.raises(DownloadFailed, match="not HTTPS"):
        web.downloader(base_url).download(link, target)


def test_a_plain_link_is_fetched_over_https(web, target):
    web.downloader().download("http://cdn.test/a?Signature=s", target)
    assert [str(request.url) for request in web.seen] == [f"https://{PUBLIC}/a?Signature=s"]


@pytest.mark.parametrize("label", ["", "aws-chunked", "utf-8"])
def test_an_encoding_that_is_only_a_label_does_not_lose_the_file(server, target, label):
    server.answer = lambda _, exchange: exchange.send(200, b"video", headers={"Content-Encoding": label})
    Downloader(server.base_url).download(f"{server.origin}/a", target)
    assert target.read_bytes() == b"video"


def test_a_relative_redirect_keeps_the_hosts_name(web, target):
    web.redirects["/start"] = "/end"
    web.downloader().download("https://cdn.test/start", target)
    assert (web.seen[1].headers["host"], web.seen[1].url.path) == ("cdn.test", "/end")


def test_a_loop_of_redirects_ends(web, target):
    web.redirects["/start"] = "/start"
    with pytest.raises(DownloadFailed, match="too many redirects"):
        web.downloader().download("https://cdn.test/start", target)


def cut_short(exchange):
    exchange.begin(200, {"Content-Length": 100})
    exchange.wfile.write(b"half")
    exchange.drop()


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (cut_short, "connection lost"),
        (lambda exchange: exchange.send(200, bytes(1001)), "larger than 1,000 bytes"),
        (lambda exchange: exchange.send(200, b""), "empty"),
        (lambda exchange: exchange.send(206, b"part"), "HTTP 206"),
        (
            lambda exchange: exchange.send(200, gzip.compress(b"a"), headers={"Content-Encoding": "gzip"}),
            "compressed",
        ),
    ],
)
def test_a_bad_file_leaves_nothing_behind(server, target, answer, reason):
    server.answer = lambda _, exchange: answer(exchange)
    with pytest.raises(DownloadFailed, match=reason):
        Downloader(server.base_url, max_bytes=1000).download(f"{server.origin}/a", target)
    assert not target.exists()


def test_a_file_that_never_ends_is_given_up(server, target):
    server.answer = lambda _, exchange: exchange.drip(b"HTTP/1.1 200 OK\r\n\r\n")
    with pytest.raises(DownloadFailed, match="timed out"):
        Downloader(server.base_url, seconds=0.3).download(f"{server.origin}/a", target)
    assert not target.exists()
