"""Any model behind an OpenAI-compatible `/chat/completions`."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress

import httpx

from shotcaller.adapters.endpoints import Misconfigured, bearer, endpoint, is_loopback, tls_context
from shotcaller.adapters.llm.decoder import CompletionDecoder
from shotcaller.adapters.llm.dialect import MAX_RESENDS, Dialect
from shotcaller.adapters.llm.failures import complaint_in, failure_of_status, uncallable, unreachable
from shotcaller.adapters.untrusted import parse_json
from shotcaller.ports.chat import ChatRequest, Chunk

# The caller times the gaps between chunks; this only ends a call that nobody is watching.
_TIMEOUT = httpx.Timeout(300, connect=10)
_MAX_ERROR_BYTES = 64_000
_DRAIN_SECONDS = 0.25


class OpenAIChat:
    def __init__(self, base_url: str, api_key: str, model: str) -> None:
        self._base_url = base_url
        self._api_key = api_key
        self._model = model
        self._dialect = Dialect()
        self._clients: dict[asyncio.AbstractEventLoop, httpx.AsyncClient] = {}

    @property
    def name(self) -> str:
        return self._model

    async def stream(self, request: ChatRequest) -> AsyncGenerator[Chunk]:
        decoder = CompletionDecoder(self._api_key, self._model)
        async with aclosing(await self._open(request)) as response:
            parts = response.aiter_bytes()
            with suppress(httpx.HTTPError):
                async for part in parts:
                    for chunk in decoder.feed(part):
                        yield chunk
                    if decoder.ended:
                        await _drain(parts)
                        break
        for chunk in decoder.close():
            yield chunk
        if decoder.failure:
            raise decoder.failure

    async def _open(self, request: ChatRequest) -> httpx.Response:
        """A rejected parameter is no retry: the model was never run."""
        dialect = self._dialect
        for _ in range(MAX_RESENDS + 1):
            response = await self._send(dialect.body(self._model, request))
            if response.is_success:
                self._dialect = dialect.lasting()
                return response
            complaint = await _complaint(response)
            adapted = dialect.adapted(complaint, request)
            if response.status_code not in (400, 422) or adapted == dialect:
                break
            dialect = adapted
        raise failure_of_status(response.status_code, complaint, self._api_key)

    async def _send(self, body: dict[str, object]) -> httpx.Response:
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        try:
            url = endpoint(self._base_url, "/chat/completions")
            headers = {**bearer(self._api_key), "Content-Type": "application/json"}
            client = self._client(url)
            request = client.build_request("POST", url, headers=headers, content=content)
            return await client.send(request, stream=True)
        except Misconfigured as error:
            raise uncallable(error) from None
        except (httpx.HTTPError, OSError) as error:
            raise unreachable(error, timed_out=isinstance(error, httpx.TimeoutException)) from None

    def _client(self, url: httpx.URL) -> httpx.AsyncClient:
        """Connections belong to the event loop that opened them."""
        loop = asyncio.get_running_loop()
        client = self._clients.get(loop)
        if client is None:
            client = httpx.AsyncClient(
                verify=tls_context(),
                timeout=_TIMEOUT,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
                trust_env=not is_loopback(url.host),
            )
            live = {other: kept for other, kept in self._clients.items() if not other.is_closed()}
            self._clients = live | {loop: client}
        return client


async def _complaint(response: httpx.Response) -> str:
    content = b""
    async with aclosing(response):
        with suppress(httpx.HTTPError):
            async for part in response.aiter_bytes():
                content += part
                if len(content) > _MAX_ERROR_BYTES:
                    break
    return complaint_in(parse_json(content))


async def _drain(parts: AsyncIterator[bytes]) -> None:
    """Only a response that was read to its end leaves a connection that can be used again."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in parts:
                pass
