"""`deploy` and `doctor`, on the emulator and the doubles. A script plays sam, whose build takes minutes."""

import json
import os
import sys
from unittest import mock

import boto3
import pytest
import typer

from shotcaller_ops.cli.deploy import deploy
from shotcaller_ops.cli.doctor.command import doctor
from shotcaller_ops.cloud import built
from shotcaller_ops.cloud.updating import merged
from shotcaller_ops.errors import BadInput, Failed
from tests.doubles.fal import FalDouble
from tests.doubles.server import Double
from tests.doubles.wan import WanDouble
from tests.support.user import User, ok

SAM = """#!/bin/sh
{{ echo "sam $*"; cat parameters.yaml; env; }} >> {told}
test -x functions/run.sh -a -f layers/core/shotcaller/packs/models.toml || exit 1
mkdir -p .aws-sam/build && cp -R layers/media .aws-sam/build/ApiFunction
"""


@pytest.fixture
def environ():
    with mock.patch.dict(os.environ):
        yield os.environ


@pytest.fixture
def told(tmp_path, stack, environ):
    """All that sam was given. The stack that it would make is the shared one."""
    for tool in ("sam", "python3.13", "make"):
        (tmp_path / tool).write_text(SAM.format(told=tmp_path / "told"))
        (tmp_path / tool).chmod(0o755)
    environ["PATH"] = f"{tmp_path}:{os.defpath}"
    return tmp_path / "told"


def test_deploying_again_keeps_settings_and_keys_and_makes_one_operator(
    stack, told, environ, capsys, ark, model
):
    def run(**options):
        deploy(as_json=True, **options)
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    environ["SHOTCALLER_LLM_API_KEY"] = model.api_key
    environ["SHOTCALLER_SPEECH_API_KEY"] = "speech-secret"
    first = run()
    del environ["SHOTCALLER_LLM_API_KEY"], environ["SHOTCALLER_SPEECH_API_KEY"]
    second, third = run(), run(new_operator_key=True)

    assert (first["secretsChanged"], second["secretsChanged"], second["operatorKey"]) == (
        ["SpeechKey"],
        [],
        None,
    )
    one, other = (ok(User(stack.url, done["operatorKey"]).get("account")) for done in (first, third))
    assert one == other
    assert one["role"] == "operator"
    secret = stack.functions["AnalysisFunction"]["environment"]["SHOTCALLER_SPEECH_SECRET"]
    assert "speech-secret" in boto3.client("secretsmanager").get_secret_value(SecretId=secret)["SecretString"]
    assert told.read_text().count('"VideoProvider": "ark"') == 6
    assert not any(key in told.read_text() for key in ("speech-secret", ark.api_key, model.api_key))


def test_nothing_is_deployed_without_the_tools_or_credentials_or_room(told, environ, monkeypatch):
    monkeypatch.setattr(built, "LIMIT_BYTES", 10)
    with pytest.raises(Failed, match="ApiFunction takes"):
        deploy()
    del environ["AWS_ACCESS_KEY_ID"], environ["AWS_SECRET_ACCESS_KEY"]
    with pytest.raises(BadInput, match="aws configure"):
        deploy()
    environ["PATH"] = str(told.parent / "none")
    with pytest.raises(BadInput, match="aws-sam-cli"):
        deploy()
    assert "sam deploy" not in told.read_text()


def test_a_stored_key_never_follows_a_setting_to_another_address():
    stack = {"VideoProvider": "ark", "DailyCredits": "5"}, {"VideoKey": {"apiKey": "arks"}}
    cleared = merged({"SHOTCALLER_DAILY_CREDITS": ""}, *stack)
    assert (cleared.parameters["DailyCredits"], cleared.secrets["VideoKey"]) == ("", {"apiKey": "arks"})
    with pytest.raises(BadInput, match="VIDEO_API_KEY is for has changed"):
        merged({"SHOTCALLER_VIDEO_PROVIDER": "fal"}, *stack)
    with pytest.raises(BadInput, match="needs SHOTCALLER_VIDEO_API_KEY"):
        merged({"SHOTCALLER_VIDEO_PROVIDER": "fal"}, {"VideoProvider": "animatic"}, stack[1])
    with pytest.raises(BadInput, match="longest is SHOTCALLER_TOP_UP_URL"):
        merged({"SHOTCALLER_TOP_UP_URL": "https://example.com/" + "a" * 2000}, *stack)


def test_a_function_that_lacks_a_library_does_not_pass_the_check(tmp_path):
    (tmp_path / "python3").write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    function = built.Function("ApiFunction", "shotcaller_functions.api.handler", (tmp_path,), 0)
    assert "No module named" in built.trouble_starting(function, {"PATH": str(tmp_path)})


class Models(Double):
    def answer(self, request, exchange):
        if (
            request.headers.get("authorization") == "Bearer right"
            or request.headers.get("x-api-key") == "right"
        ):
            exchange.send(200, {"data": [{"id": "test-model"}]})
        else:
            exchange.send(
                401, {"error": {"message": f"Bad key {request.headers.get('authorization', '')[7:]}"}}
            )


@pytest.fixture
def examine(environ, capsys):
    def examine(**settings):
        environ.update({f"SHOTCALLER_{name}": value for name, value in settings.items()})
        with pytest.raises(typer.Exit) as ended:
            doctor(as_json=True)
        checks = json.loads(capsys.readouterr().out.splitlines()[-1])["checks"]
        return ended.value.exit_code, {one["check"]: " ".join(list(one.values())[1:]) for one in checks}

    return examine


def test_doctor_names_what_is_wrong_and_only_reads(stack, ark, examine):
    with Models() as models, WanDouble() as wan, FalDouble() as fal:
        chat = {"LLM_BASE_URL": models.base_url, "LLM_MODEL": "test-model", "LLM_API_KEY": "right"}
        code, found = examine(**chat, URL=stack.url, API_KEY=stack.operator_key)
        assert code == 0
        assert all(found[check].startswith("ok") for check in ("settings", "chat", "media", "server", "aws"))

        for name, service in {"ark": ark, "wan": wan, "fal": fal}.items():
            video = {"VIDEO_PROVIDER": name, "VIDEO_BASE_URL": service.base_url, "URL": ""}
            assert examine(**video, VIDEO_API_KEY=service.api_key)[1]["video"].startswith("ok"), name
            code, found = examine(VIDEO_API_KEY="wrong")
            assert (code, "refused" in found["video"], "VIDEO_API_KEY" in found["video"]) == (1, True, True)

        code, found = examine(
            VIDEO_PROVIDER="", LLM_MODEL="test-modle", LLM_PROTOCOL="anthropic", LLM_MODLE="x"
        )
        assert (code, found["chat"].endswith("Did you mean test-model?")) == (0, True)
        assert found["settings"].endswith("Did you mean SHOTCALLER_LLM_MODEL?")

        code, found = examine(LLM_PROTOCOL="", LLM_API_KEY="mistyped", URL=stack.url, API_KEY="sc_unknown")
        assert (code, found["chat"][:6], found["server"][:6]) == (1, "failed", "failed")
        assert "mistyped" not in found["chat"]
        assert examine(POLL_SECONDS="soon", URL="")[0] == 2
        assert {request.method for one in (models, ark, wan, fal) for request in one.requests} == {"GET"}
