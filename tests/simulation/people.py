"""Users with what they remember, and an operator."""

from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.problems import Problem
from shotcaller.domain.prompts.shipped import shipped
from shotcaller.ports.maintenance import Ruling
from shotcaller.services.accounts import create_user, grant
from shotcaller.services.erasure.erasing import erase_conversation, erase_everything
from shotcaller.services.recovery.searches import holding
from shotcaller.services.unlocks import unlock
from shotcaller.services.webhooks.endpoints import add_webhook


@dataclass
class Erasure:
    """Of one conversation, or with none of everything. It is `done` once a call has said so."""

    conversation_id: str | None
    began: datetime
    done: bool = False


class User:
    """`consents` are the confirmations that they sent, heard or not, each with the plan that they were shown.

    `withdrawn` has the journal's length when they heard that a run's plan was cancelled or revised.
    """

    def __init__(self, system, number):
        self.system, self.world = system, system.world
        pick = self.world.random.choice
        self.grants = {"opening": Pools(pick((0, 100, 300, 1000)), pick((50, 400, 3000, 3000)))}
        self.id = create_user(system.api, f"key {number}", self.grants["opening"])
        self.has_webhook = pick((False, True))
        if self.has_webhook:
            add_webhook(system.api, system.receiver, self.id, "hook")
        self.consents, self.withdrawn, self.erasures = [], {}, []
        self.tidy = pick((False, False, True))

    def erase(self, conversation_id):
        """They call again as they are told to, but may lose patience halfway."""
        self.erasures.append(erasure := Erasure(conversation_id, self.world.now()))
        asked = (erase_conversation, self.id, conversation_id, None)
        for _ in range(self.world.random.choice((1, 4))):
            progress = self.system.request(*asked if conversation_id else (erase_everything, self.id))
            if isinstance(progress, Problem):
                return
            if progress and progress.done:
                erasure.done = True
                return
            self.world.saw("erasure cut short")
            self.world.sleep(self.world.random.choice((1, 45)))

    def erases(self, record):
        """Whether they asked for this conversation, run, batch or task to go, or tried to."""
        return any(self.covers(erasure, record) for erasure in self.erasures)

    def covers(self, erasure, record):
        if record.owner != self.id or not erasure.conversation_id:
            return record.owner == self.id
        runs = (run for run in self.system.store.ever(Run) if run.conversation_id == erasure.conversation_id)
        return getattr(record, "run_id", record.id) in (erasure.conversation_id, *(run.id for run in runs))

    def spend_otherwise(self):
        """An unlock and a grant, each sent twice, race for the account with whatever else goes on."""
        skill, system = shipped().skills[0].id, self.system
        self.grants["top-up"] = credits = Pools(self.world.random.choice((0, 70)), 130)
        for _ in range(2):
            self.world.spawn("unlock", partial(system.request, unlock, self.id, skill, "en"))
            self.world.spawn("grant", partial(system.request, grant, self.id, "top-up", credits))


def operate(system):
    """An operator who reads the provider's console rightly, but may give up too soon."""
    world = system.world
    for letter in list(system.batches.letters):
        if world.invoke(29, system.batches.replay, letter, 0):
            world.saw("dead letter replayed")
    page = system.request(holding, 100, None)
    for search in page.items if page else ():
        jobs = [
            job.id for job in system.provider.jobs.values() if job.sender == (search.task_id, search.index)
        ]
        ruling = Ruling(search.task_id, search.index, "operator", world.random.choice((None, *jobs)))
        system.maintain(do="resolve", ruling=asdict(ruling))
