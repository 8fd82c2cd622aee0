"""The caller's tasks, with the batches and conversations that they came from."""

from fastapi import APIRouter

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.ledger.runs import Run
from shotcaller.domain.ledger.tasks import Task
from shotcaller.services.batches.reading import read_batch
from shotcaller_functions.http.injected import Api, Cursor, Limit, UserId
from shotcaller_functions.http.views.base import View
from shotcaller_functions.http.views.batches import BatchView, batch_view
from shotcaller_functions.http.views.tasks import TaskView, task_view

router = APIRouter(prefix="/long")


class Origin(View):
    conversation_id: str
    title: str


class TaskList(View):
    """`batches` are those that the page's tasks belong to. `origins` are their conversations, by run."""

    tasks: list[TaskView]
    batches: list[BatchView]
    origins: dict[str, Origin]
    next_cursor: str | None


@router.get("/history")
def list_tasks(deps: Api, user_id: UserId, limit: Limit = 20, cursor: Cursor = None) -> TaskList:
    page = deps.ledger.owned(Task, user_id, limit, cursor)
    batch_ids = dict.fromkeys(task.member.batch_id for task in page.items if task.member)
    origins = {run_id: _origin(deps, run_id) for run_id in {task.run_id for task in page.items}}
    return TaskList(
        tasks=[task_view(deps.files, task) for task in page.items],
        batches=[batch_view(deps.files, read_batch(deps, user_id, one)) for one in batch_ids],
        origins={run_id: origin for run_id, origin in origins.items() if origin},
        next_cursor=page.next_cursor,
    )


def _origin(deps: Api, run_id: str) -> Origin | None:
    run = deps.ledger.get(Run, run_id)
    conversation = deps.ledger.get(Conversation, run.conversation_id) if run else None
    return Origin(conversation_id=conversation.id, title=conversation.title) if conversation else None
