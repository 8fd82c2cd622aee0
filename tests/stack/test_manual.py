"""The manual's commands run or parse, its links resolve, and it leaves out no setting, option or record."""

import io
import re
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
import typer.main

from shotcaller_functions.settings import PREFIX, Choices
from shotcaller_ops.cli import commands as cli
from shotcaller_ops.cli import stitch
from shotcaller_ops.local.config import StackConfig
from tests.doubles.samples import jpeg, mp4
from tests.support.manual import PAGES, ROOT, commands, filled
from tests.support.reviewing import SCRIPT
from tests.support.user import ok

KEYS = ("LLM_API_KEY", "LLM_API_KEY_{NAME}", "SPEECH_API_KEY", "VIDEO_API_KEY", "URL", "API_KEY")
SETTINGS = {*map(str.upper, Choices.model_fields), *KEYS}
CANNOT_RUN_HERE = {"dev", "deploy", "--aws"}
STRICT_CURL = 'curl() { command curl --fail-with-body --noproxy "*" "$@"; }\n'


def is_script(block):
    return re.search(r"\bcurl ", block) is not None


def runs_here(words):
    return words[0] == "shotcaller" and filled(words) == words and not CANNOT_RUN_HERE & set(words)


def has_work(page):
    return any(is_script(block) or any(map(runs_here, commands(block))) for block in page.blocks)


def is_setting(variable):
    return re.sub(r"(?<=^LLM_API_KEY_)\w+", "{NAME}", variable.removeprefix(PREFIX)) in SETTINGS


@cache
def program():
    return typer.main.get_command(cli._app(list(cli._COMMANDS)))


def parse(words, whole):
    """Running text may name a command without the arguments that it needs."""
    command, words = program(), filled(words)
    if words[0] == "stitch" and words[1:]:
        with mock.patch.object(stitch, "stitch"), mock.patch.object(sys, "argv", ["shotcaller", *words]):
            return stitch.main()
    while words and hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    if words or whole:
        try:
            command.make_context(command.name, words)
        except typer.BadParameter as error:
            if whole or type(error).__name__ != "MissingParameter":
                raise
    return None


def check_make(words):
    makefile = (ROOT / "Makefile").read_text()
    for word in words:
        name, is_variable, _ = word.partition("=")
        known = makefile + (ROOT / "tests/fuzz/effort.py").read_text()
        assert re.search(rf'^{name} \?=|"{name}"' if is_variable else rf"^{name}:", known, re.MULTILINE)


def check_module(words):
    flag, module, *arguments = filled(words)
    path = ROOT / module.replace(".", "/")
    source = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text()
    assert flag == "-m"
    assert all(f'"{word}"' in source for word in arguments if word.startswith("--"))


def check_files(words):
    paths = [word for word in words if re.search(r"^tests/|\.(toml|txt)$", word)]
    assert paths
    assert all((ROOT / path).exists() for path in paths)


