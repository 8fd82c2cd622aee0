"""Rare histories, brought about on purpose: a seed finds one only until the code changes."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from inspect import unwrap
from unittest import mock

import pytest

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.domain.ledger.confirmation import Confirmation
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.searches import Search
from shotcaller.domain.ledger.tasks import Task
from shotcaller.domain.orders import Refused, Unknown
from shotcaller.domain.problems import Problem
from shotcaller.ports.errors import Unavailable
from shotcaller.ports.maintenance import Ruling
from shotcaller.ports.media import Unreadable
from shotcaller.services.accounts import grant
from shotcaller.services.confirm import confirm
from shotcaller.services.erasure.erasing import erase_conversation
from shotcaller.services.generation.submit import submit
from shotcaller.services.plans import offer_of
from shotcaller.services.recovery.searches import holding
from shotcaller.services.redo import offer_redo
from shotcaller.services.tasks import cancel_task
from shotcaller_functions import generation
from tests.simulation.people import User
from tests.simulation.purchases import offer_shape
from tests.simulation.system import System
from tests.simulation.world import Crash, World

BUSY = Refused(Problem("provider.busy", detail="429"), passing=True)


@pytest.fixture
def system():
    world = World(0)
    world.calm()
    with (system := System(world)).installed():
        yield system


def act(system, script):
    system.world.spawn("script", script)
    system.world.run()


def rich_user(system):
    user = User(system, 0)
    grant(system.api, user.id, "plenty", Pools(paid=10_000))
    return user


def accept(system, user, run_id, offer, *warnings):
    asked = Confirmation(run_id, offer.step_id, offer.plan.hash, offer.attempt)
    return confirm(system.api, system.workflow, system.queue, user.id, asked).tasks[0]


def buy(system, user, shape):
    return accept(system, user, *offer_shape(system.api, user.id, shape, "flask"))


def unstarted(system, user):
    """A task of one segment, for which the script plays the workers."""
    with mock.patch.object(system.workflow, "start"):
        return buy(system, user, "single")


def ended(system, task):
    system.world.sleep(300)
    return system.store.get(Task, task.id).outcome


def erase(system, user, task):
    """The request to erase the task's conversation."""
    conversation_id = system.store.get(Run, task.run_id).conversation_id
    return partial(system.request, erase_conversation, user.id, conversation_id, None)


def unlisted(system):
    """What is written meanwhile takes half a minute to show in an index."""
    return mock.patch.object(system.store, "_lag", return_value=30)


def test_an_image_whose_answer_came_late_leaves_the_operators_list(system):
    world, create = system.world, system.provider.create

    def slowly(order):
        outcome = create(order)
        world.sleep(600)
        return outcome

    def script():
        system.provider.create, world.chances = slowly, defaultdict(int, {"execution doubled": 1})
        task_id = buy(system, rich_user(system), "images").id
        world.sleep(400)
        assert system.maintain()["uncertain"] == 2
        world.sleep(2000)
        assert system.store.get(Task, task_id).status == "succeeded"
        assert system.maintain()["uncertain"] == 0
        assert holding(system.api, 10, None).items == []

    act(system, script)


def test_a_429_that_is_recorded_twice_does_not_free_the_next_workers_claim(system):
    def script():
        task, ledger = unstarted(system, rich_user(system)), system.worker.ledger
        commit = ledger.commit

        def unanswered(*records):
            """Before the write is tried again, another worker sends the order and dies."""
            commit(*records)
            if records[0].segments[0].status == "pending":
                ledger.commit = commit
                with pytest.raises(Crash):
                    submit(system.worker, task, 0)
                raise Unavailable("no answer")

        ledger.commit = unanswered
        with mock.patch.object(system.provider, "create", side_effect=[BUSY, Crash]):
            assert submit(system.worker, task, 0).status == "claimed"

    act(system, script)


