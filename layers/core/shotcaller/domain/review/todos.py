"""The model's to-do list."""

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from shotcaller.domain.review.history import Refused

TodoStatus = Literal["pending", "in_progress", "done"]


@dataclass(frozen=True, slots=True)
class Todo:
    id: str
    text: str
    status: TodoStatus = "pending"
    depends_on: tuple[str, ...] = ()


def checked(todos: Sequence[Todo]) -> tuple[Todo, ...]:
    by_id = {todo.id: todo for todo in todos}
    if len(by_id) < len(todos):
        raise Refused("two items have the same id")
    if unknown := [name for todo in todos for name in todo.depends_on if name not in by_id]:
        raise Refused(f"an item depends on {unknown[0]!r}, which is not in the list")
    try:
        TopologicalSorter({todo.id: todo.depends_on for todo in todos}).prepare()
    except CycleError as error:
        raise Refused(f"the dependencies form a cycle: {' -> '.join(error.args[1])}") from None
    for todo in todos:
        if todo.status != "pending" and any(by_id[name].status != "done" for name in todo.depends_on):
            raise Refused(f"{todo.id!r} cannot begin before what it depends on is done")
    return tuple(todos)


def count_open(todos: Sequence[Todo]) -> int:
    return sum(todo.status != "done" for todo in todos)
