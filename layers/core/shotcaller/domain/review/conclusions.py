"""A model's conclusion, checked against what it really read."""

from collections.abc import Sequence

from shotcaller.domain.language import say
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.changes import Wish
from shotcaller.domain.review.evidence import Finding, Passage, verified
from shotcaller.domain.review.figures import figures
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.proposals import Report
from shotcaller.domain.review.subject import Subject
from shotcaller.domain.review.tools import Changed, Conclude
from shotcaller.domain.scripts.edits import ShotEdit


class Unproven(Refused):
    """Nothing in the conclusion rests on what was read."""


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
    unfounded = _unfounded_figures(said, read, subject.brief)
    if unfounded and not last_chance:
        raise Refused(f"the summary gives figures that you have not read: {unfounded}. Leave them out")
    summary = say("review.summary_left_out", language) if unfounded else said.summary
    return Report(summary=summary, findings=tuple(findings), proposal=proposal)


def _unfounded_figures(said: Conclude, read: Sequence[Passage], brief: Brief) -> list[str]:
    """Those of the summary that stand in no passage that was read, nor in the brief or the changed shots."""
    written = (text or "" for change in said.changes for text in (change.visual, change.dialogue))
    sources = (*(passage.text for passage in read), brief.goal, brief.acceptance, *written)
    known = {(one.measure, one.amount) for text in sources for one in figures(text)}
    return [one.words for one in figures(said.summary) if (one.measure, one.amount) not in known]


def _wish(change: Changed) -> Wish:
    edit = ShotEdit(change.title, change.seconds and round(change.seconds, 1), change.visual, change.dialogue)
    return Wish(change.action, change.shot, edit, change.reason)
