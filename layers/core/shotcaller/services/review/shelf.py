"""A user's library of product documents."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from shotcaller.domain.encoding import encode
from shotcaller.domain.ledger.records import Payload, new_id
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.cutting import Cut, characters_in
from shotcaller.domain.review.documents import Document, Shelf
from shotcaller.domain.review.evidence import Passage, Passages
from shotcaller.ports.files import FileMissing
from shotcaller.services.deps import Deps
from shotcaller.services.payloads import fetch
from shotcaller.services.records import transact

_AT_ONCE = 8


def shelf_of(deps: Deps, user_id: str) -> Shelf:
    return deps.ledger.get(Shelf, user_id) or Shelf(id=user_id, owner=user_id, created_at=deps.now())


def add_document(deps: Deps, user_id: str, name: str, cuts: list[Cut]) -> Document:
    name = " ".join(name.split()) or name
    characters = characters_in(cuts)
    document = Document(
        id=new_id("doc"), name=name, characters=characters, passages=len(cuts), added_at=deps.now()
    )
    passages = (
        Passage(f"{document.id}:{number}", f"{name}, {place}", text)
        for number, (place, text) in enumerate(cuts, 1)
    )
    # A full library refuses it before its text is stored.
    shelf_of(deps, user_id).with_document(document)
    deps.files.write(
        _key(user_id, document.id), encode(Passages(tuple(passages))).encode(), "application/json"
    )

    def attempt() -> Shelf:
        shelf = shelf_of(deps, user_id)
        deps.ledger.commit(shelf.with_document(document))
        return shelf

    for old in transact(attempt).documents:
        if old.name == name:
            deps.files.remove_under(_key(user_id, old.id))
    return document


def remove_document(deps: Deps, user_id: str, document_id: str) -> None:
    """Its text goes first, so that a failure leaves it listed, to be deleted again."""

    def attempt() -> None:
        shelf = shelf_of(deps, user_id)
        kept = tuple(document for document in shelf.documents if document.id != document_id)
        if kept == shelf.documents:
            raise Problem("request.not_found", what="document")
        deps.files.remove_under(_key(user_id, document_id))
        deps.ledger.commit(replace(shelf, documents=kept))

    transact(attempt)


def passages_of(deps: Deps, user_id: str) -> list[Passage]:
    def read(document: Document) -> tuple[Passage, ...]:
        try:
            return fetch(deps, Passages, Payload(key=_key(user_id, document.id))).passages
        except FileMissing:
            return ()

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return [passage for found in pool.map(read, shelf_of(deps, user_id).documents) for passage in found]


def _key(user_id: str, document_id: str) -> str:
    return f"documents/{user_id}/{document_id}.json"
