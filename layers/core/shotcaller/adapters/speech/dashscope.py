"""DashScope's Fun-ASR and Paraformer: a task that fetches the sound from a link, and is polled."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import httpx

from shotcaller.adapters.endpoints import bearer, endpoint
from shotcaller.adapters.exchange import NoAnswer, NotSent, ask
from shotcaller.adapters.providers.downloads import Downloader
from shotcaller.adapters.speech.answers import (
    PATIENCE_SECONDS,
    UNREADABLE,
    Key,
    body_of,
    failing_plainly,
    sentences_in,
)
from shotcaller.adapters.untrusted import dig, fit_to_show, parse_json, text_at
from shotcaller.domain.analysis.model import Sentence
from shotcaller.ports.provider import DownloadFailed
from shotcaller.ports.speech import SpeechFailure

_REQUEST_SECONDS = 20
_TRANSCRIPT_BYTES = 20_000_000
_DOWNLOAD_TRIES = 2
_ENDED = ("SUCCEEDED", "FAILED", "CANCELED", "UNKNOWN")
# How the service reports a file in which nobody speaks.
_NO_WORDS = ("SUCCESS_WITH_NO_VALID_FRAGMENT", "ASR_RESPONSE_HAVE_NO_WORDS")


@dataclass(frozen=True)
class DashScopeSpeech:
    """`publish` stores the sound, and gives a link that the service can fetch."""

    base_url: str
    key: Key
    model: str
    publish: Callable[[Path], str] | None
    patience: float = PATIENCE_SECONDS
    poll_seconds: float = 1

    @property
    def name(self) -> str:
        return f"dashscope:{self.model}"

    @property
    def usable(self) -> bool:
        return self.publish is not None

    def transcribe(self, sound: Path, seconds: float) -> tuple[Sentence, ...]:
        if self.publish is None:
            raise SpeechFailure("the service cannot fetch a file from this machine")
        with failing_plainly():
            key = self.key()
            output = self._outcome(self._create(self.publish(sound), key), key)
        result = dig(output, "results", 0)
        if text_at(result, "subtask_status") == "SUCCEEDED":
            return self._read(text_at(result, "transcription_url"))
        code = text_at(result, "code") or text_at(output, "code") or text_at(output, "task_status")
        if code in _NO_WORDS:
            return ()
        message = text_at(result, "message") or text_at(output, "message")
        raise SpeechFailure(fit_to_show(f"the service gave no transcript ({code}): {message}", key))

    def _url(self, path: str) -> httpx.URL:
        return endpoint(self.base_url.rstrip("/").removesuffix("/api/v1"), f"/api/v1/{path}")

    def _create(self, link: str, key: str) -> str:
        request = httpx.Request(
            "POST",
            self._url("services/audio/asr/transcription"),
            headers={**bearer(key), "X-DashScope-Async": "enable"},
            json={
                "model": self.model,
                "input": {"file_urls": [link]},
                "parameters": {"diarization_enabled": True},
            },
        )
        task_id = text_at(body_of(request, min(_REQUEST_SECONDS, self.patience), key), "output", "task_id")
        if not (task_id and task_id.isascii()):
            raise SpeechFailure(UNREADABLE)
        return task_id

    def _outcome(self, task_id: str, key: str) -> object:
        """A poll that fails says nothing about the task."""
        url, give_up_at = self._url(f"tasks/{quote(task_id, safe='')}"), time.monotonic() + self.patience
        while (left := give_up_at - time.monotonic()) > 0:
            try:
                body = ask(httpx.Request("GET", url, headers=bearer(key)), min(_REQUEST_SECONDS, left)).body
            except (NotSent, NoAnswer):
                body = None
            if text_at(body, "output", "task_status") in _ENDED:
                return dig(body, "output")
            time.sleep(self.poll_seconds)
        raise SpeechFailure("timed out")

    def _read(self, link: str) -> tuple[Sentence, ...]:
        transcripts = dig(parse_json(self._download(link)), "transcripts")
        if not isinstance(transcripts, list):
            raise SpeechFailure(UNREADABLE)
        rows = dig(transcripts, 0, "sentences") or []
        return sentences_in(rows, start="begin_time", end="end_time", voice="speaker_id", per_second=1000)

    def _download(self, link: str) -> bytes:
        with TemporaryDirectory() as folder:
            target = Path(folder) / "transcript"
            for _ in range(_DOWNLOAD_TRIES):
                try:
                    Downloader(self.base_url, _TRANSCRIPT_BYTES, _REQUEST_SECONDS).download(link, target)
                    return target.read_bytes()
                except DownloadFailed as error:
                    cause = str(error)
        raise SpeechFailure(f"the transcript could not be fetched: {cause}")
