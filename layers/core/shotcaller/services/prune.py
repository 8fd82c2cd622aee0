"""Deleting the events of runs that finished long ago. Nothing else of a run is touched."""

from dataclasses import replace
from datetime import datetime, timedelta

from shotcaller.domain.ledger.runs import Event, Run
from shotcaller.domain.ledger.upkeep import Pruned
from shotcaller.services.deps import Deps
from shotcaller.services.records import change_run
from shotcaller.services.rounds import Round

_RUNS_AT_A_TIME = 100
_EVENTS_AT_A_TIME = 500


def prune(deps: Deps, kept_for: timedelta, seconds: float) -> Pruned:
    """A run leaves the index once it is pruned, so the next pass goes on where this one stops."""
    round_, until = Round.of(seconds), deps.now() - kept_for
    # The index lags, and a run that failed stays in it.
    seen: set[str] = set()
    more = False
    while not more:
        due = deps.ledger.due(Run, until, len(seen) + _RUNS_AT_A_TIME)
        if not (fresh := [run_id for run_id in due if run_id not in seen]):
            break
        seen &= set(due)
        for run_id in fresh:
            seen.add(run_id)
            with round_.tending(deps, Run, run_id):
                _prune_run(deps, round_, run_id, until)
            if more := round_.over:
                break
    counts = round_.counts
    return Pruned(runs=counts["runs"], events=counts["events"], failures=counts["failures"], more=more)


def _prune_run(deps: Deps, round_: Round, run_id: str, until: datetime) -> None:
    """Readers are told first, by a write that a revival would beat, so none meets a gap."""

    def is_due(run: Run) -> bool:
        return run.due_at is not None and run.due_at <= until

    def drop(first: int, last: int) -> Run:
        deps.ledger.drop(Event, run_id, first, last)
        round_.counts["events"] += last - first + 1
        return change_run(deps, run_id, lambda run: replace(run, dropped_seq=max(run.dropped_seq, last)))

    run = change_run(
        deps, run_id, lambda run: replace(run, pruned_seq=run.last_event_seq) if is_due(run) else run
    )
    round_.counts["runs"] += is_due(run)
    while is_due(run):
        run = drop(run.dropped_seq + 1, min(run.pruned_seq, run.dropped_seq + _EVENTS_AT_A_TIME))
        if round_.over:
            return
