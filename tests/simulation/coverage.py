"""What a set of histories must reach, or it has shown less than it seems to."""

from shotcaller.domain.ledger.tasks import SEGMENT_MOVES
from shotcaller.services.deps import Fault
from tests.simulation.purchases import SHAPES
from tests.simulation.world import MISHAPS

GOALS = {
    "Crashes at fault points": [point.name for point in Fault],
    "Segment moves": [
        *(f"{old} > {new}" for old, moves in SEGMENT_MOVES.items() for new in moves),
        "failed > delivered",
    ],
    "Lost orders": [
        *(f"found by {means}" for means in ("callback", "list", "operator")),
        *(f"given up by {means}" for means in ("operator", "time")),
    ],
    "Mishaps": [*MISHAPS, "function timed out", "race lost"],
    "Purchases": [f"{shape} confirmed" for shape in SHAPES],
    "Requests": [
        *("confirm", "edit_plan", "edit_batch", "offer_retry", "offer_redo", "unlock", "grant", "callback"),
        *("cancel_task", "cancel_batch", "cancel_run", "dead letter replayed"),
        *(f"refused with confirm.{why}" for why in ("too_few_credits", "other_plan", "uncertain", "attempt")),
        *("turn", "plan revised in a turn", "refused with confirm.withdrawn"),
    ],
    "Deleting": [
        *("runs pruned", "pruned run revived", "erase_conversation", "erase_everything", "erasure cut short"),
        *("refused with erasure.live_task", "refused with erasure.under_way"),
    ],
    "In all": ["tasks", "orders accepted", "transactions", "port calls", "left waiting in sight"],
}


def missed(seen):
    return [goal for goals in GOALS.values() for goal in goals if not seen[goal]]


def figures(seen):
    """The table of docs/simulation.md."""
    rows = {
        "Transactions": "transactions",
        "Crashes at named fault points": "crash at a fault point",
        "Segments that became `uncertain`": "claimed > uncertain",
        "Of those, found": "uncertain > accepted",
        "Of those, given up or refused": "uncertain > failed",
    }
    return [f"| {title} | {seen[goal]:,} |" for title, goal in rows.items()]


def report(seen):
    for title, goals in GOALS.items():
        yield title
        yield from (f"{seen[goal]:>12,}  {goal}" for goal in goals)
