"""Research without a model. Its reads are steps like the model's, and its findings cite them."""

import re
from contextlib import suppress
from dataclasses import replace

from shotcaller.domain.language import say
from shotcaller.domain.params import Params
from shotcaller.domain.problems import Problem
from shotcaller.domain.review import readings, rounds, tools
from shotcaller.domain.review.brief import Concern
from shotcaller.domain.review.briefing import mentions
from shotcaller.domain.review.evidence import Citation, Finding
from shotcaller.domain.review.phases import Case
from shotcaller.domain.review.proposals import Report
from shotcaller.domain.review.rules import by_rule, script_findings
from shotcaller.services.deps import Deps
from shotcaller.services.review.holding import Hold
from shotcaller.services.review.reads import Reads, tasks_of
from shotcaller.services.review.serving import reported

_ID = re.compile(r"(?:run|batch|task)_[0-9a-f]{24}")
_RUNS_EXAMINED = 20


def measure(deps: Deps, hold: Hold) -> None:
    review = hold.change(rounds.with_interjections).review
    used: list[type[tools.Arguments]] = []
    nothing = Report(summary=say("review.no_evidence", review.language))
    report = nothing if review.inquiry.unproven else _report(Reads(deps, review), used)

    def recorded(case: Case) -> Case:
        for kind in used:
            case = case.with_new_step("tool", "succeeded", tool=kind.tool)
        return reported(deps, case, report)

    hold.change(recorded)


def _report(reads: Reads, used: list[type[tools.Arguments]]) -> Report:
    subject, work = reads.subject, reads.work
    concerns, found, warnings = subject.brief.concerns, dict[Concern, list[Finding]](), list[str]()
    if "failure" in concerns:
        used += [tools.ListRuns, tools.ReadRun]
        found["failure"] = _failures(reads)
    if subject.script and "price" in concerns:
        used.append(tools.QuotePrice)
        try:
            quoted = reads.quote(Params())
            found["price"] = [Finding(quoted.text, (Citation.of(quoted),))]
        except Problem as problem:
            warnings.append(problem.worded(subject.language).message)
    script = subject.script if set(concerns) - {"general"} != {"failure"} else None
    if script:
        used += [tools.ReadScript, tools.CheckScript, tools.Search]
        found |= script_findings(script, subject, reads.documents)
        if "facts" in concerns and not reads.documents:
            del found["facts"]
            warnings.append(say("review.no_documents", subject.language))
    # A remake's times are those of its source.
    report = by_rule(
        found, subject, retime=bool(script and work and work.kind == "video" and not work.remake)
    )
    return replace(report, warnings=(*warnings, *report.warnings))


def _failures(reads: Reads) -> list[Finding]:
    """Those of the run that is named, else of the latest that had any. A batch or this conversation leads."""
    review = reads.review
    said = " ".join((review.request, review.brief.where, *(one.text for one in review.interjections)))
    runs = list(reads.runs)
    if mentions("a_batch", said):
        runs.sort(key=lambda run: not any(step.batch_id for step in run.steps))
    if named := _ID.findall(said):
        runs = []
        with suppress(Problem):
            runs = [reads.run(named[-1])]
    troubled = [run for run in runs if any(step.status in ("failed", "running") for step in run.steps)]
    for run in troubled[:_RUNS_EXAMINED]:
        if found := list(readings.failures(run, tasks_of(reads.deps, run), review.language)):
            return found
    return []
