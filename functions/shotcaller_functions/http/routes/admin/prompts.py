"""What an operator sees of compiled prompts: a preview, and the warnings that turns gave."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter, Depends
from pydantic import Field

from shotcaller.domain.policy import Mode
from shotcaller.domain.prompts.compiler import compile_prompt
from shotcaller.domain.prompts.entries import Input
from shotcaller.domain.prompts.selection import CategorySource, inputs_in, missing_inputs, select
from shotcaller.services.library import current
from shotcaller.services.prompt_warnings import noted_warnings
from shotcaller_functions.http.bodies import Body, Id, ProductBody, SkillBody, product_of
from shotcaller_functions.http.injected import Api, Cursor, Limit, require_operator
from shotcaller_functions.http.language import Accepted
from shotcaller_functions.http.paging import paged
from shotcaller_functions.http.views.admin_library import WarningView, warning_view
from shotcaller_functions.http.views.base import View

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])


class PreviewBody(Body):
    """`inputs` are those to take as given, beside the ones in the product context."""

    mode: Mode | None = None
    skills: list[SkillBody | Id] | None = Field(None, max_length=50)
    category_id: Id | None = None
    product_context: ProductBody | None = None
    inputs: frozenset[Input] = frozenset()


class LayerView(View):
    kind: str
    id: str
    side: str
    chars: int


class Preview(View):
    mode: Mode
    category_id: str | None
    category_source: CategorySource | None
    conflict: list[str]
    missing_inputs: list[Input]
    system: str
    guidance: dict[str, Any]
    layers: list[LayerView]
    warnings: list[WarningView]


class NotedView(WarningView):
    agent_run_id: str
    first_at: datetime
    last_at: datetime


class NotedList(View):
    warnings: list[NotedView]
    next_cursor: str | None


@router.post("/prompts/preview")
def preview_prompt(deps: Api, language: Accepted, body: PreviewBody) -> Preview:
    product = product_of(body.product_context)
    ids = [skill if isinstance(skill, str) else skill.id for skill in body.skills or ()]
    selection = select(current(deps), ids, body.category_id, product, "")
    mode, have = selection.mode_with(body.mode) or "standard", inputs_in(product) | body.inputs
    compiled = compile_prompt(mode, selection, product, language, have)
    return Preview(
        mode=mode,
        category_id=selection.category.id if selection.category else None,
        category_source=selection.category_source,
        conflict=[skill.id for skill in selection.conflict],
        missing_inputs=sorted({needed for _, needed in missing_inputs(selection.skills, have)}),
        system=compiled.system,
        guidance=compiled.guidance,
        layers=[LayerView.model_validate(layer) for layer in compiled.layers],
        warnings=[warning_view(warning, language) for warning in compiled.warnings],
    )


@router.get("/prompt-warnings")
def list_warnings(deps: Api, language: Accepted, limit: Limit = 1000, cursor: Cursor = None) -> NotedList:
    noted, after = paged(noted_warnings(deps), limit, cursor)
    views = [
        NotedView(
            **dict(warning_view(one.warning, language)),
            agent_run_id=one.run_id,
            first_at=one.first_at,
            last_at=one.last_at,
        )
        for one in noted
    ]
    return NotedList(warnings=views, next_cursor=after)
