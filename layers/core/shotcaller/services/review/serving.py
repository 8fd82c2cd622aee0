"""Carrying out the calls of the model's answer."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

from shotcaller.domain.language import say
from shotcaller.domain.ledger.records import Payload
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.problems import Problem
from shotcaller.domain.review import rounds, todos, tools
from shotcaller.domain.review.conclusions import Unproven, report_of
from shotcaller.domain.review.evidence import LONGEST_RESULT, Passages, fitting, head_and_tail, in_parts
from shotcaller.domain.review.history import Call, Refused, Said, notice, passages_read, result
from shotcaller.domain.review.phases import Case, concluded
from shotcaller.domain.review.proposals import Report
from shotcaller.domain.review.records import Review
from shotcaller.domain.review.rounds import Outcome
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch, stash
from shotcaller.services.records import existing
from shotcaller.services.review.cases import history_of, unless_stale
from shotcaller.services.review.holding import Hold
from shotcaller.services.review.reads import Reads

_AT_ONCE = 4
_IN_ORDER = (tools.PlanUpdate.tool, tools.Conclude.tool)


def serve(deps: Deps, hold: Hold, review: Review, answer: Said) -> None:
    desk = _Desk(deps, hold, review)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        reads = [None if call.name in _IN_ORDER else pool.submit(desk.serve, call) for call in answer.calls]
        outcomes = [
            read.result() if read else desk.serve(call)
            for call, read in zip(answer.calls, reads, strict=True)
        ]

    def recorded(case: Case) -> Case:
        case = rounds.served(case, outcomes).told(*desk.notices).with_inquiry(unproven=desk.unproven)
        if desk.todos != review.todos:
            case = case.noted("review.todos", open=todos.count_open(desk.todos))
        case = case.changed(todos=desk.todos, reminded=desk.reminded)
        return reported(deps, case, desk.report) if desk.report else case

    hold.change(recorded)


def reported(deps: Deps, case: Case, report: Report) -> Case:
    """A report that was made without the user's latest words is not shown: research goes on."""
    review, inquiry = case.review, case.review.inquiry
    if review.heard < len(review.interjections):
        return case
    limited = (say(f"review.limit_{inquiry.limit}", review.language),) if inquiry.limit else ()
    report = replace(report, warnings=(*inquiry.warnings, *limited, *report.warnings))
    return unless_stale(deps, concluded(case, report, stash(deps, review.owner, report)))


class _Desk:
    """Reads run side by side. The calls that change the to-do list or conclude run in their order."""

    def __init__(self, deps: Deps, hold: Hold, review: Review) -> None:
        self._deps, self._hold, self._review, self._reads = deps, hold, review, Reads(deps, review)
        self.todos, self.reminded, self.unproven = review.todos, review.reminded, review.inquiry.unproven
        self.notices: list[Said] = []
        self.report: Report | None = None

    def serve(self, call: Call) -> Outcome:
        self._hold.check()
        try:
            asked = tools.parsed(call)
            if isinstance(asked, tools.Conclude):
                return self._conclude(call, asked)
            if isinstance(asked, tools.PlanUpdate):
                self.todos = todos.checked([todos.Todo(**dict(item)) for item in asked.items])
                return Outcome(result(call, open=todos.count_open(self.todos)))
            if self._review.inquiry.limit:
                raise Refused("research has reached its limit: only conclude is left")
            return self._more(call, asked) if isinstance(asked, tools.ReadResult) else self._read(call, asked)
        except (Refused, Problem) as error:
            return Outcome(result(call, error=str(error)), refusal=str(error))

    def _read(self, call: Call, asked: tools.Arguments) -> Outcome:
        passages = [part for passage in self._reads(asked) for part in in_parts(passage)]
        head, tail = head_and_tail(passages)
        if head == len(passages):
            return Outcome(result(call, passages, found=len(passages)))
        key = stash(self._deps, self._review.owner, Passages(tuple(passages))).key or ""
        left_out = {"file": Path(key).stem, "start": head + 1, "end": len(passages) - tail}
        return Outcome(
            result(call, passages[:head] + passages[len(passages) - tail :], leftOut=left_out), file=key
        )

    def _more(self, call: Call, asked: tools.ReadResult) -> Outcome:
        files = {Path(one.key).stem: one.key for one in existing(self._deps, Run, self._review.id).artifacts}
        if asked.file not in files:
            raise Refused("no result of this review has that file")
        rest = fetch(self._deps, Passages, Payload(key=files[asked.file])).passages[asked.start - 1 :]
        shown = fitting(rest, LONGEST_RESULT)
        return Outcome(result(call, rest[:shown], more=len(rest) - shown))

    def _conclude(self, call: Call, asked: tools.Conclude) -> Outcome:
        last_chance = self._review.inquiry.limit is not None
        if self.report:
            raise Refused("you have concluded already")
        if not last_chance and self.todos != self.reminded and todos.count_open(self.todos):
            self.reminded = self.todos
            self.notices.append(notice("pending_plan", items=list(map(asdict, self.todos))))
            raise Refused("your to-do list has open items. Finish or clear them, or conclude again")
        read = passages_read(history_of(self._deps, self._review))
        try:
            self.report = report_of(asked, read, self._reads.subject, last_chance=last_chance)
        except Refused as refusal:
            self.unproven = isinstance(refusal, Unproven)
            raise
        return Outcome(result(call, checked=True, applied=False))
