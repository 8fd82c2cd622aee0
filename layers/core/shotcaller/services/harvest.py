"""Turns that routing could learn from."""

from dataclasses import dataclass

from shotcaller.domain.ledger.runs import Lesson, Routing, Run
from shotcaller.domain.masking import masked
from shotcaller.domain.turns.turn import Turn
from shotcaller.ports.ledger import Page
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch


@dataclass(frozen=True, slots=True)
class DraftCase:
    """It names no user and no conversation."""

    run_id: str
    message: str
    skill_ids: tuple[str, ...]
    lessons: tuple[Lesson, ...]
    routing: Routing


def harvest(deps: Deps, limit: int, cursor: str | None) -> Page[DraftCase]:
    """Newest first."""
    page, cases = deps.ledger.flagged(Run, limit, cursor), []
    for run in page.items:
        if run.routing and run.lessons and run.steps[0].input:
            turn = fetch(deps, Turn, run.steps[0].input)
            skill_ids = tuple(map(masked, turn.skill_ids))
            cases.append(DraftCase(run.id, masked(turn.message), skill_ids, run.lessons, run.routing))
    return Page(cases, page.next_cursor)
