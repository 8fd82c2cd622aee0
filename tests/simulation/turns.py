"""A chat turn through the real service. With no model, rules answer, and nothing waits but on a port."""

from concurrent.futures import Future
from types import SimpleNamespace

from shotcaller.services.turn.opening import open_turn
from shotcaller.services.turn.play import play


def turn(deps, user_id, request):
    return _run(play(deps, open_turn(deps, user_id, request), lambda event: None))


def asyncio_in(world):
    """Stands in for `asyncio`: what would go to a thread or a task runs at once, in its actor."""

    async def to_thread(work, *args):
        return work(*args)

    async def sleep(seconds):
        world.sleep(seconds)

    async def wait(futures, **patience):
        return futures, ()

    def ensure_future(coroutine):
        (future := Future()).set_result(_run(coroutine))
        return future

    return SimpleNamespace(to_thread=to_thread, sleep=sleep, wait=wait, ensure_future=ensure_future)


def _run(coroutine):
    try:
        waits_for = coroutine.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError(f"there is no event loop to wait for {waits_for}")
