"""The product documents that a user's reviews can search."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Query
from pydantic import AliasChoices, Field, StringConstraints, model_validator

from shotcaller.domain.language import detect_language
from shotcaller.domain.review.documents import LARGEST_LIBRARY, LONGEST_DOCUMENT, MOST_DOCUMENTS
from shotcaller.domain.review.search import ranked
from shotcaller.services.review import shelf
from shotcaller.services.review.documents import read_document
from shotcaller.services.uploads import read_upload
from shotcaller_functions.http.bodies import Body, Id
from shotcaller_functions.http.injected import Api, UserId, rate_limited
from shotcaller_functions.http.views.base import View

router = APIRouter(prefix="/account/documents")


class DocumentBody(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)] = Field(
        validation_alias=AliasChoices("name", "filename")
    )
    text: Annotated[str, StringConstraints(min_length=1)] | None = None
    asset_id: Id | None = None

    @model_validator(mode="after")
    def _one_content(self) -> Self:
        if (self.text is None) == (self.asset_id is None):
            raise ValueError("give either text or assetId")
        return self


class DocumentView(View):
    id: str
    name: str
    characters: int
    passages: int
    added_at: datetime


class AddedView(DocumentView):
    warnings: list[str]


class LimitsView(View):
    documents: int = MOST_DOCUMENTS
    characters_each: int = LONGEST_DOCUMENT
    characters: int = LARGEST_LIBRARY


class DocumentList(View):
    documents: list[DocumentView]
    limits: LimitsView = LimitsView()


class PassageView(View):
    id: str
    title: str
    text: str


class PassageList(View):
    passages: list[PassageView]


@router.post("", dependencies=[Depends(rate_limited)])
def add_document(deps: Api, user_id: UserId, body: DocumentBody) -> AddedView:
    content = body.text or read_upload(deps, user_id, body.asset_id or "")
    cuts, warnings = read_document(deps.sheets, body.name, content, detect_language(body.name))
    return AddedView(**vars(shelf.add_document(deps, user_id, body.name, cuts)), warnings=warnings)


@router.get("")
def list_documents(deps: Api, user_id: UserId) -> DocumentList:
    return DocumentList(
        documents=list(map(DocumentView.model_validate, shelf.shelf_of(deps, user_id).documents))
    )


@router.get("/search")
def search_documents(
    deps: Api,
    user_id: UserId,
    q: Annotated[str, Query(min_length=1, max_length=600)],
    limit: Annotated[int, Query(ge=1, le=50)] = 8,
) -> PassageList:
    found = ranked(q, shelf.passages_of(deps, user_id), limit)
    return PassageList(passages=list(map(PassageView.model_validate, found)))


@router.delete("/{document_id}")
def delete_document(deps: Api, user_id: UserId, document_id: str) -> DocumentList:
    shelf.remove_document(deps, user_id, document_id)
    return list_documents(deps, user_id)
