import re
from pathlib import Path

import pytest

from shotcaller_functions import api

ROOT = Path(api.__file__).parent / "console"
MODULES = {path: path.read_text() for path in ROOT.rglob("*.js")}
TEXT = r'"((?:[^"\\]|\\.)*)"'


def phrases_of(path):
    return {key: pair for key, *pair in re.findall(rf"(\w+): \[\s*{TEXT},\s*{TEXT},?\s*\]", MODULES[path])}


def test_every_import_and_every_phrase_is_there():
    for path, source in MODULES.items():
        for name in re.findall(r'(?:from |import\()"(.*?)"', source):
            assert (path.parent / name).resolve() in MODULES, (path.name, name)
        for names, name in re.findall(r'import \{(.*?)\} from "(.*?)"', source, re.DOTALL):
            exported = re.findall(r"export (?:async )?\w+\*? (\w+)", MODULES[(path.parent / name).resolve()])
            assert set(re.findall(r"\w+", names)) <= set(exported), (path.name, name)
        for function, name in re.findall(r'import (\w+) from "(.*phrases/.*)"', source):
            used = set(re.findall(rf'\b{function}\("(\w+)"', source))
            assert not used - set(phrases_of((path.parent / name).resolve())), path.name


@pytest.mark.parametrize("path", sorted((ROOT / "phrases").iterdir()), ids=lambda path: path.stem)
def test_each_phrase_has_both_languages_with_the_same_values(path):
    phrases = phrases_of(path)
    assert len(phrases) == len(re.findall(r"^  \w+:", MODULES[path], re.MULTILINE)) > 0
    for key, (english, chinese) in phrases.items():
        assert set(re.findall(r"\{(\w+)", english)) == set(re.findall(r"\{(\w+)", chinese)), key
