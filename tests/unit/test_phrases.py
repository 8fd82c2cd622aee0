import re
from importlib.resources import files
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from shotcaller import packs
from shotcaller.domain.language import say
from shotcaller.domain.problems import ErrorClass

AREAS = sorted(path.name.removesuffix(".toml") for path in (files("shotcaller") / "packs/phrases").iterdir())
ROOT = Path(__file__).parents[2]
SOURCE = "".join(
    path.read_text("utf-8") for top in ("layers", "functions", "infra") for path in (ROOT / top).rglob("*.py")
)


@pytest.mark.parametrize("area", AREAS)
def test_each_phrase_says_the_same_in_both_languages(area):
    for name, entry in packs.table(f"phrases/{area}").items():
        english, chinese = (
            {part[1] for part in Formatter().parse(entry[language]) if part[1]} for language in ("en", "zh")
        )
        assert english == chinese, name
        assert entry.get("class", "temporary") in get_args(ErrorClass)


def test_each_phrase_that_the_code_names_exists():
    named = re.findall(r"""(?:Problem|say|tell|phrase|ask|agrees)\(\s*["'](\w+)\.(\w+)["']""", SOURCE)
    assert len(named) > 100
    assert [(area, name) for area, name in named if name not in packs.table(f"phrases/{area}")] == []


def test_each_translated_cause_is_one_that_the_code_gives():
    assert [cause for cause in packs.table("causes") if f'"{cause}"' not in SOURCE] == []
    assert "文件是空的" in say("request.bad_image", "zh", number=1, cause=ValueError("the file is empty"))
    assert "连接中断：ReadError" in say("task.uncertain", "zh", detail="connection lost: ReadError")
