"""A real HTTP server on loopback, for the doubles of outside services."""

import json
import select
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Request:
    """`headers` have lower-case names. `left` is set when the client hangs up before its answer is whole."""

    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    client_port: int
    left: threading.Event = field(default_factory=threading.Event)

    @property
    def json(self):
        return json.loads(self.body)


class Exchange(BaseHTTPRequestHandler):
    """One request, and the ways of answering it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        self.seen = Request(
            self.command, url.path, parse_qs(url.query), headers, body, self.client_address[1]
        )
        with self.server.double.lock:
            self.released = self.server.double.released
            self.server.double.requests.append(self.seen)
        try:
            self.server.double.answer(self.seen, self)
        except ConnectionError:
            self.seen.left.set()
            self.drop()

    do_POST = do_PUT = do_DELETE = do_GET

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send(self, status, body, content_type="application/json", headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.begin(status, {"Content-Type": content_type, "Content-Length": len(content), **(headers or {})})
        self.wfile.write(content)

    def drop(self):
        self.close_connection = True

    def stall(self):
        """Say nothing until the double is released. Raises if the client leaves first."""
        while not self.released.is_set():
            readable, _, _ = select.select([self.connection], [], [], 0.01)
            if readable and not self.connection.recv(1, socket.MSG_PEEK):
                raise ConnectionAbortedError

    def drip(self, start):
        """Send `start`, then a space every few milliseconds, so that no single read times out."""
        self.wfile.write(start)
        while not self.released.wait(0.01):
            self.wfile.write(b" ")
        self.drop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class Double:
    """Serves `answer(request, exchange)` inside a `with` block."""

    prefix = ""

    def __init__(self):
        self.lock = threading.RLock()
        self.released = threading.Event()
        self.reset()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), Exchange)
        self._server.double = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.base_url = self.origin + self.prefix
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        """Forget every request and everything scripted."""
        self.release()
        self.requests = []

    def release(self):
        """End the stalls of the requests that have arrived. Later ones stall anew."""
        with self.lock:
            released, self.released = self.released, threading.Event()
        released.set()

    def answer(self, request, exchange):
        raise NotImplementedError
