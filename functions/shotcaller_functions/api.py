"""The api function: everything but chat models and streams."""

import os
from functools import cache
from typing import Any

from fastapi import FastAPI
from mangum import Mangum

from shotcaller.adapters.maintenance import LambdaMaintenance
from shotcaller.adapters.providers.animatic import AnimaticProvider
from shotcaller.adapters.sheets import SheetFiles
from shotcaller.adapters.sqs import SqsQueue
from shotcaller.adapters.sqs_dead_letters import StackQueues
from shotcaller.adapters.step_functions import StepFunctionsWorkflow
from shotcaller_functions.http.app import build_app
from shotcaller_functions.http.injected import ApiDeps
from shotcaller_functions.settings import Settings
from shotcaller_functions.wiring import courier, shared

# Modules of `http/routes`. An instance loads them in this order, and only as far as its requests need.
AREAS = (
    *("tasks", "callbacks", "confirmations", "console", "public", "accounts", "uploads", "videos", "runs"),
    *("preferences", "products", "skills", "conversations", "history", "plans", "batches", "revisions"),
    *("scripts", "reviews", "documents", "webhooks", "erasure"),
    *("admin.users", "admin.audit", "admin.runs", "admin.library", "admin.prompts", "admin.claims"),
    *("admin.providers", "admin.recovery", "admin.harvest", "admin.dead_letters"),
)


def wire(settings: Settings) -> ApiDeps:
    common = shared(settings)
    return ApiDeps(
        **common,
        workflow=StepFunctionsWorkflow(settings.state_machine),
        maintenance=LambdaMaintenance(settings.maintenance_function),
        animatic=AnimaticProvider(common["files"]),
        sheets=SheetFiles(),
        courier=courier(settings),
        batches=SqsQueue(settings.batch_queue),
        reviews=SqsQueue(settings.review_queue),
        queues=StackQueues(settings.stack),
        top_up_url=settings.top_up_url,
        slots=settings.slots(),
    )


def create_app(deps: ApiDeps, *, on_demand: bool = False) -> FastAPI:
    return build_app(deps, AREAS, on_demand=on_demand)


@cache
def _adapter() -> Mangum:
    return Mangum(create_app(wire(Settings.from_env(os.environ)), on_demand=True), lifespan="off")


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return _adapter()(event, context)
