"""A review's brief: where to look, to what end, and when it is done."""

from dataclasses import dataclass
from typing import Literal, get_args

Part = Literal["where", "goal", "acceptance"]
Concern = Literal["failure", "fit", "pace", "claims", "facts", "price", "general"]


@dataclass(frozen=True, slots=True)
class Brief:
    """Where there are `shots`, a proposal may change only those, and the time of any that is not `kept`.

    `slow` are those that the user finds slow. `only_has` counts the script's, if they named one beyond it.
    """

    where: str = ""
    goal: str = ""
    acceptance: str = ""
    shots: tuple[int, ...] = ()
    concerns: tuple[Concern, ...] = ()
    kept: tuple[int, ...] = ()
    slow: tuple[int, ...] = ()
    only_has: int = 0

    @property
    def missing(self) -> tuple[Part, ...]:
        return tuple(part for part in get_args(Part) if not getattr(self, part))
