"""Everything that a review can look at. Each read is of its user's own records, and writes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from shotcaller.domain.analysis.model import Analysis
from shotcaller.domain.language import say
from shotcaller.domain.ledger.accounts import Account
from shotcaller.domain.ledger.analyses import Video
from shotcaller.domain.ledger.conversations import Conversation, Revision, Work
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.params import Params
from shotcaller.domain.planning import inherited, make_plan
from shotcaller.domain.problems import Problem
from shotcaller.domain.review import readings, tools
from shotcaller.domain.review.evidence import Passage
from shotcaller.domain.review.records import Review
from shotcaller.domain.review.search import ranked
from shotcaller.domain.review.subject import Subject
from shotcaller.domain.scripts.model import Script
from shotcaller.services import library
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import existing, owned
from shotcaller.services.review.cases import reports_of
from shotcaller.services.review.shelf import passages_of
from shotcaller.services.scripts.claims import claims_to_check
from shotcaller.services.scripts.revisions import revision_of

_LISTED = 20
_RUNS_SEARCHED = 100
_DOCUMENT_HITS, _GUIDE_HITS = 8, 2


def latest_runs(deps: Deps, user_id: str, conversation_id: str) -> list[Run]:
    """Those that planned or failed at something: this conversation's and then the others, newest first."""
    found = deps.ledger.owned(Run, user_id, _RUNS_SEARCHED).items
    runs = sorted(found, key=lambda run: run.conversation_id != conversation_id)
    return [
        run for run in runs if run.kind == "turn" and any(one.plan_hash or one.error for one in run.steps)
    ]


def tasks_of(deps: Deps, run: Run) -> list[Task]:
    """Each step's latest attempt."""
    return [owned(deps, Task, step.task_id, run.owner) for step in run.steps if step.task_id]


@dataclass
class Reads:
    deps: Deps
    review: Review

    def __call__(self, asked: tools.Arguments) -> list[Passage]:
        """Raises a `Problem` for what is not there, or is not this user's."""
        language = self.review.language
        match asked:
            case tools.ReadScript(revision=number):
                number = number or self.review.inquiry.revision
                script = fetch(self.deps, Script, self._work(number).script)
                return list(readings.of_script(script, number, language).values())
            case tools.ListRevisions():
                return list(self._revisions())
            case tools.CheckScript():
                return readings.of_checks(self._script(), self.subject)
            case tools.ReadReference():
                return list(readings.of_analysis(self._analysis(), language))
            case tools.ListRuns():
                return [readings.of_run(run, language) for run in self.runs[:_LISTED]]
            case tools.ReadRun(run_id=run_id):
                run = self.run(run_id)
                return [
                    readings.of_run(run, language),
                    *(readings.of_task(one, language) for one in tasks_of(self.deps, run)),
                ]
            case tools.QuotePrice(seconds=seconds, resolution=resolution):
                return [self.quote(Params(seconds=seconds, resolution=resolution))]
            case tools.Search(query=query):
                return ranked(query, self.documents, _DOCUMENT_HITS) + ranked(
                    query, self._guides(), _GUIDE_HITS
                )
        raise TypeError(f"{asked.tool} is no read")

    @cached_property
    def work(self) -> Work | None:
        return self._work(self.review.inquiry.revision) if self.review.inquiry.revision else None

    @cached_property
    def subject(self) -> Subject:
        review = self.review
        return Subject(
            brief=review.brief,
            script=fetch(self.deps, Script, self.work.script) if self.work else None,
            revision=review.inquiry.revision,
            claims=claims_to_check(self.deps),
            language=review.language,
            rejected=tuple(
                report.proposal.script
                for inquiry, report in zip(review.inquiries, reports_of(self.deps, review), strict=True)
                if report and report.proposal and inquiry.decision and inquiry.decision.outcome == "rejected"
            ),
        )

    @cached_property
    def documents(self) -> list[Passage]:
        return passages_of(self.deps, self.review.owner)

    @cached_property
    def runs(self) -> list[Run]:
        return latest_runs(self.deps, self.review.owner, self.review.conversation_id)

    def run(self, name: str) -> Run:
        """By its own id, or by that of its batch or one of its tasks."""
        if name.startswith("task_"):
            name = owned(self.deps, Task, name, self.review.owner).run_id
        if name.startswith("batch_"):
            name = next((run.id for run in self.runs if any(one.batch_id == name for one in run.steps)), name)
        return owned(self.deps, Run, name, self.review.owner)

    def quote(self, asked: Params) -> Passage:
        script, language = self._script(), self.review.language
        work = self._work(self.review.inquiry.revision)
        params = asked.over(inherited(work.params, script))
        plan, _ = make_plan(
            self.deps.catalogue, work.kind, script, params, work.references, language, remake=work.remake
        )
        free = existing(self.deps, Account, self.review.owner).balance
        facts = {"model": plan.model, "resolution": plan.resolution, "credits": plan.credits}
        text = say("review.price", language, balance=free.gift + free.paid, **facts)
        return Passage(
            f"price:{plan.seconds:g}s:{plan.resolution}", say("review.title_price", language), text
        )

    @cached_property
    def _conversation(self) -> Conversation:
        return owned(self.deps, Conversation, self.review.conversation_id, self.review.owner)

    def _work(self, revision: int) -> Work:
        return revision_of(self.deps, self._conversation, revision).work

    def _script(self) -> Script:
        if self.subject.script is None:
            raise Problem("request.not_found", what="script")
        return self.subject.script

    def _revisions(self) -> Iterator[Passage]:
        for one in self.deps.ledger.latest(Revision, self._conversation.id, _LISTED).items:
            title = say("review.title_revision", self.review.language, revision=one.seq)
            yield Passage(f"revision:{one.seq}", title, f"{one.cause}, {one.at:%Y-%m-%d %H:%M} UTC")

    def _analysis(self) -> Analysis:
        for topic in reversed(self._conversation.topics):
            jobs = owned(self.deps, Video, topic.video_id, self.review.owner).jobs if topic.video_id else {}
            for job in (jobs.get(self.review.language), *jobs.values()):
                if job and job.result:
                    return fetch(self.deps, Analysis, job.result)
        raise Problem("request.not_found", what="reference video")

    def _guides(self) -> list[Passage]:
        language = self.review.language
        return [
            Passage(
                f"category:{one.id}",
                say("review.title_category", language, name=one.name.of(language)),
                "\n".join(part.of(language) for part in (one.description, one.system_fragment)),
            )
            for one in library.current(self.deps).categories
            if one.enabled
        ]
