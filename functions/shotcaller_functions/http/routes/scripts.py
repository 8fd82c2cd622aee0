"""Checking a script, and giving it back as a file. Neither calls a model."""

import json
from typing import Annotated, Literal, Self
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pydantic import AliasChoices, Field, StringConstraints, model_validator

from shotcaller.domain.language import Language, detect_language
from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.fidelity import differences
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import as_one_shot, joined, parse_script, read_text
from shotcaller.services.payloads import fetch
from shotcaller.services.records import owned
from shotcaller.services.scripts.claims import claims_to_check
from shotcaller.services.scripts.exports import export, with_ids
from shotcaller.services.scripts.revisions import work_of
from shotcaller_functions.http.bodies import Body, GivenScript, Id, ParamsBody, ScriptText, Seconds
from shotcaller_functions.http.injected import Api, UserId
from shotcaller_functions.http.variants import VariantBody
from shotcaller_functions.http.views.base import Omitted
from shotcaller_functions.http.views.scripts import (
    ClaimView,
    DifferenceView,
    ScriptView,
    claim_view,
    difference_view,
    script_view,
)

router = APIRouter()


class CheckBody(Body):
    """With a `source`, the script is also held against the lines that it was rewritten from."""

    script: GivenScript = Field(validation_alias=AliasChoices("script", "text"))
    seconds: Seconds | None = None
    params: ParamsBody | None = None
    source: ScriptText | None = None


class ExportBody(Body):
    format: Literal["xlsx", "csv", "srt", "txt"] = "xlsx"
    script: GivenScript | None = None
    scripts: list[VariantBody | GivenScript] | None = Field(None, min_length=1, max_length=50)
    conversation_id: Id | None = None
    language: Language | None = None
    filename: Annotated[str, StringConstraints(min_length=1, max_length=100)] = "script"

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(given is not None for given in (self.script, self.scripts, self.conversation_id)) != 1:
            raise ValueError("give one of script, scripts and conversationId")
        return self


class CheckView(ScriptView):
    fits: bool
    claims: list[ClaimView]
    differences: Omitted[list[DifferenceView]]
    warnings: list[str]


@router.post("/assistant/script/check")
def check(http: Request, deps: Api, user_id: UserId, body: CheckBody) -> CheckView:
    language = http.state.language = detect_language(body.script)
    variant = as_one_shot(joined(read_text(body.script)))
    view = script_view(
        variant.script, language, body.seconds or (body.params.seconds if body.params else None)
    )
    claims = [claim_view(claim, language) for claim in find_claims(variant.script, claims_to_check(deps))]
    changed = differences(parse_script(body.source), variant.script) if body.source else None
    return CheckView(
        **dict(view),
        fits=not view.issues,
        claims=claims,
        differences=None if changed is None else [difference_view(one, language) for one in changed],
        warnings=[*(doubt.worded(language) for doubt in variant.doubts), *(one.message for one in claims)],
    )


@router.post("/assistant/script/export")
def export_file(deps: Api, user_id: UserId, body: ExportBody) -> Response:
    variants, language = _to_export(deps, user_id, body)
    variants = with_ids(variants)
    file = export(deps.sheets, variants, body.format, body.language or language)
    name = quote(f"{body.filename.removesuffix(f'.{file.extension}')}.{file.extension}", safe="")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
        "X-Variant-Ids": ",".join(variant.id or "" for variant in variants),
        "X-Warnings": json.dumps(file.warnings),
    }
    return Response(file.content, media_type=file.content_type, headers=headers)


def _to_export(deps: Api, user_id: str, body: ExportBody) -> tuple[list[Variant], Language]:
    if body.conversation_id:
        conversation = owned(deps, Conversation, body.conversation_id, user_id)
        script = fetch(deps, Script, work_of(conversation).script)
        return [Variant(script, id=conversation.variant_id)], conversation.language
    given = [
        VariantBody(script=one) if isinstance(one, str) else one
        for one in body.scripts or [body.script or ""]
    ]
    variants = [variant for one in given for variant in one.variants()]
    return variants, detect_language(" ".join(one.script for one in given))
