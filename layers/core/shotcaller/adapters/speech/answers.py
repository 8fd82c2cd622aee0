"""What both services share: sending a request, and reading sentences out of an answer."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx

from shotcaller.adapters.endpoints import Misconfigured
from shotcaller.adapters.exchange import NoAnswer, NotSent, ask
from shotcaller.adapters.untrusted import dig, fit_to_show, text_at
from shotcaller.domain.analysis.model import Sentence
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.speech import SpeechFailure

Key = Callable[[], str]

PATIENCE_SECONDS = 150
UNREADABLE = "its answer could not be read"


@contextmanager
def failing_plainly() -> Iterator[None]:
    try:
        yield
    except (Misconfigured, NotSent, NoAnswer) as error:
        raise SpeechFailure(str(error)) from None
    except Unavailable:
        raise SpeechFailure("its key could not be read, or the sound could not be stored") from None


def body_of(request: httpx.Request, seconds: float, key: str) -> object:
    answer = ask(request, seconds)
    if answer.status != httpx.codes.OK:
        said = text_at(answer.body, "error", "message") or text_at(answer.body, "message")
        raise SpeechFailure(fit_to_show(f"HTTP {answer.status}: {said}", key))
    return answer.body


def sentences_in(
    rows: object, *, start: str, end: str, voice: str, per_second: int = 1
) -> tuple[Sentence, ...]:
    """The keywords name a row's fields. One that lacks its times follows the one before."""
    if not isinstance(rows, list):
        raise SpeechFailure(UNREADABLE)
    sentences, reached = [], 0.0
    for row in rows:
        began = _seconds(dig(row, start), per_second, reached)
        reached = max(began, _seconds(dig(row, end), per_second, began))
        if text := " ".join(text_at(row, "text").encode(errors="ignore").decode().split()):
            label = dig(row, voice)
            sentences.append(Sentence(began, reached, text, "" if label is None else ascii(label).strip("'")))
    return tuple(sentences)


def _seconds(value: object, per_second: int, default: float) -> float:
    try:
        seconds = float(str(value)) / per_second
    except ValueError:
        return default
    return max(0, seconds) if math.isfinite(seconds) else default
