"""The generation state machine, followed by hand around the function's real handler."""

from collections import Counter
from inspect import unwrap

from greenlet import getcurrent

from shotcaller_functions import generation

_FUNCTION_SECONDS = 900
_RETRY_PAUSES = (1, 2, 4, 8, 0)
# On AWS an execution leaves after 2,000 rounds. Waiting out a lost result that way would take too long here.
_LEAVES_AFTER_SECONDS = 600
# Without its logging, which turns every exception into the same one.
_handler = unwrap(generation.handler)


class MemoryWorkflow:
    """An execution may run twice at once, be aborted, or have one of its invocations run twice."""

    def __init__(self, world):
        self._world = world
        self._running = Counter()

    def start(self, task):
        if task.execution_name not in self._running:
            for copy in range(1 + self._world.suffers("execution doubled")):
                self._running[task.execution_name] += 1
                self._execute(task, f"{task.id[:9]}-{task.execution}{'+' * copy}")

    def state(self, task):
        if task.execution_name not in self._running:
            return "missing"
        return "running" if self._running[task.execution_name] else "closed"

    def _execute(self, task, name):
        agenda, lanes, aborted = task.agenda, list(range(task.at_a_time)), []
        state = {"do": "advance", "taskId": task.id, "siblings": len(agenda), "rounds": 0}
        leaves_at = self._world.time + _LEAVES_AFTER_SECONDS

        def repeat(event):
            """Gives whether the state came to its end."""
            while not aborted:
                event = self._invoke(event)
                if self._world.suffers("execution aborted"):
                    aborted.append(True)
                elif not (event and event.get("again")) or self._world.time > leaves_at:
                    return bool(event)
                else:
                    self._world.sleep(event["wait"])
            return False

        def lane():
            while agenda:
                repeat(state | {"index": agenda.pop(0)})
            lanes.pop()
            if not lanes:
                if repeat({"do": "stitch", "taskId": task.id}):
                    repeat({"do": "settle", "taskId": task.id})
                self._running[task.execution_name] -= 1

        for number in lanes:
            self._world.spawn(f"{name}/{number}", lane)

    def _invoke(self, event):
        world = self._world

        def once():
            getcurrent().serving = (event["taskId"], event.get("index"))
            world.note("invoked to", event["do"], event.get("index", ""))
            return world.invoke(_FUNCTION_SECONDS, _handler, event, None)

        for pause in _RETRY_PAUSES:
            if world.suffers("invocation doubled"):
                world.spawn(f"{getcurrent().name} again", once)
            if result := once():
                return result
            world.sleep(pause)
        return None
