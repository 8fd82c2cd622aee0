"""The review that needs no model: what code can measure, and the re-timing that follows from it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from shotcaller.domain.language import say
from shotcaller.domain.review.brief import Concern
from shotcaller.domain.review.changes import Wish
from shotcaller.domain.review.evidence import Citation, Finding, Passage
from shotcaller.domain.review.figures import compared
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.proposals import Proposal, Report
from shotcaller.domain.review.readings import of_script, of_timing
from shotcaller.domain.review.statements import side_by_side
from shotcaller.domain.review.subject import Subject
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.edits import ShotEdit
from shotcaller.domain.scripts.fit import ShotFit, assess
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.timing import allocate, fitted, windows

_BRISK_SECONDS = 3
_BREATH_SECONDS = 0.3
_MOST_FINDINGS = 40


def script_findings(
    script: Script, subject: Subject, documents: Sequence[Passage]
) -> dict[Concern, list[Finding]]:
    language, fit = subject.language, assess(script, None)
    shots, timed = (read(script, subject.revision, language) for read in (of_script, of_timing))

    def slow(one: ShotFit) -> Finding:
        key = "review.slow" if one.seconds_needed else "review.slow_and_silent"
        text = say(key, language, shot=one.shot, seconds=one.window, enough=_enough(one))
        return Finding(text, (Citation.of(timed[one.shot]),))

    facts = list(compared(script, shots, documents, language))
    if "facts" in subject.brief.concerns:
        facts += side_by_side(script, shots, documents, language)
    return {
        "general": [Finding(timed[0].text, (Citation.of(timed[0]),))] if script.shots else [],
        "fit": [Finding(one.worded(language), (Citation.of(timed[one.shot]),)) for one in fit.issues],
        "pace": list(map(slow, _slow(script, subject))),
        "claims": [
            Finding(claim.worded(language), (Citation.of(shots[claim.shot or 0], claim.clause),))
            for claim in find_claims(script, subject.claims)
        ],
        "facts": facts,
    }


def by_rule(found: Mapping[Concern, Sequence[Finding]], subject: Subject, *, retime: bool) -> Report:
    """What was asked about comes first. Where that turned up nothing, the summary says so."""
    language, asked = subject.language, subject.brief.concerns
    findings = [one for concern in sorted(found, key=lambda one: one not in asked) for one in found[concern]]
    clear = [
        say(f"review.none_{one}", language) for one in asked if found.get(one) == [] and one != "general"
    ]
    proposal = _retiming(subject.script, subject) if retime and subject.script else None
    verdict = "by_rule_retimed" if proposal else "by_rule" if findings else "no_evidence"
    beyond = len(findings) - _MOST_FINDINGS
    return Report(
        summary=(" " if language == "en" else "").join((*clear, say(f"review.{verdict}", language))),
        findings=tuple(findings[:_MOST_FINDINGS]),
        proposal=proposal,
        rule_based=True,
        warnings=(say("review.more_findings", language, count=beyond),) if beyond > 0 else (),
    )


def _slow(script: Script, subject: Subject) -> Iterator[ShotFit]:
    """Only an opening, or a shot that the user finds slow: elsewhere a long look may be meant."""
    brief = subject.brief
    named = brief.slow or (brief.shots if "pace" in brief.concerns else ()) or (1,)
    for shot in assess(script, None).shots if script.seconds else ():
        if shot.shot in named and shot.shot not in brief.kept and shot.window - _enough(shot) >= 0.5:
            yield shot


def _enough(shot: ShotFit) -> float:
    """Its lines and a breath, in half seconds. A shot that is brisk already may lose one second more."""
    least = _BRISK_SECONDS if shot.window > _BRISK_SECONDS else _BRISK_SECONDS - 1
    return max(least, math.ceil((shot.seconds_needed + _BREATH_SECONDS) * 2) / 2)


def _retiming(script: Script, subject: Subject) -> Proposal | None:
    slow = {one.shot: _enough(one) for one in _slow(script, subject) if "pace" in subject.brief.concerns}
    crowded = {issue.shot for issue in assess(script, None).issues}
    if not slow and not crowded:
        return None
    kept = subject.brief.kept
    brisk = _quickened(script, slow, kept)
    free = {number: shot for number, shot in enumerate(brisk.shots, 1) if number not in kept}
    part = replace(script, shots=tuple(free.values()))
    better = ((fitted(part, None) if free else None) or part).shots
    wishes = []
    for number, new in zip(free, better, strict=True):
        why = "slow" if number in slow else "crowded" if number in crowded else "balance"
        if new.seconds != script.shots[number - 1].seconds:
            reason = say(f"review.reason_{why}", subject.language)
            wishes.append(Wish("edit", number, ShotEdit(seconds=new.seconds), reason))
    with suppress(Refused):
        return subject.proposal(wishes)
    return None


def _quickened(script: Script, slow: dict[int, float], kept: Sequence[int]) -> Script:
    """The other shots, but for the opening, share the time that is saved, so the length and price stay."""
    seconds = dict(enumerate(windows(script, None), 1))
    others = {number: share for number, share in seconds.items() if number not in (1, *slow, *kept)}
    left = round(sum(others.values()) + sum(seconds[number] - slow[number] for number in slow), 1)
    if slow and 0 < len(others) <= left:
        seconds |= dict(zip(others, allocate(list(others.values()), left), strict=True))
    seconds |= slow
    shots = (replace(shot, seconds=seconds[number]) for number, shot in enumerate(script.shots, 1))
    return replace(script, shots=tuple(shots))
