"""A copy on disk of every record in the template's tables, made before its write is acknowledged.

The ledger puts and deletes whole items. `UpdateItem` only counts a user's calls in the last minute,
which is not worth a wait for the disk.
"""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import Any, NoReturn

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

FORMAT = 1

_TARGET = b"DynamoDB_20120810."
_WRITES = {_TARGET + name for name in (b"PutItem", b"DeleteItem", b"BatchWriteItem", b"TransactWriteItems")}
_KEY = ("pk", "sk")
_BATCH = 25


class TableMirror:
    """Stands in front of the emulator, and speaks only DynamoDB's own protocol to it."""

    def __init__(
        self, app: ASGIApp, path: Path, tables: Container[str], on_failure: Callable[[], NoReturn]
    ) -> None:
        self._app = app
        self._tables = tables
        self._on_failure = on_failure
        self._copied: set[str] = set()
        self._one_writer = asyncio.Lock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise RuntimeError(f"{path} was written by a later release of Shotcaller")
        self._db.executescript(f"""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            PRAGMA user_version = {FORMAT};
            CREATE TABLE IF NOT EXISTS items (name TEXT, key TEXT, item TEXT, PRIMARY KEY (name, key));
        """)

    def restore(self) -> None:
        """Put the items into the freshly deployed tables."""

        async def load() -> None:
            rows = self._db.execute("SELECT name, item FROM items")
            while batch := rows.fetchmany(_BATCH):
                puts: dict[str, list[object]] = {}
                for table, item in batch:
                    puts.setdefault(table, []).append({"PutRequest": {"Item": json.loads(item)}})
                await self._put_back(puts)

        asyncio.run(load())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if dict(scope.get("headers", ())).get(b"x-amz-target") not in _WRITES:
            await self._app(scope, receive, send)
            return
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return
        async with self._one_writer:
            answer = await self._forward(scope, body)
            if answer[0]["status"] == 200:
                try:
                    self._copy(json.loads(body))
                except BaseException:
                    # Nobody may act on a write that the next start would not find.
                    self._on_failure()
        for message in answer:
            await send(message)

    def _copy(self, request: dict[str, Any]) -> None:
        # A resent transaction is acknowledged without being applied again, and its items may be old by now.
        if token := request.get("ClientRequestToken"):
            if token in self._copied:
                return
            self._copied.add(token)
        with self._db:
            for table, write in _writes(request):
                if table not in self._tables:
                    continue  # The next start would have no table to put it in.
                item = write.get("Item")
                key = json.dumps({name: (item or write["Key"])[name] for name in _KEY})
                if item:
                    self._db.execute("REPLACE INTO items VALUES (?, ?, ?)", (table, key, json.dumps(item)))
                else:
                    self._db.execute("DELETE FROM items WHERE name = ? AND key = ?", (table, key))

    async def _put_back(self, puts: dict[str, list[object]]) -> None:
        headers = [(b"host", b"127.0.0.1"), (b"x-amz-target", _TARGET + b"BatchWriteItem")]
        scope = {"type": "http", "method": "POST", "path": "/", "query_string": b"", "headers": headers}
        start, *rest = await self._forward(scope, json.dumps({"RequestItems": puts}).encode())
        answer = json.loads(b"".join(message.get("body", b"") for message in rest))
        if start["status"] != 200 or answer.get("UnprocessedItems"):
            raise RuntimeError(f"The tables could not be restored: {answer}")

    async def _forward(self, scope: Scope, body: bytes) -> list[Message]:
        answer: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def send(message: Message) -> None:
            answer.append(message)

        await self._app(scope, receive, send)
        return answer


def _writes(request: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each table that a request writes, with the `Item` to put or the `Key` to delete."""
    if "TableName" in request:
        yield request["TableName"], request
    for action in request.get("TransactItems", ()):
        if "Update" in action:
            raise NotImplementedError("The mirror keeps whole items, and cannot follow an update")
        yield from ((action[kind]["TableName"], action[kind]) for kind in ("Put", "Delete") if kind in action)
    for table, actions in request.get("RequestItems", {}).items():
        yield from ((table, write) for action in actions for write in action.values())
