"""A user's library of product documents."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from shotcaller.domain.encoding import encode
from shotcaller.domain.language import Language, detect_language, say
from shotcaller.domain.ledger.records import Payload, new_id
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.cutting import Cut, characters_in, checked, cut_sheets, cut_text
from shotcaller.domain.review.documents import Document, Shelf
from shotcaller.domain.review.evidence import Passage, Passages
from shotcaller.domain.scripts.tables.sheet import within
from shotcaller.ports.files import FileMissing
from shotcaller.ports.sheets import Decoded, Sheets
from shotcaller.services.deps import Deps
from shotcaller.services.documents import fetch
from shotcaller.services.records import transact

_AT_ONCE = 8
_SAMPLE = 2000


def shelf_of(deps: Deps, user_id: str) -> Shelf:
    return deps.ledger.get(Shelf, user_id) or Shelf(id=user_id, owner=user_id, created_at=deps.now())


def read_document(
    sheets: Sheets, name: str, content: bytes | str, language: Language
) -> tuple[list[Cut], list[str]]:
    """Its passages, and warnings. What is neither text nor a spreadsheet raises a `Problem`."""
    within(megabytes=len(content) / 2**20)
    try:
        read = Decoded(content, "utf-8") if isinstance(content, str) else sheets.read(content)
    except Problem as problem:
        raise (Problem("review.not_a_document") if problem.code == "NOT_A_SCRIPT" else problem) from None
    if isinstance(read, Decoded):
        doubts = [] if read.sure else [say("sheet.encoding", language, encoding=read.encoding)]
        return checked(cut_text(name, read.text, detect_language(read.text[:_SAMPLE], language))), doubts
    hides = any(sheet.hidden or sheet.hidden_rows for sheet in read)
    sample = " ".join(str(cell) for sheet in read for row in sheet.rows[:5] for cell in row)[:_SAMPLE]
    warnings = [say("review.hidden_left_out", language)] if hides else []
    return checked(cut_sheets(read, detect_language(sample, language))), warnings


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
