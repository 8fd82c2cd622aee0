"""What holds for every paid provider, and for every model that the pack offers on it."""

import base64
import hashlib
import socket
from contextlib import ExitStack
from dataclasses import replace

import av
import pytest

from shotcaller.adapters.providers.registry import provider_for
from shotcaller.domain.catalogue import build_catalogue, provider_names
from shotcaller.domain.orders import (
    Made,
    NoNews,
    NotMade,
    Order,
    Reference,
    Refused,
    Stopped,
    Unknown,
    Working,
)
from shotcaller.domain.params import Params
from shotcaller.domain.planning import make_plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.remakes.model import Remake, SourceVideo
from shotcaller.domain.scripts.model import Script
from shotcaller.ports.provider import DownloadFailed
from tests.doubles.ark import ArkDouble
from tests.doubles.fal import FalDouble
from tests.doubles.files import MemoryFiles
from tests.doubles.samples import jpeg, mp4
from tests.doubles.server import Double
from tests.doubles.wan import WanDouble

DOUBLES = {"ark": ArkDouble, "wan": WanDouble, "fal": FalDouble}
MODELS = [(name, one) for name in DOUBLES for one in build_catalogue(name).models if one.kind == "video"]
PHOTO = jpeg(9, 16)
REFERENCE = Reference("inputs/photo", hashlib.sha256(PHOTO).hexdigest(), "image/jpeg")
INLINE_PHOTO = f"data:image/jpeg;base64,{base64.b64encode(PHOTO).decode()}"


def each_model(able=lambda model: True):
    cases = [pytest.param(name, model, id=model.name) for name, model in MODELS if able(model)]
    return pytest.mark.parametrize(("name", "model"), cases)


def refusal(outcome):
    assert isinstance(outcome, Refused)
    return outcome.problem.code, outcome.passing


class Bucket(Double):
    """Serves `/{seconds}` as a portrait clip of that length."""

    def answer(self, request, exchange):
        exchange.send(200, mp4(int(request.path[1:]), "9:16", False), "video/mp4")


@pytest.fixture(scope="module")
def services():
    with ExitStack() as stack:
        yield {name: stack.enter_context(double()) for name, double in {**DOUBLES, "bucket": Bucket}.items()}


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames and "model" not in metafunc.fixturenames:
        metafunc.parametrize("name", DOUBLES)


@pytest.fixture
def service(services, name):
    services[name].reset()
    return services[name]


@pytest.fixture
def files(services):
    files = MemoryFiles()
    files.write(REFERENCE.key, PHOTO, "image/jpeg")
    files.signed_link = lambda key: f"{services['bucket'].origin}/{key}"
    return files


@pytest.fixture
def provider(name, service, files):
    return provider_for(name, service.base_url, service.api_key, files, 10)


@pytest.fixture
def order(name):
    model = build_catalogue(name).choose("video", None)
    return Order("video", model.id, "晨光中的狐狸", 6, "9:16", "720p", True, (), "user-7")


@pytest.fixture
def made(provider, service, order):
    def make(model, **changes):
        asked = replace(order, **{"model": model.id, "resolution": model.default_resolution, **changes})
        assert isinstance(provider.status(provider.create(asked).provider_id), Made)
        task = service.tasks[-1]
        billed = (task.prompt, task.duration, task.ratio, task.resolution, task.audio)
        assert billed == (asked.prompt, asked.seconds, asked.ratio, asked.resolution, asked.audio)
        return task

    return make


def test_every_provider_in_the_pack_is_under_contract():
    assert provider_names() == ["animatic", *DOUBLES]
    with pytest.raises(Problem, match="sora"):
        provider_for("sora", "", "", MemoryFiles(), 1)