def test_a_worker_that_read_the_task_before_its_cancel_sends_nothing_after_a_429(system):
    def script():
        task = unstarted(system, rich_user(system))

        def cancelled_meanwhile(order):
            cancel_task(system.api, task.owner, task.id)
            return BUSY

        with mock.patch.object(system.provider, "create", cancelled_meanwhile):
            assert submit(system.worker, task, 0).status == "pending"
        assert submit(system.worker, task, 0).status == "cancelled"
        assert not system.provider.jobs

    act(system, script)


def test_an_answer_that_comes_after_its_order_was_given_up_still_brings_the_video(system):
    world, provider = system.world, system.provider
    create = provider.create

    def slowly_and_in_secret(order):
        outcome = create(replace(order, callback_url=None))
        world.sleep(600)
        return outcome

    def script():
        provider.create, provider.has_list = slowly_and_in_secret, False
        world.chances = defaultdict(int, {"execution doubled": 1})
        task = buy(system, rich_user(system), "single")
        world.sleep(400)
        system.maintain(do="resolve", ruling=asdict(Ruling(task.id, 0, "operator", None)))
        assert ended(system, task) == "failed"
        assert system.maintain()["arrived_late"] == 1

    act(system, script)


def test_a_batch_that_no_index_shows_yet_outlives_the_deletion_of_its_conversation(system):
    def script():
        user = rich_user(system)
        offered = offer_shape(system.api, user.id, "batch", "flask")
        with unlisted(system):
            task = accept(system, user, *offered)
        assert not erase(system, user, task)().done
        assert ended(system, task) == "succeeded"

    act(system, script)


def test_an_attempt_that_only_stitches_and_so_holds_nothing_keeps_its_clips(system):
    def script():
        user = rich_user(system)
        with mock.patch.object(system.worker.editor, "stitch", side_effect=Unreadable("not this time")):
            first = buy(system, user, "long")
            assert ended(system, first) == "failed"
        offer = offer_of(system.api, system.store.get(Run, first.run_id), first.step_id)
        with unlisted(system), mock.patch.object(system.workflow, "start"):
            second = accept(system, user, first.run_id, offer)
        assert erase(system, user, first)().key == "erasure.live_task"
        system.workflow.start(second)
        assert ended(system, second) == "succeeded"

    act(system, script)


@pytest.mark.parametrize("cut_short", [False, True])
def test_a_redo_cannot_be_bought_once_the_clips_that_it_reuses_are_erased(system, cut_short):
    def script():
        user = rich_user(system)
        task = buy(system, user, "long")
        assert ended(system, task) == "succeeded"
        with unlisted(system):
            redo = offer_redo(system.api, user.id, task.id, 0, None, "brighter")
        with mock.patch.object(system.api.ledger, "drop", side_effect=Crash) if cut_short else nullcontext():
            erase(system, user, task)()
        assert task.id not in str(list(system.bucket))
        with pytest.raises(Problem, match="partly deleted" if cut_short else "no such conversation"):
            accept(system, user, *redo)

    act(system, script)


def test_a_search_that_was_opened_while_its_task_was_erased_comes_to_an_end(system):
    def script():
        user = rich_user(system)
        with mock.patch.object(system.provider, "create", return_value=Unknown("no answer")):
            task = buy(system, user, "single")
            assert ended(system, task) is None
        system.maintain(do="resolve", ruling=asdict(Ruling(task.id, 0, "operator", None)))
        (search,) = system.store.all(Search)
        assert erase(system, user, task)().done
        system.store.commit(replace(search, version=0))
        assert system.maintain()["failures"] == 0
        assert system.store.get(Search, search.id).due_at is None

    act(system, script)


def test_an_execution_that_outlives_its_task_ends_without_an_error(system):
    def script():
        for do in ("advance", "stitch", "settle"):
            event = {"do": do, "taskId": "task_erased", "index": 0, "rounds": 0, "siblings": 1}
            assert unwrap(generation.handler)(event, None)["again"] is False

    act(system, script)
