"""A review's research. Each step starts from what the ledger holds, so any instance can take the next."""

from contextlib import suppress

from shotcaller.domain.review.records import Policy
from shotcaller.services.payloads import fetch
from shotcaller.services.review.asking import Reviewer, ask
from shotcaller.services.review.holding import Lost, claim
from shotcaller.services.review.measuring import measure
from shotcaller.services.review.serving import serve


def research(deps: Reviewer, review_id: str) -> None:
    """Until it has a report, which ends the lease, or the review is taken from this worker."""
    hold = claim(deps, review_id)
    if hold is None:
        return
    with suppress(Lost):
        policy = fetch(deps, Policy, hold.check().policy)
        while True:
            review = hold.check()
            if review.answer:
                serve(deps, hold, review, review.answer)
            elif deps.chat and not review.inquiry.by_rule:
                ask(deps, hold, review, policy)
            else:
                measure(deps, hold)
