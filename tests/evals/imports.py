"""Scores the import rules on labelled sources, and names those that they misread.

python -m tests.evals.imports [FILE]
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.problems import Problem
from shotcaller.services.scripts.files import read_file
from tests.bench.stage import table

HELD_OUT = Path(__file__).with_name("held_out_sources.jsonl")
VERDICTS = ("Right", "Wrong, with a warning", "Wrong in silence")


def words(*texts):
    return re.sub(r"[\W_]", "", "".join(texts)).casefold()


def spoken(shot):
    """Without the directions that a line keeps in brackets."""
    return words(*(re.sub(r"[(（][^)）]*[)）]", "", line.text) for line in shot.lines))


def agrees(shot, label):
    return (
        shot.seconds == label["seconds"]
        and words(label["picture"]) in words(shot.title, shot.visual)
        and spoken(shot) == words(*label["spoken"])
    )


def verdict(source):
    """A refusal counts as a warning."""
    try:
        reading = read_file(SheetFiles(), "script.txt", source["text"].encode()).or_one_shot()
    except Problem:
        return VERDICTS[1]
    shots, labels = reading.variants[0].script.shots, source["shots"]
    if len(reading.variants) == 1 and len(shots) == len(labels) and all(map(agrees, shots, labels)):
        return VERDICTS[0]
    return VERDICTS[1] if reading.warnings("en") else VERDICTS[2]


def main(path=HELD_OUT):
    found = defaultdict(list)
    for source in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()):
        found[verdict(source)].append(source["id"])
    counts = [len(found[one]) for one in VERDICTS]
    table(("Sources", *VERDICTS), [(sum(counts), *counts)])
    for one in VERDICTS[1:]:
        print(f"{one}:", *found[one])


if __name__ == "__main__":
    main(*sys.argv[1:])
