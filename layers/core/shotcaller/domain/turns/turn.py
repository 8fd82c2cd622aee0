"""What goes into a turn."""

from dataclasses import dataclass, field

from shotcaller.domain.chinese import in_traditional
from shotcaller.domain.language import Language
from shotcaller.domain.ledger.conversations import Sent, Topic, Work
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.memory.focus import Focus
from shotcaller.domain.orders import Reference
from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.policy import Mode
from shotcaller.domain.prompts.entries import Library
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant


@dataclass(frozen=True, slots=True)
class Answer:
    """`about` is its question's."""

    question: str
    answer: str
    about: str = ""


@dataclass(frozen=True, slots=True)
class Earlier:
    user: str
    assistant: str


@dataclass(frozen=True, kw_only=True)
class Turn:
    """Stored as its step's input, so that any instance can run it again.

    A `plain` turn is question and answer only, and may bring a `history` of its own. A `batch` turn is for
    several videos whatever its message says. It may bring `variants`, and name the items to `rewrite`;
    otherwise its message says whether they are.
    """

    message: str
    language: Language
    mode: Mode | None
    references: tuple[Reference, ...]
    product: ProductContext
    script: str | None
    params: Params
    answers: tuple[Answer, ...] = ()
    warnings: tuple[str, ...] = ()
    plain: bool = False
    history: tuple[Earlier, ...] = ()
    skill_ids: tuple[str, ...] = ()
    category_id: str | None = None
    topic_id: str | None = None
    traditional: bool = False
    video_id: str | None = None
    batch: bool = False
    variants: tuple[Variant, ...] = ()
    rewrite: tuple[str, ...] | None = None

    @property
    def last_said(self) -> str:
        return self.answers[-1].answer if self.answers else self.message

    def in_own_script(self, phrase: str) -> str:
        """In traditional characters, if the user writes those."""
        return in_traditional(phrase) if self.traditional else phrase

    @property
    def additions(self) -> tuple[str, ...]:
        """The answers that say more about what is wanted, unlike those that picked one of our options."""
        return tuple(answer.answer for answer in self.answers if not answer.about)


@dataclass(frozen=True, slots=True)
class Pending:
    """A plan that waits for a confirmation, by the ids that would confirm it."""

    run_id: str
    step_id: str
    plan_hash: str
    attempt: int


@dataclass(frozen=True, kw_only=True)
class Context:
    """What there was to know when the turn began. `work`, its `script` and `pictures` are those in `focus`.

    `asking` is the run whose question is still open. `just_asked` says that our last reply ended in
    a question that offered no plan. `history` ends with exchange number `turns`.
    `latest_script` is the conversation's, whichever task is in focus. It is read only if the turn sends one.
    `several` are the scripts of a turn that wrote more than one, and `batch_waits` if their plan does.
    """

    library: Library = field(default_factory=lambda: Library(0, (), ()))
    usual: Params = field(default_factory=Params)
    focus: Focus = field(default_factory=Focus)
    work: Work | None = None
    script: Script | None = None
    latest_script: Script | None = None
    no_such_choice: bool = False
    several: tuple[Variant, ...] = ()
    batch_waits: bool = False
    pictures: tuple[Reference, ...] = ()
    sent: Sent = field(default_factory=Sent)
    pending: Pending | None = None
    asking: Run | None = None
    just_asked: bool = False
    digressed: bool = False
    topics: tuple[Topic, ...] = ()
    history: tuple[Earlier, ...] = ()
    turns: int = 0
    fresh_from: int = 0
