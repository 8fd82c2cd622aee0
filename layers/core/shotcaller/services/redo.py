"""Offering to make one segment of a finished video again. It spends nothing until it is confirmed."""

from shotcaller.domain.encoding import digest
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.text import parse_script
from shotcaller.domain.segments.redo import plan_redo
from shotcaller.domain.turns.result import Offer
from shotcaller.domain.turns.screening import check_allowed
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import load_plan
from shotcaller.services.plans import offering_run
from shotcaller.services.records import existing, owned


def offer_redo(
    deps: Deps, user_id: str, task_id: str, index: int, script_text: str | None, note: str
) -> tuple[str, Offer, tuple[str, ...]]:
    """The new run's id, its plan and its warnings. The task, its run and its video stay as they are."""
    task = owned(deps, Task, task_id, user_id)
    old = load_plan(deps, user_id, task.run_id, task.plan_hash)
    script = None if script_text is None else parse_script(script_text)
    check_allowed(script)
    check_allowed(Script(notes=note))
    plan, warnings = plan_redo(deps.catalogue, old, task, index, script, note)
    first = existing(deps, Run, task.run_id)
    request = digest(task.id, index, script_text, note)
    run, offer = offering_run(deps, user_id, first.conversation_id, first.language, plan, request)
    deps.ledger.commit(run)
    return run.id, offer, warnings
