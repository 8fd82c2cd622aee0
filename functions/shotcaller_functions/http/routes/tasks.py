"""Following a task, and stopping it."""

from fastapi import APIRouter

from shotcaller.domain.ledger.tasks import Task
from shotcaller.services.records import owned
from shotcaller.services.tasks import cancel_task
from shotcaller_functions.http.injected import Api, UserId
from shotcaller_functions.http.views.tasks import TaskView, task_view

router = APIRouter(prefix="/long")


@router.get("/status/{task_id}")
def read_task(deps: Api, user_id: UserId, task_id: str) -> TaskView:
    return task_view(deps.files, owned(deps, Task, task_id, user_id))


@router.post("/tasks/{task_id}/cancel")
def cancel(deps: Api, user_id: UserId, task_id: str) -> TaskView:
    return task_view(deps.files, cancel_task(deps, user_id, task_id))
