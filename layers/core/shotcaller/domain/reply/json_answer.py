"""An answer given as JSON alone, rewritten in the form that was asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from shotcaller.domain.language import Language, say
from shotcaller.domain.reply.events import Meta
from shotcaller.domain.reply.headings import shot_mark
from shotcaller.domain.reply.markers import SCRIPT
from shotcaller.domain.reply.meta import is_meta, read_action, read_meta, read_seconds
from shotcaller.domain.reply.words import flat, is_key, text_under, tidy, values
from shotcaller.domain.scripts.words import labelled

_DEEPEST = 5


@dataclass(frozen=True, slots=True)
class Answer:
    meta: Meta | None = None
    reply: str = ""
    body: str = ""


def answers(value: object, language: Language, depth: int = 0) -> Iterator[Answer]:
    """Everything in `value` that fits an answer, or a part of one."""
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        if _are_shots(value) or (len(value) > 1 and all(map(_is_script, value))):
            yield Answer(body=_body(value, language, depth))
            return
        for item in value:
            yield from answers(item, language, depth + 1)
    elif isinstance(value, dict):
        answer = read_answer(value, language, depth)
        yield answer
        if not answer.body:
            for key, item in value.items():
                if not is_key(key, "options", "assets"):
                    yield from answers(item, language, depth + 1)


def read_answer(data: Mapping[str, object], language: Language, depth: int = 0) -> Answer:
    meta = read_meta(data) if is_meta(data) else None
    return Answer(meta, text_under(data, "reply"), _body(data, language, depth))


def _is_script(value: object) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, list) and _are_shots(value)
    return bool(values(value, "script")) and not (values(value, "reply") or read_action(value))


def _are_shots(items: list[object]) -> bool:
    return any(isinstance(item, dict) and _is_shot(item) for item in items)


def _is_shot(item: Mapping[str, object]) -> bool:
    if values(item, "reply") or read_action(item) or any(isinstance(v, list) for v in values(item, "script")):
        return False
    timed = values(item, "seconds") or any(key.lower().startswith("shot") for key in item)
    return bool(values(item, "visual") or values(item, "dialogue") or (timed and values(item, "description")))


def _body(value: object, language: Language, depth: int, *, as_shots: bool = False) -> str:
    if isinstance(value, str):
        return tidy(value)
    if depth > _DEEPEST:
        return ""
    if isinstance(value, list):
        if all(isinstance(item, str) for item in value) and any(shot_mark(item) for item in value):
            return "\n".join(map(tidy, value))
        if as_shots or _are_shots(value):
            return "\n".join(_shot(number, item, language) for number, item in enumerate(value, 1))
        return f"\n{SCRIPT}\n".join(filter(None, (_body(item, language, depth + 1) for item in value)))
    if not isinstance(value, dict):
        return ""
    shots = value.get("shots")
    bodies = (_body(item, language, depth + 1, as_shots=item is shots) for item in values(value, "script"))
    body = next(filter(None, bodies), "")
    notes = [_field(key, item, language) for key, item in value.items() if is_key(key, "notes")]
    return "\n".join((*notes, body)) if body else ""


def _shot(number: int, item: object, language: Language) -> str:
    shot = item if isinstance(item, dict) else {"visual": item}
    stated = (value for value in values(shot, "number") if type(value) is int and 0 < value < 1000)
    title = " ".join(text_under(shot, "title").split())
    heading = say("script.heading", language, number=next(stated, number), title=title)
    seconds = next(filter(None, map(read_seconds, values(shot, "seconds"))), None)
    rows = [f"{heading} ({seconds:g}s)" if seconds else heading]
    for key, value in shot.items():
        if is_key(key, "visual", "description"):
            rows.append(say("script.visual", language, text=flat(value)))
        elif is_key(key, "dialogue"):
            spoken = value if isinstance(value, list) else [value]
            rows += [
                say("script.dialogue", language, text=_speech(line, language)) for line in spoken if line
            ]
        elif not (is_key(key, "title", "seconds") or (is_key(key, "number") and read_seconds(value))):
            rows.append(_field(key, value, language))
    return "\n".join(filter(None, rows))


def _speech(line: object, language: Language) -> str:
    if not isinstance(line, dict):
        return flat(line)
    speaker, words = text_under(line, "speaker"), text_under(line, "words")
    return _field(speaker, words, language) if speaker and words else words or flat(line)


def _field(label: str, value: object, language: Language) -> str:
    text = flat(value)
    return labelled(tidy(label), text, language) if text else ""