def test_a_video_arrives_as_ordered_and_its_link_is_not_sent_the_key(service, provider, order, tmp_path):
    provider.download(provider.status(provider.create(order).provider_id).result_url, tmp_path / "result")

    with av.open(tmp_path / "result") as video:
        picture = video.streams.video[0].codec_context
        assert (video.duration, picture.width * 16) == (6 * av.time_base, picture.height * 9)
    assert "authorization" not in service.requests[-1].headers


@each_model()
def test_whatever_the_catalogue_offers_is_made_and_billed_as_ordered(made, model):
    made(model, seconds=model.min_seconds, audio=False)
    made(model, seconds=model.max_seconds, prompt="狐" * (model.max_prompt_chars or 5000))
    for ratio in model.ratios:
        made(model, ratio=ratio)
    for resolution in model.prices:
        made(model, resolution=resolution)
    task = made(model, references=(REFERENCE,) * model.max_references, prompt="Replace the sky")
    assert task.references == (INLINE_PHOTO,) * model.max_references


@each_model(lambda model: model.takes_first_frame)
def test_a_clip_can_start_from_a_frame(made, model):
    task = made(model, first_frame=REFERENCE)
    assert (task.first_frame, task.references) == (INLINE_PHOTO, ())


@each_model(lambda model: model.source_prices)
def test_a_source_goes_by_link_and_its_edit_is_what_was_priced(made, model):
    editor = model.editing(720, 1280, "9:16")
    for seconds, resolution in zip(
        (editor.min_seconds, editor.max_seconds), [*model.source_prices] * 2, strict=False
    ):
        inputs = {"source": Reference(str(seconds), "", "video/mp4"), "references": (REFERENCE,)}
        task = made(
            model, prompt="Edit Video 1", seconds=seconds, resolution=resolution, audio=False, **inputs
        )
        assert (task.source.seconds, task.references) == (seconds, (INLINE_PHOTO,))


def test_an_image_goes_by_link_where_the_bucket_is_public(service, provider, order, files):
    files.public = True
    provider.create(replace(order, references=(REFERENCE,)))
    assert service.tasks[0].references == ("https://files.test/inputs/photo",)


def test_every_create_has_a_connection_of_its_own(service, provider, order):
    provider.create(order)
    provider.create(order)
    assert len({request.client_port for request in service.creates}) == 2


@pytest.mark.parametrize("mishap", ["drop", "500", "garbage", "no_id"])
def test_a_lost_answer_is_unknown_and_is_not_sent_again(service, provider, order, mishap):
    service.accept_then(mishap)
    assert isinstance(provider.create(order), Unknown)
    assert len(service.requests) == len(service.tasks) == 1


@pytest.mark.parametrize("mishap", ["stall", "drip", "drip_headers"])
def test_an_answer_that_never_ends_is_given_up_as_unknown(name, service, files, order, mishap):
    service.accept_then(mishap)
    assert isinstance(
        provider_for(name, service.base_url, service.api_key, files, 0.25).create(order), Unknown
    )
    assert len(service.creates) == 1


def test_a_status_that_proves_nothing_is_unknown(service, provider, order):
    for sent, status in enumerate([301, 307, 408, 409, 499, 500, 502, 503, 504], 1):
        service.refuse(status, "InvalidParameter")
        assert isinstance(provider.create(order), Unknown), status
        assert len(service.requests) == sent


def test_a_documented_refusal_is_sent_once_and_only_a_rate_limit_passes(
    name, service, provider, order, files
):
    service.throttle()
    service.refuse(400, "")
    assert refusal(provider.create(order)) == ("PROVIDER_UNAVAILABLE", True)
    assert refusal(provider.create(order)) == ("PROVIDER_REJECTED", False)
    stranger = provider_for(name, service.base_url, "another-key", files, 10)
    assert refusal(stranger.create(order)) == ("PROVIDER_ACCOUNT", False)
    assert (len(service.creates), service.tasks) == (3, [])


