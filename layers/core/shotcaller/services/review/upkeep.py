"""Maintenance's part: sending a review whose worker died to another, and ending one that nobody answers."""

from shotcaller.domain.review.phases import LEASE, Case, ended
from shotcaller.domain.review.records import Review
from shotcaller.ports.queue import Queue
from shotcaller.services.deps import Deps
from shotcaller.services.review.cases import change_case, unless_stale, woken
from shotcaller.services.rounds import Round

_AT_A_TIME = 200
_MOST_RESENDS = 4


def tend_reviews(deps: Deps, queue: Queue, round_: Round) -> None:
    for review_id in deps.ledger.due(Review, deps.now(), _AT_A_TIME):
        with round_.tending(deps, Review, review_id):
            woken(queue, change_case(deps, review_id, lambda case: _tended(deps, case)))
        if round_.over:
            return


def _tended(deps: Deps, case: Case) -> Case:
    review = case.review
    if review.ending or case.now < review.due:
        return case
    if review.phase != "research":
        case = unless_stale(deps, case)
        return case if case.review.ending else ended(case, "abandoned", "system")
    if review.resends >= _MOST_RESENDS:
        return ended(case, "failed", "system")
    return case.changed(worker="", resends=review.resends + 1, due=case.now + LEASE * 2**review.resends)
