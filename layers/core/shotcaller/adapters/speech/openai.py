"""An OpenAI-compatible `/audio/transcriptions`, which is sent the sound itself."""

from dataclasses import dataclass
from pathlib import Path

import httpx

from shotcaller.adapters.endpoints import bearer, endpoint
from shotcaller.adapters.speech.answers import (
    PATIENCE_SECONDS,
    UNREADABLE,
    Key,
    body_of,
    failing_plainly,
    sentences_in,
)
from shotcaller.adapters.untrusted import dig
from shotcaller.domain.analysis.model import Sentence
from shotcaller.domain.analysis.speech import spread_over
from shotcaller.ports.speech import SpeechFailure


@dataclass(frozen=True)
class OpenAISpeech:
    base_url: str
    key: Key
    model: str
    patience: float = PATIENCE_SECONDS
    usable = True

    @property
    def name(self) -> str:
        return f"openai:{self.model}"

    def transcribe(self, sound: Path, seconds: float) -> tuple[Sentence, ...]:
        with failing_plainly():
            key = self.key()
            request = httpx.Request(
                "POST",
                endpoint(self.base_url, "/audio/transcriptions"),
                headers=bearer(key),
                data={"model": self.model, **self._format()},
                files={"file": ("sound.wav", sound.read_bytes(), "audio/wav")},
            )
            body = body_of(request, self.patience, key)
        if segments := dig(body, "segments"):
            return sentences_in(segments, start="start", end="end", voice="speaker")
        if not isinstance(dig(body, "text"), str):
            raise SpeechFailure(UNREADABLE)
        whole = sentences_in([body], start="start", end="end", voice="speaker")
        return spread_over(whole[0].text, seconds) if whole else ()

    def _format(self) -> dict[str, str]:
        """The richest that the model takes. Asking again after a refusal would be a second request."""
        name = self.model.lower().rpartition("/")[2]
        if "diarize" in name:
            return {"response_format": "diarized_json", "chunking_strategy": "auto"}
        return {"response_format": "json" if name.startswith("gpt-") else "verbose_json"}
