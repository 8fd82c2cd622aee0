"""A conversation's script: reading it, editing it, and going back."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AliasChoices, Field, StringConstraints

from shotcaller.domain.ledger.conversations import Cause, Conversation, Revision
from shotcaller.domain.scripts import model
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.edits import ShotEdit, refitted, with_shot, without_shot
from shotcaller.domain.scripts.model import LONGEST_SHOT
from shotcaller.domain.scripts.text import joined, read_text
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import owned
from shotcaller.services.scripts.claims import claims_to_check
from shotcaller.services.scripts.revisions import edit_script, replace_script, restore, revision_of, work_of
from shotcaller_functions.http.bodies import Body, GivenScript, Seconds
from shotcaller_functions.http.injected import Api, Cursor, Limit, UserId
from shotcaller_functions.http.views.base import View
from shotcaller_functions.http.views.scripts import ScriptView, script_view

router = APIRouter(prefix="/assistant/conversations/{conversation_id}/script")

_Part = Annotated[str, StringConstraints(max_length=4000)]
_Label = Annotated[str, StringConstraints(max_length=200)]
_DryRun = Annotated[bool, Query(alias="dryRun")]


class ChangeBody(Body):
    """Given the `revision` that the client saw, a change to a newer script is refused."""

    revision: int | None = Field(None, ge=0, strict=True)


class WholeBody(ChangeBody):
    script: GivenScript = Field(validation_alias=AliasChoices("script", "text"))


class FieldBody(Body):
    label: _Label
    text: _Part


class ShotBody(ChangeBody):
    title: _Label | None = None
    seconds: float | None = Field(None, ge=0.1, le=LONGEST_SHOT, strict=True)
    visual: _Part | None = None
    dialogue: _Part | None = None
    fields: list[FieldBody] | None = Field(None, max_length=30)

    def edit(self) -> ShotEdit:
        fields = (
            None if self.fields is None else tuple(model.Field(one.label, one.text) for one in self.fields)
        )
        return ShotEdit(self.title, self.seconds, self.visual, self.dialogue, fields)


class RetimeBody(ChangeBody):
    seconds: Seconds | None = None


class UndoBody(ChangeBody):
    to: int | None = Field(None, ge=1, strict=True)


class CurrentScript(View):
    """`planRunId` is the run whose plan was made from this script."""

    revision: int
    plan_run_id: str | None
    variant_id: str
    script: ScriptView | None
    warnings: list[str]


class RevisionSummary(View):
    revision: int = Field(validation_alias="seq")
    at: datetime
    cause: Cause


class RevisionView(RevisionSummary):
    script: ScriptView


class RevisionList(View):
    revisions: list[RevisionSummary]
    next_cursor: str | None


@router.get("")
def read_script(deps: Api, user_id: UserId, conversation_id: str) -> CurrentScript:
    return _current(deps, owned(deps, Conversation, conversation_id, user_id))


@router.put("")
def write_script(deps: Api, user_id: UserId, conversation_id: str, body: WholeBody) -> CurrentScript:
    read = joined(read_text(body.script))
    conversation = replace_script(deps, user_id, conversation_id, read.script, "edited", body.revision)
    return _current(deps, conversation, *(doubt.worded(conversation.language) for doubt in read.doubts))


@router.patch("/shots/{number}")
def edit_shot(
    deps: Api, user_id: UserId, conversation_id: str, number: int, body: ShotBody, dry_run: _DryRun = False
) -> CurrentScript:
    edit = partial(with_shot, number=number, edit=body.edit())
    if dry_run:
        return _tried(deps, owned(deps, Conversation, conversation_id, user_id), edit)
    return _current(deps, edit_script(deps, user_id, conversation_id, edit, body.revision))


@router.delete("/shots/{number}")
def delete_shot(
    deps: Api,
    user_id: UserId,
    conversation_id: str,
    number: int,
    revision: int | None = None,
    dry_run: _DryRun = False,
) -> CurrentScript:
    edit = partial(without_shot, number=number)
    if dry_run:
        return _tried(deps, owned(deps, Conversation, conversation_id, user_id), edit)
    return _current(deps, edit_script(deps, user_id, conversation_id, edit, revision))


@router.post("/retime")
def retime(deps: Api, user_id: UserId, conversation_id: str, body: RetimeBody | None = None) -> CurrentScript:
    asked = body or RetimeBody()
    edit = partial(refitted, seconds=asked.seconds)
    return _current(deps, edit_script(deps, user_id, conversation_id, edit, asked.revision))


@router.post("/undo")
def undo(deps: Api, user_id: UserId, conversation_id: str, body: UndoBody | None = None) -> CurrentScript:
    asked = body or UndoBody()
    return _current(deps, restore(deps, user_id, conversation_id, asked.to, asked.revision))


@router.get("/revisions")
def list_revisions(
    deps: Api, user_id: UserId, conversation_id: str, limit: Limit = 50, cursor: Cursor = None
) -> RevisionList:
    page = deps.ledger.latest(Revision, owned(deps, Conversation, conversation_id, user_id).id, limit, cursor)
    return RevisionList(
        revisions=list(map(RevisionSummary.model_validate, page.items)), next_cursor=page.next_cursor
    )


@router.get("/revisions/{number}")
def read_revision(deps: Api, user_id: UserId, conversation_id: str, number: int) -> RevisionView:
    conversation = owned(deps, Conversation, conversation_id, user_id)
    revision = revision_of(deps, conversation, number)
    script = script_view(fetch(deps, model.Script, revision.work.script), conversation.language)
    return RevisionView.model_validate(dict(RevisionSummary.model_validate(revision)) | {"script": script})


def _current(deps: Deps, conversation: Conversation, *warnings: str) -> CurrentScript:
    script = fetch(deps, model.Script, conversation.work.script) if conversation.work else None
    return _view(deps, conversation, script, *warnings)


def _tried(
    deps: Deps, conversation: Conversation, edit: Callable[[model.Script], model.Script]
) -> CurrentScript:
    """The script as the edit would leave it. Nothing is stored."""
    return _view(deps, conversation, edit(fetch(deps, model.Script, work_of(conversation).script)))


def _view(
    deps: Deps, conversation: Conversation, script: model.Script | None, *warnings: str
) -> CurrentScript:
    language = conversation.language
    spoken = not (conversation.work and conversation.work.remake)
    risky = find_claims(script, claims_to_check(deps)) if script else ()
    return CurrentScript(
        revision=conversation.script_revision,
        plan_run_id=conversation.plan_run_id,
        variant_id=conversation.variant_id,
        script=script_view(script, language, spoken=spoken) if script else None,
        warnings=[*warnings, *(claim.worded(language) for claim in risky)],
    )