def test_no_connection_is_a_passing_refusal_and_no_news(name, provider, order, files):
    provider_id = provider.create(order).provider_id
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cut_off = provider_for(name, f"http://127.0.0.1:{deaf.getsockname()[1]}", "key", files, 2)
        assert refusal(cut_off.create(order)) == ("PROVIDER_UNAVAILABLE", True)
        assert isinstance(cut_off.status(provider_id), NoNews)


def test_a_failed_tls_handshake_is_a_passing_refusal(name, service, order, files):
    provider = provider_for(name, service.base_url.replace("http", "https"), service.api_key, files, 0.25)
    assert refusal(provider.create(order)) == ("PROVIDER_UNAVAILABLE", True)


def test_bad_settings_are_refused_before_sending(name, service, provider, order, files):
    provider_id = provider.create(order).provider_id
    addresses = [(url, "key") for url in ("", "api/v3", "http://[")]
    for base_url, key in (*addresses, *((service.base_url, key) for key in ("", "密钥", "a\nb"))):
        misconfigured = provider_for(name, base_url, key, files, 10)
        assert refusal(misconfigured.create(order)) == ("PROVIDER_ACCOUNT", False)
        assert isinstance(misconfigured.status(provider_id), NoNews)
        misconfigured.cancel(provider_id)
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"references": (replace(REFERENCE, key="gone"),)}, "REFERENCE_UNREADABLE"),
        ({"first_frame": replace(REFERENCE, sha256="0" * 64)}, "REFERENCE_UNREADABLE"),
        ({"prompt": "\ud83d"}, "ORDER_NOT_SENT"),
        ({"first_frame": REFERENCE, "references": (REFERENCE,)}, "PROVIDER_REJECTED"),
        ({"first_frame": REFERENCE, "source": REFERENCE}, "PROVIDER_REJECTED"),
    ],
)
def test_an_order_that_cannot_be_prepared_is_refused(service, provider, order, change, problem):
    assert refusal(provider.create(replace(order, **change))) == (problem, False)
    assert not service.requests


def test_an_outage_of_our_bucket_passes(provider, order, files):
    files.down = True
    assert refusal(provider.create(replace(order, references=(REFERENCE,)))) == ("ORDER_NOT_SENT", True)


def test_details_are_short_and_hold_no_secret(service, provider, order):
    words = f"{service.api_key} \ud83d\n https://files.test/a?Signature=s3cr3t {'x ' * 900}"
    service.refuse(400, "InvalidParameter", words)
    message = provider.create(order).problem.worded("en").message
    assert "InvalidParameter" in message
    assert service.api_key not in message
    assert "s3cr3t" not in message
    assert len(message.encode()) < 400


def test_a_failed_task_names_its_problem_and_is_not_run_again(service, provider, order):
    service.fail_task()
    service.fail_task(service.unsafe_code)
    for code in ("PROVIDER_FAILED", "CONTENT_REFUSED"):
        status = provider.status(provider.create(order).provider_id)
        assert (type(status), status.problem.code) == (NotMade, code)
    assert len(service.tasks) == 2


def test_a_bad_read_is_no_news(service, provider, order):
    provider_id = provider.create(order).provider_id
    failed = b'{"status": "failed", "output": {"task_status": "FAILED"}, "error_type": "internal_error"}'
    for status, body in [
        (404, b""),
        (429, b"{}"),
        (500, failed),
        (200, b"\xff<html>"),
        (200, b"[" * 100_000),
        (200, b'{"status": ["failed"], "output": ["FAILED"]}'),
        (200, b'{"status": "paused", "output": {"task_status": "PAUSED"}}'),
        (200, b'{"status": "succeeded", "content": null, "output": {"task_status": "SUCCEEDED"}}'),
    ]:
        service.fail_polls(1, status, body)
        assert isinstance(provider.status(provider_id), NoNews), body[:80]
    assert isinstance(provider.status(provider_id), Made)


