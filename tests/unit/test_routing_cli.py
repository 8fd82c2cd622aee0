import io
import json

import pytest

from shotcaller.domain.routing.routes import UNSURE
from shotcaller_ops.cli.routing.evaluate import evaluate
from shotcaller_ops.cli.routing.route import route_lines

HELLO = b'{"message": "hello"}'


def routed(*lines):
    raw = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    out = io.StringIO()
    status = route_lines(io.TextIOWrapper(io.BytesIO(raw)), out)
    return status, [json.loads(line) for line in out.getvalue().splitlines()]


def test_one_line_out_for_each_line_that_is_not_blank():
    status, (video, unsure) = routed({"message": "做一条一分半的竖屏咖啡广告"}, b" \r", {"message": "保温杯"})
    assert status == 0
    assert video == {
        "action": "generate",
        "taskType": "execution_video",
        "taskMode": "new",
        "allowExecution": True,
        "remakeRoute": None,
        "replacementTargets": [],
        "confidence": 0.9,
        "reason": "video",
        "tier": "rules",
        "refusal": None,
        "params": {"seconds": 90, "ratio": "9:16"},
    }
    assert (unsure["action"], unsure["allowExecution"]) == (None, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "JSON"),
        (b'{"message": "\xff"}', "UTF-8"),
        (b"[]", "object"),
        (b"[" * 100_000, "JSON"),
        ({"message": 3}, "message"),
        ({"message": "x" * 10_001}, "10000"),
        ({"message": "x" * 600_000}, "bytes"),
        ({"message": "x", "context": {"images": True}}, "context.images"),
        ({"message": "x", "context": {"pendingplan": True}}, "context.pendingplan"),
        ({"message": "x", "context": {"lastTask": "video"}}, "context.lastTask"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_rest_goes_on(line, cause):
    status, (before, bad, after) = routed(b"\xef\xbb\xbf" + HELLO, line, HELLO)
    assert (status, before["reason"], after["reason"]) == (2, "greeting", "greeting")
    assert (bad["error"]["code"], bad["error"]["class"]) == ("BAD_INPUT", "user_fixable")
    assert bad["error"]["message"].startswith("Line 2: ")
    assert cause in bad["error"]["message"]


def test_a_skill_routes_and_an_unknown_one_is_noted(capsys):
    line = {"message": "remake it", "skills": ["no-such", "flexible-remake"], "context": {"videos": 1}}
    status, (decided,) = routed(line)
    assert (status, decided["remakeRoute"]) == (0, "flexible")
    assert "no-such" in capsys.readouterr().err


@pytest.fixture
def cases(tmp_path):
    def write(*lines):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return write


def test_a_score_counts_the_decided_the_wrong_and_the_wrongly_allowed(cases, capsys):
    path = cases(
        {"message": "hi", "category": "chat", "expected": {"action": ["reply", "clarify"]}},
        {"message": "保温杯", "category": "chat", "expect": {"action": "reply"}},
        {
            "id": "x",
            "message": "make a 9s fox video",
            "expect": {"allowExecution": False, "params": {"seconds": 8}},
        },
    )
    assert evaluate(path, as_json=True) == 1
    report = json.loads(capsys.readouterr().out)
    assert [report[name] for name in ("cases", "decided", "right", "wronglyAllowed")] == [3, 2, 1, 1]
    assert (report["categories"]["chat"]["decidedShare"], report["undecided"]) == (0.5, [2])
    assert list(report["misses"][0]["fields"]) == ["allowExecution", "params.seconds"]

    assert evaluate(path, as_json=False) == 1
    assert "params.seconds: expected 8.0, got 9" in capsys.readouterr().out
    assert evaluate(path, as_json=False, decide=lambda message, situation: UNSURE) == 0


@pytest.mark.parametrize("expect", [None, {}, {"acton": "reply"}, {"action": "dance"}])
def test_a_bad_case_stops_the_score_before_anything_is_decided(cases, capsys, expect):
    asked = []
    path = cases({"message": "hi", "expect": {"action": "reply"}}, {"message": "hi", "expect": expect})
    assert (evaluate(path, as_json=False, decide=lambda *turn: asked.append(turn)), asked) == (2, [])
    assert "Line 2" in capsys.readouterr().err


def test_a_missing_or_empty_file_is_bad_input(cases, tmp_path):
    assert evaluate(cases(), as_json=True) == evaluate(tmp_path / "none", as_json=False) == 2
