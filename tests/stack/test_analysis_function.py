"""The deployed function behind its queue, and the command that needs neither."""

import json

import boto3
import pytest

from shotcaller.adapters.sqs import SqsQueue
from shotcaller.services.analysis.requests import Working, watch
from shotcaller_functions import analysis, api
from shotcaller_functions.settings import Settings
from shotcaller_ops.cli.analyze.command import analyze
from shotcaller_ops.errors import BadInput
from shotcaller_ops.local.config import BadSettings, StackConfig
from shotcaller_ops.template import read_definition, resources
from tests.doubles.speech import OpenAISpeechDouble
from tests.support.analysing import DESCRIPTION, upload_video
from tests.support.sources import source
from tests.support.user import User, eventually, ok


@pytest.mark.slow
def test_a_message_on_the_real_queue_is_analysed(stack, model):
    model.default_text = DESCRIPTION
    settings = Settings.from_env(stack.functions["StreamFunction"]["environment"])
    deps, queue = api.wire(settings), SqsQueue(settings.analysis_queue)
    with User(stack.url, stack.api_key) as user:
        owner, asset = ok(user.get("account"))["userId"], upload_video(user, source(seed=71))
        eventually(lambda: not isinstance(watch(deps, queue, owner, asset, "en"), Working))
        shots = ok(user.get(f"assistant/videos/{asset}"))["analysis"]["shots"]
    assert [(shot["title"], shot["start"]) for shot in shots] == [("Opening", 0), ("Proof", 1), ("Close", 3)]
    assert "deadLetterTargetArn" in json.dumps(
        boto3.client("sqs").get_queue_attributes(QueueUrl=settings.analysis_queue, AttributeNames=["All"])
    )


def test_a_message_that_fails_is_reported_by_its_id():
    event = {"Records": [{"messageId": "m1", "body": "not JSON", "eventSource": "aws:sqs"}]}
    assert analysis.handler(event, None) == {"batchItemFailures": [{"itemIdentifier": "m1"}]}


def test_the_function_has_time_enough_and_no_way_to_spend():
    template = read_definition()
    function = resources(template, "AWS::Serverless::Function")["AnalysisFunction"]
    assert (
        resources(template, "AWS::SQS::Queue")["AnalysisQueue"]["VisibilityTimeout"]
        >= 6 * function["Timeout"]
    )
    assert not [name for name in ("AccountsTable", "VideoKey", "states:") if name in json.dumps(function)]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"PROVIDER": "siri"}, "dashscope, openai"),
        ({"MODEL": "fun-asr"}, "SPEECH_PROVIDER"),
        ({"PROVIDER": "openai"}, "SPEECH_MODEL"),
        ({"PROVIDER": "dashscope"}, "SPEECH_API_KEY"),
    ],
)
def test_half_a_speech_setting_is_refused(settings, named):
    with pytest.raises(BadSettings, match=named):
        StackConfig.from_env({f"SHOTCALLER_SPEECH_{name}": value for name, value in settings.items()})


@pytest.fixture
def video(tmp_path):
    (path := tmp_path / "clip.mp4").write_bytes(source())
    return path


def test_the_command_measures_with_no_settings(video, capsys):
    analyze(video, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["durationSec"], found["durationSource"], found["cuts"]) == (4, "probed", [1, 3])
    assert found["shots"] == [
        {"start": 0, "duration": 1},
        {"start": 1, "duration": 2},
        {"start": 3, "duration": 1},
    ]


def test_the_command_describes_and_transcribes_with_models(video, model, paid_settings, monkeypatch, capsys):
    model.default_text = DESCRIPTION
    with OpenAISpeechDouble() as speech:
        own = {
            "PROVIDER": "openai",
            "BASE_URL": speech.base_url,
            "API_KEY": speech.api_key,
            "MODEL": "whisper-1",
        }
        for name, value in (paid_settings | {f"SHOTCALLER_SPEECH_{k}": v for k, v in own.items()}).items():
            monkeypatch.setenv(name, value)
        analyze(video)
    table = capsys.readouterr().out
    assert all(text in table for text in ("Bright and quick.", "Bo shakes it.", "Lin: Still hot."))


def test_the_command_refuses_what_is_no_video(video):
    video.write_text("hello")
    for path, cause in ((video, "text or a playlist"), (video.parent, "not a file")):
        with pytest.raises(BadInput, match=cause):
            analyze(path)