def test_a_task_that_is_not_found_is_no_news(service, provider, order):
    provider_id = provider.create(order).provider_id
    service.tasks.clear()
    for unknown in (provider_id, "../other", "a b c d"):
        assert isinstance(provider.status(unknown), NoNews)


def test_a_queued_task_is_cancelled(service, provider, order):
    service.hold("queued")
    provider_id = provider.create(order).provider_id
    assert provider.status(provider_id) == Working(started=False)
    provider.cancel(provider_id)
    assert provider.status(provider_id) == Stopped()


def test_a_task_that_is_running_unreadable_or_finished_is_left_alone(service, provider, order):
    service.hold("running")
    provider_id = provider.create(order).provider_id
    provider.cancel(provider_id)
    assert provider.status(provider_id) == Working(started=True)
    service.release()
    service.fail_polls()
    provider.cancel(provider_id)
    provider.cancel(provider_id)
    assert isinstance(provider.status(provider_id), Made)
    assert {request.method for request in service.requests[1:]} == {"GET"}


def test_an_expired_link_fails_without_showing_its_signature(service, provider, order, tmp_path):
    link = provider.status(provider.create(order).provider_id).result_url
    service.expire_links()
    with pytest.raises(DownloadFailed, match=r"^the link answered HTTP 403$"):
        provider.download(link, tmp_path / "result")


def planned(provider, model, *, kind="video", notes="A fox.", references=(), size=None, **params):
    remake = size and Remake(SourceVideo(REFERENCE, 20, *size, True), "original")
    params = Params(model=model, seconds=20, **params)
    return make_plan(
        build_catalogue(provider), kind, Script(notes=notes), params, references, "en", remake=remake
    )[0]


@pytest.mark.parametrize(
    ("arguments", "options", "seconds", "credits"),
    [
        # 20 s in and 20 s out, of 1280 × 720 × 24 / 1024 tokens each, at $6.40 a million: $5.53.
        (("ark", "seedance-2-5-260628"), {"size": (720, 1280)}, [20], 553),
        (("wan", None), {}, [20], 200),
        (("wan", "WAN3.0-Video"), {"size": (720, 1280)}, [10, 10], 400),
        (("fal", "fal-ai/kling-video/v3/standard"), {}, [10, 10], 252),
        (("fal", "fal-ai/kling-video/v3/standard/text-to-video"), {"audio": False}, [10, 10], 168),
        (("animatic", None), {"size": (720, 1280)}, [20], 20),
    ],
)
def test_a_plan_has_the_limits_and_the_list_price_of_what_it_orders(arguments, options, seconds, credits):
    segments = planned(*arguments, **options).segments
    assert ([one.seconds for one in segments], sum(one.credits for one in segments)) == (seconds, credits)


@pytest.mark.parametrize(
    ("arguments", "options", "key"),
    [
        (("wan", None), {"kind": "image"}, "provider.no_images"),
        (("fal", None), {"kind": "image"}, "provider.no_images"),
        (("wan", None), {"ratio": "21:9"}, "plan.ratio"),
        (("ark", "seedance-2-5-260628"), {"size": (720, 1280), "ratio": "16:9"}, "plan.ratio"),
        (("ark", None), {"size": (2000, 720)}, "provider.source_shape"),
        (("fal", None), {"size": (1080, 2340)}, "provider.source_shape"),
        (("fal", "fal-ai/kling-video/v3/pro"), {"size": (720, 1280)}, "plan.takes_no_source"),
        (("fal", "fal-ai/kling-video/v3/pro"), {"references": (REFERENCE,)}, "plan.references"),
        (("fal", "fal-ai/kling-video/v3/pro"), {"notes": "A fox. " * 400}, "provider.long_prompt"),
    ],
)
def test_what_a_model_cannot_take_makes_no_plan(arguments, options, key):
    with pytest.raises(Problem) as raised:
        planned(*arguments, **options)
    assert raised.value.key == key
    assert raised.value.worded("zh").message
