"""Asking the configured services whether they take their keys. Every request is a GET, and is free."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

import httpx

from shotcaller.adapters.endpoints import Misconfigured, bearer, endpoint, is_loopback
from shotcaller.adapters.llm.failures import complaint_in
from shotcaller.adapters.untrusted import dig, fit_to_show, parse_json, text_at
from shotcaller_functions.settings import PREFIX, Choices
from shotcaller_ops.cli.doctor.findings import Finding
from shotcaller_ops.local.config import chat_key, chat_key_setting, speech_key, video_key

_SECONDS = 10
_NO_TASK = "00000000-0000-4000-8000-000000000000"
# A list where there is one. Otherwise a task that does not exist, since the key is checked first.
_VIDEO_PATHS = {
    "ark": "/contents/generations/tasks?page_num=1&page_size=1",
    "wan": f"/tasks/{_NO_TASK}",
    "fal": f"/bytedance/seedance-2.0/requests/{_NO_TASK}/status",
}


@dataclass(frozen=True, slots=True)
class _Service:
    """`url_setting` and `key_setting` are the variables to mend."""

    check: str
    base_url: str
    key: str
    url_setting: str
    key_setting: str
    proxied: bool = True

    def ask(
        self, path: str, header: str = "Authorization", scheme: str = "Bearer "
    ) -> Finding | tuple[int, object]:
        """The status and body of an answer that did not refuse the key."""
        try:
            url = endpoint(self.base_url, path)
            headers = {header: scheme + self.key} if bearer(self.key) else {}
            headers |= {"anthropic-version": "2023-06-01"} if header == "x-api-key" else {}
            proxied = self.proxied and not is_loopback(url.host)
            answer = httpx.get(url, headers=headers, timeout=_SECONDS, trust_env=proxied)
        except Misconfigured as error:
            return self.failed(
                str(error), f"Check {PREFIX}{self.url_setting} and {PREFIX}{self.key_setting}."
            )
        except httpx.HTTPError as error:
            return self.failed(
                f"no answer ({type(error).__name__})", f"Check {PREFIX}{self.url_setting}, and your network."
            )
        body = parse_json(answer.content)
        # Gemini refuses a key with 400.
        if answer.status_code in (401, 403) or (answer.is_client_error and "API_KEY_INVALID" in answer.text):
            said = fit_to_show(f"HTTP {answer.status_code}: {complaint_in(body)}", self.key)
            advice = f"Set {PREFIX}{self.key_setting} to a key for this address and its region."
            return self.failed(f"the key was refused ({said})" if self.key else "it needs a key", advice)
        if answer.is_server_error or answer.status_code == 429:
            return Finding(
                self.check, "warning", f"{self.host} answered HTTP {answer.status_code}", "Try again later."
            )
        return answer.status_code, body

    @property
    def host(self) -> str:
        return self.base_url.partition("://")[2].partition("/")[0].rpartition("@")[2]

    def failed(self, detail: str, advice: str) -> Finding:
        return Finding(self.check, "failed", f"{self.host}: {detail}", advice)


def service_checks(choices: Choices, environ: Mapping[str, str]) -> Iterator[Callable[[], Finding]]:
    if not choices.llm_base_url:
        advice = (
            f"For a model's scripts, set {PREFIX}LLM_BASE_URL, {PREFIX}LLM_MODEL and {PREFIX}LLM_API_KEY."
        )
        yield partial(Finding, "chat", "skipped", "the draft planner writes scripts by rule", advice)
    placed = [one for slot in choices.chat_slots().values() for one in slot]
    for name in dict.fromkeys(one.endpoint for one in placed):
        settings = ("LLM_ENDPOINTS" if name else "LLM_BASE_URL", chat_key_setting(name))
        service = _Service(
            f"chat {name}".strip(), choices.chat_endpoints[name], chat_key(environ, name), *settings
        )
        models = sorted({one.model for one in placed if one.endpoint == name})
        yield partial(_chat, service, choices.chat_protocols()[name], models)
    yield partial(_video, choices, video_key(environ, choices))
    yield partial(_speech, choices, speech_key(environ, choices))


def _chat(service: _Service, protocol: str, models: list[str]) -> Finding:
    if protocol == "anthropic":
        version = "" if service.base_url.endswith("/v1") else "/v1"
        answer = service.ask(f"{version}/models?limit=1000", "x-api-key", "")
    elif protocol == "gemini":
        version = "" if service.base_url.rpartition("/")[2].startswith("v1") else "/v1beta"
        answer = service.ask(f"{version}/models?pageSize=1000", "x-goog-api-key", "")
    else:
        answer = service.ask("/models")
    return answer if isinstance(answer, Finding) else _among_listed(service, models, *answer)


def _among_listed(service: _Service, models: list[str], status: int, body: object) -> Finding:
    """Gateways serve aliases that they do not list, so a missing model is only a warning."""
    entries = dig(body, "data") or dig(body, "models")
    if status != 200 or not isinstance(entries, list):
        detail = (
            f"{service.host} has no list of models (HTTP {status}), so the key and the model are unchecked"
        )
        return Finding(
            service.check, "warning", detail, f"Check {PREFIX}{service.url_setting}: most end in /v1."
        )
    listed = [(text_at(one, "id") or text_at(one, "name")).removeprefix("models/") for one in entries]
    if missing := [model for model in models if model.removeprefix("models/") not in listed]:
        near = fit_to_show(", ".join(get_close_matches(missing[0], listed, cutoff=0.5)), service.key)
        advice = f"Did you mean {near}?" if near else "Check the name, and that the key may use it."
        return Finding(service.check, "warning", f"{service.host} does not list {', '.join(missing)}", advice)
    return Finding(service.check, "ok", f"{service.host} lists {', '.join(models)}")


def _video(choices: Choices, key: str) -> Finding:
    name = choices.video_provider
    if not choices.video_endpoint:
        advice = f"For generated video, set {PREFIX}VIDEO_PROVIDER and {PREFIX}VIDEO_API_KEY."
        return Finding("video", "skipped", "the animatic renders storyboards, and needs no key", advice)
    service = _Service("video", choices.video_endpoint, key, "VIDEO_BASE_URL", "VIDEO_API_KEY", proxied=False)
    answer = service.ask(_VIDEO_PATHS[name], scheme="Key " if name == "fal" else "Bearer ")
    return answer if isinstance(answer, Finding) else _took_key(service, name, *answer, lists=name == "ark")


def _speech(choices: Choices, key: str) -> Finding:
    if not choices.speech_provider:
        advice = f"To transcribe them, set {PREFIX}SPEECH_PROVIDER and {PREFIX}SPEECH_API_KEY."
        return Finding("speech", "skipped", "reference videos are not transcribed", advice)
    service = _Service("speech", choices.speech_endpoint, key, "SPEECH_BASE_URL", "SPEECH_API_KEY")
    if choices.speech_provider == "openai":
        answer = service.ask("/models")
        return (
            answer if isinstance(answer, Finding) else _among_listed(service, [choices.speech_model], *answer)
        )
    answer = service.ask(f"{'' if service.base_url.endswith('/api/v1') else '/api/v1'}/tasks/{_NO_TASK}")
    return answer if isinstance(answer, Finding) else _took_key(service, "dashscope", *answer, lists=False)


def _took_key(service: _Service, name: str, status: int, body: object, *, lists: bool) -> Finding:
    if not isinstance(body, dict) or status not in ((200,) if lists else (200, 400, 404)):
        return service.failed(
            f"HTTP {status} is not how {name} answers", f"Check {PREFIX}{service.url_setting}."
        )
    detail = f"{service.host} did not refuse the key; only an order shows its balance and its models"
    return Finding(service.check, "ok", detail)