def check_install(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert words[0] == "install"
    assert set(re.findall(r"\.\[(\w+)]", " ".join(words))) <= set(extras)


def check_export(words, exported):
    """They are only validated: no command that runs sees them."""
    exported |= dict(word.split("=", 1) for word in words)
    assert all(map(is_setting, exported))


CHECKS = {
    "shotcaller": lambda words: parse(words, whole=True),
    "make": check_make,
    "python": check_module,
    "pytest": check_files,
    "uv": check_files,
    "pip": check_install,
}


def check_block(block, exported):
    for name, *words in commands(block):
        print(name, *words)
        if name == "export":
            check_export(words, exported)
        else:
            assert name in CHECKS, f"The manual's test can neither run nor check {name}"
            CHECKS[name](words)
    StackConfig.from_env(exported)


@pytest.mark.parametrize("name", PAGES)
def test_each_command_is_one_that_exists(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exported = {}
    for block in PAGES[name].blocks:
        if not is_script(block):
            check_block(block, exported)
    for span in PAGES[name].spans:
        if named := re.fullmatch(r"shotcaller (\w.*)|((?:ops|script) \w.*)", span):
            print(span)
            parse(commands(named[1] or named[2])[0], whole=False)


@pytest.mark.parametrize(
    "block",
    [
        "shotcaller make --imgae a.jpg",
        "shotcaller ops dlq purge",
        "shotcaller dev --port many",
        "shotcaller stitch a.mp4",
        "make nothing",
        "python -m tests.simulation --sede 3",
        "pytest tests/nowhere",
        "export SHOTCALLER_LLM_MODLE=x",
        "export SHOTCALLER_VIDEO_PROVIDER=ark",
        "terraform apply",
    ],
)
def test_a_wrong_or_unknown_line_is_caught(block):
    with pytest.raises((Exception, SystemExit)):
        check_block(block, {})


def shotcaller(*words):
    """The real command line, in this process: a process for each would spend most of its time on imports."""
    print("$ shotcaller", *words)
    typed = io.TextIOWrapper(io.BytesIO(b"y\n" * 3))
    with mock.patch.multiple(sys, argv=["shotcaller", *words], stdin=typed):
        try:
            cli.run()
        except SystemExit as end:
            return end.code
    return 0


@pytest.fixture
def reader(operator, tmp_path, monkeypatch):
    """An operator with credits, in a folder of the files that the manual's examples name."""
    made = ok(operator.post("admin/users", json={"role": "operator", "gift": 10_000}))
    ours = {"SHOTCALLER_URL": operator.url, "SHOTCALLER_API_KEY": made["apiKey"], "XDG_DATA_HOME": tmp_path}
    theirs = {"URL": operator.url, "OPERATOR_KEY": made["apiKey"], "USER_ID": made["userId"]}
    for name, value in (ours | theirs).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(tmp_path)
    samples = {
        "flask.jpg": jpeg(400, 400),
        **dict.fromkeys(("source.mov", "first.mp4", "second.mp4"), mp4(4)),
        "specs.md": b"# Flask\n\nIt keeps drinks hot for 12 hours.\n",
        "ad.txt": SCRIPT.encode(),
        "scripts.txt": f"Version 1\n{SCRIPT}\n\nVersion 2\n{SCRIPT.replace('flask', 'mug')}".encode(),
    }
    for name, content in samples.items():
        Path(name).write_bytes(content)
    for stem in ("ad", "scripts"):
        assert not shotcaller("script", "export", f"{stem}.txt", "-o", f"{stem}.xlsx")


def run_script(block):
    assert "://" not in block, "A script reaches the test's stack alone, through $SHOTCALLER_URL"
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("The page's examples need curl and jq")
    subprocess.run(["bash", "-euo", "pipefail", "-c", STRICT_CURL + block], check=True, timeout=180)


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if has_work(page)])
def test_the_examples_run(name, reader):
    for block in PAGES[name].blocks:
        if is_script(block):
            run_script(block)
        else:
            for _, *words in filter(runs_here, commands(block)):
                assert not shotcaller(*words)
        for output in map(Path, re.findall(r"(?:shotcaller|curl) .*-o ([a-z]\S+)", block)):
            assert any(output.iterdir()) if output.is_dir() else output.stat().st_size


def test_each_link_resolves_and_the_readme_leads_to_every_page():
    broken = []
    for name, page in PAGES.items():
        for link in page.links:
            file, _, anchor = link.partition("#")
            target = page.path.parent / file if file else page.path
            if not target.exists() or (anchor and anchor not in PAGES[target.name].anchors):
                broken.append((name, link))
    assert broken == []
    assert set(PAGES) - {Path(link).name for link in PAGES["README.md"].links} == {"README.md"}


def test_each_source_file_that_is_named_exists():
    tops = ("layers", "functions", "infra", "tests")
    paths = [path for top in tops for path in (ROOT / top).rglob("*")] + list(ROOT.iterdir())
    listing = "".join(f"{path}\n" for path in paths)
    spans = {span for page in PAGES.values() for span in page.spans}
    named = [span for span in spans if re.fullmatch(r"\w[\w/-]*\.(py|js|css|toml|yaml|md|jsonl)", span)]
    assert len(named) > 30
    assert [name for name in named if f"/{name}\n" not in listing] == []


def test_each_setting_is_documented_and_none_is_made_up():
    assert SETTINGS - set(PAGES["configuration.md"].spans) == set()
    named = {name for page in PAGES.values() for name in re.findall(rf"{PREFIX}\w*[A-Z]\b", page.text)}
    assert [name for name in named if not is_setting(name)] == []


def test_each_command_and_option_is_documented():
    words = set(
        re.findall(r"[\w-]+", " ".join(" ".join(page.spans + page.blocks) for page in PAGES.values()))
    )

    def undocumented(command):
        options = [one.opts for one in command.params if one.param_type_name == "option"]
        yield from (names for names in options if not words & set(names))
        for name, below in getattr(command, "commands", {}).items():
            yield from undocumented(below) if name in words else [name]

    assert list(undocumented(program())) == []


def test_the_stored_formats_are_those_in_the_code():
    paths = (path for top in ("layers/core", "functions") for path in (ROOT / top).rglob("*.py"))
    source, spans = "".join(path.read_text("utf-8") for path in paths), PAGES["storage.md"].spans
    kinds = {*re.findall(r'stored_as = "(.+)"', source), *re.findall(r'"S": f"(\w+)#', source)}
    assert {span.split("#")[0] for span in spans if "#" in span} == kinds | {"{kind}", "log"}

    folders = set(
        re.findall(r'f"((?:uploads|inputs|plans|documents|results|studies|work)/[a-z/]*)\{', source)
    )
    folders |= {f"documents/{owner}/" for owner in re.findall(r'stash\(deps, "(\w+)"', source)}
    assert len(folders) > 10
    assert [folder for folder in folders if not any(span.startswith(folder + "{") for span in spans)] == []
