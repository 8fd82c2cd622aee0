import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from shotcaller_ops.cli.script.command import app
from shotcaller_ops.errors import BadInput

WORKBOOK = Path(__file__).parents[1] / "cases/scripts/tables/19-three-sheets-one-notes.xlsx"
CROWDED = "Visual,VO,Seconds,SFX\nA door,One two three four five six seven eight nine,2,creak\nA cat,,6,\n"


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(CROWDED)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_check_gives_the_shots_the_issues_and_a_timing_that_fits(source):
    result = run("check", source, "--json")
    (script,) = json.loads(result.stdout)["scripts"]
    assert (result.exit_code, script["variantId"], script["notes"]) == (1, None, "")
    assert script["shots"][0]["fields"] == [{"label": "SFX", "text": "creak"}]
    assert script["shots"][1] == {"title": "", "seconds": 6, "visual": "A cat", "dialogue": "", "fields": []}
    (issue,) = script["issues"]
    assert [issue[key] for key in ("shot", "count", "limit", "secondsNeeded")] == [1, 9, 6, 3]
    assert script["retiming"]["seconds"] == [3, 5]


def test_check_takes_the_seconds_ordered(source):
    assert run("check", source, "--seconds", 12).exit_code == 0
    assert "allow 4 s" in run("check", source, "--seconds", 3).stdout
    with pytest.raises(BadInput, match="2 shots do not fit in 1 s"):
        run("check", source, "--seconds", 1)


def test_a_claim_is_a_warning_and_no_failure(source):
    source.write_text("画面,台词\n特写,全网最低价\n", "utf-8")
    result = run("check", source, "--json")
    assert result.exit_code == 0
    assert "最低" in json.loads(result.stdout)["warnings"][0]


def test_the_table_is_in_the_scripts_language_and_shows_text_as_text(source):
    source.write_text("画面,台词\n[red]红色的门[/b]\x1b[2J,你好 :smile:\n", "utf-8")
    shown = run("check", source).stdout
    assert all(part in shown for part in ("台词", "[red]红色的门[/b]", ":smile:"))
    assert "\x1b" not in shown


@pytest.mark.parametrize("extension", ["xlsx", "CSV", "txt"])
def test_an_export_checks_as_its_source_does(extension, tmp_path):
    def scripts(path):
        return [
            (s["name"], s["notes"], s["shots"])
            for s in json.loads(run("check", path, "--json").stdout)["scripts"]
        ]

    output = tmp_path / f"out.{extension}"
    assert run("export", WORKBOOK, "-o", output).exit_code == 0
    assert scripts(output) == scripts(WORKBOOK)
    assert list(tmp_path.iterdir()) == [output]


def test_one_script_of_several_is_exported_as_subtitles(tmp_path):
    result = run("export", WORKBOOK, "-o", tmp_path / "out.srt", "--only", 2)
    assert "跑起来会掉吗" in (tmp_path / "out.srt").read_text("utf-8")
    assert ".srt" in result.stderr


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("in.csv", "one of the inputs"),
        ("link.csv", "one of the inputs"),
        ("out.pdf", "pdf"),
        ("none/out.csv", "out.csv"),
        ("a" * 300 + "/out.csv", "too long"),
    ],
)
def test_a_refused_export_changes_nothing(source, output, message):
    (source.parent / "link.csv").symlink_to(source)
    with pytest.raises(BadInput, match=message):
        run("export", source, "-o", source.parent / output)
    assert sorted(path.name for path in source.parent.iterdir()) == ["in.csv", "link.csv"]
    assert source.read_text() == CROWDED


def test_a_full_disk_leaves_the_old_file_and_no_part(source, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    output = source.with_name("out.txt")
    output.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(BadInput):
        run("export", source, "-o", output)
    assert (output.read_text(), len(list(source.parent.iterdir()))) == ("old", 2)


def test_a_missing_file_or_a_folder_is_bad_input(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(BadInput, match="Cannot read"):
            run("check", path)


def test_the_command_reads_standard_input_and_exits_2_for_no_script():
    command = [
        sys.executable,
        "-c",
        "from shotcaller_ops.cli.main import main; main()",
        "script",
        "check",
        "-",
    ]
    done = subprocess.run(command, input='{"a": 1}', capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "not a script" in done.stderr
