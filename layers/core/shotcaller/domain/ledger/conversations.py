"""A conversation: its exchanges, its tasks, its script's revisions, and what it is waiting for."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from shotcaller.domain.encoding import digest
from shotcaller.domain.language import Language
from shotcaller.domain.ledger.records import LogItem, Owned, Payload
from shotcaller.domain.orders import Reference
from shotcaller.domain.params import Kind, Params
from shotcaller.domain.remakes.model import Remake
from shotcaller.domain.routing.decision import Action, TaskType

Cause = Literal["written", "brought", "edited", "reviewed", "restored"]

_TOPICS_KEPT = 12


@dataclass(frozen=True, kw_only=True)
class Exchange(LogItem):
    stored_as = "conversation"

    run_id: str
    message: str
    reply: str
    action: Action
    refused: bool = False


@dataclass(frozen=True, slots=True)
class Sent:
    """What a client sent beside the last message that changed the work. `script` is its text's digest."""

    params: Params = field(default_factory=Params)
    script: str | None = None


@dataclass(frozen=True, slots=True)
class Work:
    """The script in hand, and what it is to be made with. `own` says that its lines are the user's."""

    script: Payload
    kind: Kind
    params: Params
    references: tuple[Reference, ...]
    degraded: bool
    own: bool = False
    remake: Remake | None = None


@dataclass(frozen=True, kw_only=True)
class Revision(LogItem):
    stored_as = "script"

    work: Work
    cause: Cause
    topic_id: str | None


@dataclass(frozen=True, kw_only=True)
class Topic:
    """One task of a conversation, as memory keeps it. Turns count from 1.

    `revision` is that of its script, 0 while it has none. `plan_run_id` made its latest plan, and
    `choice_run_id` wrote several scripts to choose from. `category_id` is the user's own choice.
    `product` is the product context's name when it began. `is_ad` says that its subject is for sale.
    """

    first_turn: int
    last_turn: int
    task_type: TaskType
    summary: str
    subject: str = ""
    kind: Kind | None = None
    revision: int = 0
    params: Params = field(default_factory=Params)
    references: tuple[Reference, ...] = ()
    plan_run_id: str | None = None
    choice_run_id: str | None = None
    category_id: str | None = None
    video_id: str | None = None
    product: str = ""
    is_ad: bool = True

    @property
    def id(self) -> str:
        return f"task-{self.first_turn}"

    def has_exactly(self, references: tuple[Reference, ...]) -> bool:
        return {one.sha256 for one in references} == {one.sha256 for one in self.references}


@dataclass(frozen=True, kw_only=True)
class Conversation(Owned):
    """`plan_run_id` and `question_run_id` name the latest runs that offered a plan and asked a question.

    `topics` end with the one that was used last. It is still running unless the user started over since,
    which they last did at the turn `fresh_from`. `digressed`: the talk has left the plan that waits.
    `erasing`: its deletion has begun, so its plans may lack the clips that they keep.
    """

    stored_as = "conversation"

    title: str
    language: Language
    updated_at: datetime
    turns: int = 0
    work: Work | None = None
    script_revision: int = 0
    last_task: TaskType | None = None
    plan_run_id: str | None = None
    question_run_id: str | None = None
    topics: tuple[Topic, ...] = ()
    fresh_from: int = 0
    traditional: bool = False
    sent: Sent = field(default_factory=Sent)
    digressed: bool = False
    erasing: bool = False

    @property
    def running(self) -> Topic | None:
        return self.topics[-1] if self.topics and self.topics[-1].last_turn >= self.fresh_from else None

    @property
    def variant_id(self) -> str:
        """What an export of its script carries, so that the file finds its way back."""
        mark = digest("variant", self.id)
        return f"bv-{mark[:8]}-{mark[8:14]}"

    def with_exchange(
        self, run_id: str, message: str, reply: str, action: Action, now: datetime, *, refused: bool = False
    ) -> "Conversation":
        exchange = Exchange(
            seq=self.turns + 1,
            at=now,
            run_id=run_id,
            message=message,
            reply=reply,
            action=action,
            refused=refused,
        )
        return replace(self, turns=exchange.seq, updated_at=now, unsaved=(*self.unsaved, exchange))

    def with_topic(self, topic: Topic) -> "Conversation":
        """Make it the running task. The one that went unused longest is forgotten first."""
        others = [old for old in self.topics if old.id != topic.id]
        return replace(self, topics=(*others, topic)[-_TOPICS_KEPT:], last_task=topic.task_type)

    def with_work(self, work: Work, topic: Topic, cause: Cause, now: datetime) -> "Conversation":
        """Another script, or other edits to a source, are a revision. Other parameters alone are not."""
        changed = replace(self, work=work, updated_at=now)
        if self.work is None or (work.script, work.remake) != (self.work.script, self.work.remake):
            revision = Revision(
                seq=self.script_revision + 1, at=now, work=work, cause=cause, topic_id=topic.id
            )
            changed = replace(changed, script_revision=revision.seq, unsaved=(*self.unsaved, revision))
        return changed.with_topic(
            replace(
                topic,
                last_turn=max(topic.last_turn, self.turns, self.fresh_from),
                kind=work.kind,
                revision=changed.script_revision,
                params=work.params,
                references=work.references,
            )
        )

    def script_topic(self, topic_id: str | None = None) -> Topic:
        """The task of this id, else that of the present script, else a new one for a script to begin."""
        named = (topic for topic in self.topics if topic.id == topic_id)
        holding = (topic for topic in reversed(self.topics) if topic.revision == self.script_revision > 0)
        blank = Topic(first_turn=0, last_turn=self.turns, task_type="prompt_only", summary=self.title)
        return next(named, None) or next(holding, blank)
