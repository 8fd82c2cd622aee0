import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.simulation import coverage, trace
from tests.simulation.history import play
from tests.simulation.plants import PLANTS, planted

HISTORIES = 250
# Any change to the services deals other histories, so a rare goal or catch may take more than usual.
SEEDS = range(2000)


def test_every_history_keeps_every_promise_and_together_they_reach_everything():
    seen = Counter()
    for played, outcome in enumerate(map(play, SEEDS), 1):
        assert not outcome.rule, outcome.complaint()
        seen.update(outcome.seen)
        if played >= HISTORIES and not coverage.missed(seen):
            break

    assert coverage.missed(seen) == []


@pytest.mark.parametrize("plant", PLANTS)
def test_a_planted_fault_is_caught_by_the_rule_that_it_breaks(plant):
    with planted(plant):
        caught = next((one for one in map(play, SEEDS) if one.rule == PLANTS[plant][0]), None)

    assert caught
    assert play(caught.seed).rule is None


def test_a_failing_seed_replays_line_for_line_in_another_process():
    lines = []
    with planted("retried-create"):
        failed = next(one for one in map(play, SEEDS) if one.rule)
        play(failed.seed, lambda *said: lines.append(trace.line(*said)))
    command = failed.complaint("retried-create").partition("Replay it: python")[2].split()

    replay = subprocess.run(
        [sys.executable, *command],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
    )

    assert replay.stdout.splitlines() == [*lines, failed.detail, f"Fingerprint {failed.fingerprint}"]
    assert replay.returncode == 1
    assert sum("provider.create" in line for line in lines) >= 2
