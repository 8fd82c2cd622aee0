"""A model's conclusion, checked against what it really read."""

from collections.abc import Sequence
from dataclasses import dataclass

from shotcaller.domain.language import Language, say
from shotcaller.domain.params import ProductContext
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.changes import Wish, proposal_of
from shotcaller.domain.review.evidence import Finding, Passage, verified
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.proposals import Proposal, Report
from shotcaller.domain.review.tools import Changed, Conclude
from shotcaller.domain.scripts.claims import ClaimPack
from shotcaller.domain.scripts.edits import ShotEdit
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.turns.screening import screened


class Unproven(Refused):
    """Nothing in the conclusion rests on what was read."""


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What a review is about. `rejected` are the scripts that its user has turned down."""

    brief: Brief
    script: Script | None
    revision: int
    claims: ClaimPack
    language: Language
    rejected: tuple[Script, ...] = ()

    def proposal(self, wishes: Sequence[Wish]) -> Proposal | None:
        if not wishes:
            return None
        if self.script is None:
            raise Refused("this conversation has no script to change")
        proposal = proposal_of(self.script, wishes, self.brief, self.claims, self.language)
        if proposal and proposal.script in self.rejected:
            raise Refused("the user has rejected exactly these changes")
        written = tuple(change.after for change in proposal.changes if change.after) if proposal else ()
        if screened(ProductContext(), Script(written)):
            raise Refused("the changes are against the content policy")
        return proposal


def report_of(said: Conclude, read: Sequence[Passage], subject: Subject, *, last_chance: bool) -> Report:
    """Raises `Refused`, so that the model can mend it. At its `last_chance`, what holds is kept."""
    language = subject.language
    if not said.findings and not said.changes:
        return Report(summary=say("review.no_evidence", language))
    findings, unread = [], []
    for found in said.findings:
        citations = [verified(one.source, one.quote, read) for one in found.citations]
        unread += [one.source for one, known in zip(found.citations, citations, strict=True) if not known]
        if all(citations):
            findings.append(Finding(found.text, tuple(filter(None, citations))))
    if not findings or (unread and not last_chance):
        why = f"you have read no such words in {unread}" if unread else "changes need a finding"
        raise (Refused if findings else Unproven)(why)
    if unread:
        # Its summary and its changes may rest on what was left out.
        told = say("review.left_out", language, count=len(said.findings) - len(findings))
        return Report(summary=told, findings=tuple(findings))
    try:
        proposal = subject.proposal([_wish(change) for change in said.changes])
    except Refused:
        if not last_chance:
            raise
        return Report(summary=say("review.changes_refused", language), findings=tuple(findings))
    return Report(summary=said.summary, findings=tuple(findings), proposal=proposal)


def _wish(change: Changed) -> Wish:
    edit = ShotEdit(change.title, change.seconds and round(change.seconds, 1), change.visual, change.dialogue)
    return Wish(change.action, change.shot, edit, change.reason)
