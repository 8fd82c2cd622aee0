"""Importing pasted text or an uploaded file, which may need a model."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import AliasChoices, Field, StringConstraints

from shotcaller.domain.ledger.conversations import Conversation
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.model import Script
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import parse_script
from shotcaller.services.records import owned
from shotcaller.services.scripts.claims import claims_to_check
from shotcaller.services.scripts.exports import with_ids
from shotcaller.services.scripts.files import Reading, about, read_file
from shotcaller.services.scripts.importing import Imported, completed
from shotcaller.services.scripts.revisions import adopt
from shotcaller.services.turn.deps import TurnDeps
from shotcaller.services.uploads import read_upload
from shotcaller_functions.http.bodies import Body, GivenScript, Id
from shotcaller_functions.http.injected import Turns, UserId, rate_limited
from shotcaller_functions.http.streaming import while_connected
from shotcaller_functions.http.variants import VariantBody
from shotcaller_functions.http.views.base import Omitted, View
from shotcaller_functions.http.views.scripts import ScriptView, script_view

router = APIRouter(prefix="/assistant/script", dependencies=[Depends(rate_limited)])

Match = Literal["new", "changed", "unchanged"]


class ImportBody(Body):
    """`variants` are those that the client exported, to be found again by their ids."""

    conversation_id: Id | None = None
    variants: list[VariantBody] = Field([], max_length=50)


class TextBody(ImportBody):
    text: GivenScript = Field(validation_alias=AliasChoices("text", "script"))


class FileBody(ImportBody):
    asset_id: Id
    filename: Annotated[str, StringConstraints(max_length=1024)] = ""


class VariantView(ScriptView):
    variant_id: str
    name: str
    match: Omitted[Match]


class BatchDraft(View):
    scripts: list[str]


class ImportView(View):
    """`missing` are the client's variants that the source lacks. `revision` is the conversation's."""

    method: str
    scripts: list[VariantView]
    batch_draft: Omitted[BatchDraft]
    missing: list[str]
    revision: Omitted[int]
    warnings: list[str]


@router.post("/import-parse")
async def import_text(http: Request, deps: Turns, user_id: UserId, body: TextBody) -> ImportView:
    reading = await asyncio.to_thread(read_file, deps.sheets, "", body.text.encode())
    return await _imported(http, deps, user_id, body, reading)


@router.post("/import")
async def import_file(http: Request, deps: Turns, user_id: UserId, body: FileBody) -> ImportView:
    content = await asyncio.to_thread(read_upload, deps, user_id, body.asset_id)
    reading = await asyncio.to_thread(read_file, deps.sheets, body.filename, content)
    return await _imported(http, deps, user_id, body, reading)


async def _imported(
    http: Request, deps: TurnDeps, user_id: str, body: ImportBody, reading: Reading
) -> ImportView:
    wanted = body.conversation_id
    conversation = await asyncio.to_thread(owned, deps, Conversation, wanted, user_id) if wanted else None
    imported = await while_connected(http.receive, completed(deps, reading))
    return await asyncio.to_thread(_view, deps, body, imported, conversation)


def _view(
    deps: TurnDeps, body: ImportBody, imported: Imported, conversation: Conversation | None
) -> ImportView:
    language, variants = imported.reading.language, with_ids(imported.reading.variants)
    known = {one.variant_id: parse_script(one.script) for one in body.variants if one.variant_id}
    views = [
        VariantView(
            **dict(script_view(variant.script, language)),
            variant_id=variant.id or "",
            name=variant.name,
            match=_match(variant, known) if known else None,
        )
        for variant in variants
    ]
    for shot in (shot for view in views for shot in view.shots):
        shot.dialogue_verbatim, shot.duration_from_source = True, shot.seconds is not None
    for shot, source in zip(views[0].shots, imported.provenance, strict=False):
        shot.dialogue_verbatim = source.dialogue_verbatim
        shot.duration_from_source = source.duration_from_source
    pack = claims_to_check(deps)
    risky = (
        about(v, claim.worded(language), language) for v in variants for claim in find_claims(v.script, pack)
    )
    return ImportView(
        method=imported.method,
        scripts=views,
        batch_draft=BatchDraft(scripts=[view.text for view in views]) if len(views) > 1 else None,
        missing=[name for name in known if name not in {variant.id for variant in variants}],
        revision=adopt(deps, conversation, variants) if conversation else None,
        warnings=[*imported.warnings, *risky],
    )


def _match(variant: Variant, known: dict[str, Script]) -> Match:
    if variant.id not in known:
        return "new"
    return "unchanged" if known[variant.id] == variant.script else "changed"
