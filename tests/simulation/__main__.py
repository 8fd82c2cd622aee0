"""python -m tests.simulation: many histories, or the trace of one."""

import argparse
import gc
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulation import coverage, trace
from tests.simulation.history import play
from tests.simulation.plants import PLANTS, planted

_FAILURES_SHOWN = 20


def replay(seed, plant):
    with planted(plant):
        outcome = play(seed, lambda *said: print(trace.line(*said)))
    print(outcome.detail or "Every promise was kept.", f"Fingerprint {outcome.fingerprint}", sep="\n")
    return bool(outcome.rule)


def survey(seeds, plant, jobs):
    seen, failed, cpu = Counter(), 0, 0
    with ProcessPoolExecutor(jobs, initializer=gc.set_threshold, initargs=(100_000,)) as pool:
        for done, (outcome, seconds) in enumerate(pool.map(partial(_timed, plant), seeds, chunksize=20), 1):
            seen.update(outcome.seen)
            cpu += seconds
            if outcome.rule:
                failed += 1
                if failed <= _FAILURES_SHOWN:
                    print(outcome.complaint(plant), flush=True)
            if done % 1000 == 0:
                print(f"{done:,} played", file=sys.stderr)
    print(*coverage.report(seen), *coverage.figures(seen), sep="\n")
    print(f"{len(seeds):,} histories from seed {seeds[0]}: {failed:,} failed, in {cpu:.0f} CPU seconds.")
    if missed := coverage.missed(seen):
        print("Never reached:", ", ".join(missed))
    return bool(failed or missed)


def _timed(plant, seed):
    began = time.process_time()
    with planted(plant):
        return play(seed), time.process_time() - began


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation")
    parser.add_argument("--histories", type=int, default=10_000, help="how many to play (10,000)")
    parser.add_argument("--first", type=int, default=0, help="the first one's seed (0)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes (one for each core)")
    parser.add_argument("--seed", type=int, help="play this one alone, and print its trace")
    parser.add_argument("--plant", choices=PLANTS, help="break the product in this way first")
    asked = parser.parse_args()
    if min(asked.histories, asked.jobs) < 1:
        parser.error("--histories and --jobs must be 1 or more")
    if asked.seed is not None:
        return replay(asked.seed, asked.plant)
    return survey(range(asked.first, asked.first + asked.histories), asked.plant, asked.jobs)


if __name__ == "__main__":
    sys.exit(int(main()))
