"""What research comes to: a report, and the changes to a script that it proposes."""

from dataclasses import dataclass
from typing import Literal

from shotcaller.domain.review.evidence import Finding
from shotcaller.domain.scripts.fidelity import Difference
from shotcaller.domain.scripts.model import Script, Shot

Action = Literal["edit", "remove", "insert_after"]


@dataclass(frozen=True, slots=True)
class Change:
    action: Action
    shot: int
    before: Shot | None
    after: Shot | None
    reason: str


@dataclass(frozen=True, slots=True)
class Proposal:
    """`differences` are what it does to the spoken lines."""

    script: Script
    changes: tuple[Change, ...]
    differences: tuple[Difference, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Report:
    """How one spell of research came out. With no `findings` it found no evidence."""

    summary: str
    findings: tuple[Finding, ...] = ()
    proposal: Proposal | None = None
    rule_based: bool = False
    warnings: tuple[str, ...] = ()
