"""Faults planted on purpose. Each must be caught, and by the rule that it breaks."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest import mock

from shotcaller.domain.ledger import confirmation
from shotcaller.domain.ledger.accounts import Account, Pools
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Claim
from shotcaller.domain.orders import Refused, Unknown
from shotcaller.domain.problems import Problem
from shotcaller.services import reconcile, tasks
from shotcaller.services.erasure import erasing
from shotcaller.services.generation import collect, submit
from shotcaller.services.recovery import listing
from shotcaller.services.turn import closing


def _retried_create(real, segment, outcome, *rest):
    """A create without an answer is taken for a 429."""
    busy = Refused(Problem("provider.busy", detail="no answer"), passing=True)
    return real(segment, busy if isinstance(outcome, Unknown) else outcome, *rest)


def _refund_to_the_wrong_pool(real, account, credits, *rest):
    return real(account, Pools(paid=credits.total), *rest)


def _kept_refund(real, account, *rest):
    """What was not made is charged for."""
    return account.capture(*rest)


def _no_bad_news(real, task, *rest):
    return real(task, *rest) if task.outcome == "succeeded" else []


def _skipped_claim(real, worker, task, index, inputs):
    """The order goes out unclaimed. The claim is written with its answer, so all is well without faults."""
    claim = Claim("unwritten", worker.now(), worker.endpoint)
    return claim, replace(task.segments[index], status="claimed", claim=claim, inputs=inputs)


def _claimed_afterwards(real, worker, task, index, claim, outcome):
    return real(worker, task, index, _CLAIM(worker, task, index, None)[0], outcome)


def _unchecked_hash(real, step, plan_hash, now):
    """A confirmation buys whatever the plan has been edited into."""
    return real(step, step.plan_hash, now)


def _forgotten_clips(real, plan, earlier):
    """The next attempt buys what was delivered again."""
    return real(plan, [])


def _skipped_event(real, run, event_type, *rest, **data):
    return real(
        replace(run, last_event_seq=run.last_event_seq + (event_type == "run.revived")),
        event_type,
        *rest,
        **data,
    )


def _no_restart(real, deps, round_, task):
    if deps.workflow.state(task) != "closed":
        real(deps, round_, task)


def _abandoned_download(real, worker, provider, task, segment, detail):
    return collect.move(worker, task, segment, Problem("task.download_failed"), status="failed")


def _nothing(real, *args, **keywords):
    return []


def _files_first(real, eraser, row, record):
    """A run's plans go before its tasks are seen to have ended."""
    eraser.erase_files(row.files(record))
    return real(eraser, row, record)


_CLAIM, _ERASER = submit._claim, erasing._Eraser

# The rule that each breaks, and what it wraps.
PLANTS = {
    "retried-create": ("bought once", (submit, "_after", _retried_create)),
    "wrong-pool": ("credits conserved", (Account, "release", _refund_to_the_wrong_pool)),
    "skipped-claim": (
        "bought once",
        (submit, "_claim", _skipped_claim),
        (submit, "_record", _claimed_afterwards),
    ),
    "kept-refund": ("pays the confirmed price", (Account, "release", _kept_refund)),
    "no-bad-news": ("told once", (tasks, "notices_of", _no_bad_news)),
    "unchecked-hash": ("only what was confirmed", (confirmation, "check_open", _unchecked_hash)),
    "forgotten-clips": ("bought once", (confirmation, "_kept", _forgotten_clips)),
    "skipped-event": ("events gapless", (Run, "noted", _skipped_event)),
    "no-restart": ("comes to rest", (reconcile, "_keep_running", _no_restart)),
    "abandoned-download": ("nothing lost", (collect, "_not_fetched", _abandoned_download)),
    "ignored-rivals": ("the right clip", (listing, "_rivals", _nothing)),
    "unrevised-plan": ("only what was confirmed", (closing, "_withdrawn", _nothing)),
    "erased-while-live": (
        "nothing lost",
        (erasing, "_check_at_rest", _nothing),
        (_ERASER, "_empty", _files_first),
    ),
    "kept-files": ("erased as asked", (_ERASER, "erase_files", _nothing)),
}


@contextmanager
def planted(name):
    with ExitStack() as patches:
        for target, attribute, wrapper in PLANTS[name][1:] if name else ():
            patches.enter_context(
                mock.patch.object(target, attribute, _around(getattr(target, attribute), wrapper))
            )
        yield


def _around(real, wrapper):
    return lambda *args, **keywords: wrapper(real, *args, **keywords)
