"""What a user does with a plan, in one tab or two."""

from dataclasses import replace
from functools import cache, partial

from shotcaller.domain.ledger.confirmation import Confirmation
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.params import Params
from shotcaller.domain.planning import make_plan
from shotcaller.domain.plans import BatchPlan
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.turns.result import TurnResult
from shotcaller.services.batches.offering import edit_batch, offer_batch
from shotcaller.services.batches.reading import cancel_batch, offer_retry
from shotcaller.services.confirm import confirm
from shotcaller.services.plans import edit_plan, offer_of, offering_run
from shotcaller.services.redo import offer_redo
from shotcaller.services.runs import cancel_run
from shotcaller.services.tasks import cancel_task
from shotcaller.services.turn.opening import TurnRequest
from tests.simulation.system import CATALOGUE
from tests.simulation.turns import turn

# Each kind of purchase: the seconds of its shots, and its parameters. A chat turn chooses its own.
SHAPES = {
    "single": ((5,), Params()),
    "long": ((15, 10), Params()),
    "longer": ((15, 15, 15, 10), Params()),
    "chain": ((15, 10), Params(continuity="chain")),
    "images": ((None,), Params(count=2)),
    "batch": ((5,), Params()),
    "chat": None,
}


class Purchase:
    """One run, from its offer to whatever its user makes of the outcome."""

    def __init__(self, user, number):
        self._user, self._number = user, number
        self._system, self._world, self._pick = user.system, user.world, user.world.random.choice
        self._run_id = self._conversation_id = None

    def play(self):
        shape = self._pick(list(SHAPES))
        if not isinstance(offered := self._offer(shape), tuple):
            return
        self._run_id, offer, *_ = offered
        runs = self._system.store.ever(Run)
        self._conversation_id = next(run.conversation_id for run in runs if run.id == self._run_id)
        rivals = (None, None, None, None, self._edit, self._edit, self._cancel_run)
        if rival := self._revise if shape == "chat" else self._pick(rivals):
            self._world.spawn("second tab", partial(rival, offer), self._pick((0, 0.1, 1)))
        self._maybe_erase()
        self._world.sleep(self._pick((0, 1, 10)) if shape == "chat" else 0)
        if self._confirm(offer):
            self._world.saw(f"{shape} confirmed")
        for longest in (20, 90, 150, 150):
            self._world.sleep(self._world.random.uniform(0, longest))
            self._follow_up(offer)

    def _maybe_erase(self):
        """In a second tab, just before or after whatever they do next."""
        if self._user.tidy and self._pick((False, False, True)):
            what = self._pick((None, self._conversation_id, self._conversation_id))
            self._world.spawn("erasing", partial(self._user.erase, what), self._pick((0, 0.3, 2, 8)))

    def _say(self, message):
        """A turn that gets no answer is sent again under its id. Gives its result, if it had one."""
        request = TurnRequest(
            message=message, conversation_id=self._conversation_id, client_turn_id=f"{self._number} {message}"
        )
        send = partial(self._system.request, turn, self._user.id, request)
        result = send() or send()
        return result if isinstance(result, TurnResult) else None

    def _offer(self, shape):
        if shape == "chat":
            result = self._say("make a 5 second ad for my steel flask")
            return result and result.offer and (result.run_id, result.offer)
        return self._system.request(offer_shape, self._user.id, shape, self._number, self._pick((2, 2, 3)))

    def _confirm(self, offer, run_id=None):
        """Whether it was heard to buy. A double click sends it twice at once, and silence once more."""
        asked = Confirmation(run_id or self._run_id, offer.step_id, offer.plan.hash, offer.attempt)
        system, user = self._system, self._user
        user.consents.append((asked, offer.plan))
        send = partial(system.request, confirm, system.workflow, system.queue, user.id, asked)
        if self._pick((False, True)):
            self._world.spawn("double click", send)
        if (answer := send()) is None and self._pick((False, True)):
            answer = send()
        return answer and not isinstance(answer, Problem)

    def _revise(self, offer):
        result = self._say("make it 8 seconds")
        if result and result.offer:
            self._withdrew()
            self._world.saw("plan revised in a turn")
            self._confirm(result.offer, result.run_id)

    def _withdrew(self):
        self._user.withdrawn.setdefault(self._run_id, len(self._system.store.journal))

    def _edit(self, offer):
        named = (self._user.id, self._run_id, offer.step_id, offer.plan.hash, Params(ratio="16:9"), None)
        several = isinstance(offer.plan, BatchPlan)
        edited = (
            self._system.request(edit_batch, *named, None)
            if several
            else self._system.request(edit_plan, *named)
        )
        if isinstance(edited, tuple) and self._pick((False, True, True)):
            self._confirm(edited[0])

    def _cancel_run(self, offer):
        if isinstance(self._system.request(cancel_run, self._user.id, self._run_id), Run):
            self._withdrew()

    def _follow_up(self, first):
        store = self._system.store
        run = store.get(Run, self._run_id)
        ids = [step.task_id for step in run.steps if step.task_id] if run else ()
        if not (task := ids and store.get(Task, self._pick(ids))):
            return
        self._maybe_erase()
        if task.unfinished:
            choices = (
                *[None] * 4,
                self._cancel,
                self._cancel,
                self._cancel_run,
                lambda _: self._confirm(first),
            )
        elif task.outcome == "succeeded":
            choices = (*[None] * (2 if self._user.tidy else 7), self._redo)
        else:
            choices = (self._retry, self._retry_item if task.member else self._retry_edited)
        if action := self._pick(choices):
            action(task)

    def _cancel(self, task):
        if task.member and self._pick((False, True)):
            self._system.request(cancel_batch, self._user.id, task.member.batch_id)
        else:
            self._system.request(cancel_task, self._user.id, task.id)

    def _current_offer(self):
        run = self._system.store.get(Run, self._run_id)
        offer = run and self._system.request(offer_of, run, next(s.id for s in run.steps if s.plan_hash))
        return None if isinstance(offer, Problem) else offer

    def _retry(self, task):
        if offer := self._current_offer():
            # A batch's step ended when it was confirmed, so its offer has the last attempt's number.
            further = isinstance(offer.plan, BatchPlan)
            self._confirm(replace(offer, attempt=offer.attempt + further))

    def _retry_edited(self, task):
        if offer := self._current_offer():
            self._world.spawn("second tab", partial(self._confirm, offer), self._pick((0, 1)))
            self._edit(offer)

    def _retry_item(self, task):
        member, params = task.member, self._pick((Params(), Params(ratio="16:9")))
        retry = self._system.request(
            offer_retry, self._user.id, member.batch_id, member.item_id, params, None
        )
        if retry and not isinstance(retry, Problem):
            self._world.spawn("second tab", partial(self._retry, task), self._pick((0, 1)))
            _, offer, _ = retry
            self._confirm(offer)

    def _redo(self, task):
        index = self._pick(task.segments).index
        offered = self._system.request(offer_redo, self._user.id, task.id, index, None, "brighter")
        if isinstance(offered, tuple):
            self._confirm(offered[1], offered[0])


def offer_shape(deps, user_id, shape, name, items=2):
    """What a chat turn leaves behind, at a fraction of its cost."""
    if shape == "batch":
        variants = [Variant(_script(shape, f"{name}.{item}")) for item in range(items)]
        return offer_batch(deps, user_id, variants, Params(), "en")
    now, plan = deps.now(), _plan(shape, name)
    conversation = Conversation(
        id=new_id("conv"), owner=user_id, created_at=now, updated_at=now, title="Flask", language="en"
    )
    run, offer = offering_run(deps, user_id, conversation.id, "en", plan, plan.hash)
    deps.ledger.commit(run, conversation)
    return run.id, offer


@cache
def _script(shape, name):
    shots = (Shot(seconds=one, visual=f"Flask {name}, view {n}") for n, one in enumerate(SHAPES[shape][0]))
    return Script(tuple(shots))


@cache
def _plan(shape, name):
    kind = "image" if shape == "images" else "video"
    return make_plan(CATALOGUE, kind, _script(shape, name), SHAPES[shape][1], (), "en")[0]
