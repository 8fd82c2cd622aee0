"""The list of a user's product documents, and its limits."""

from dataclasses import dataclass, replace
from datetime import datetime

from shotcaller.domain.ledger.records import Owned
from shotcaller.domain.problems import Problem

MOST_DOCUMENTS = 50
LONGEST_DOCUMENT = 200_000
LARGEST_LIBRARY = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Document:
    id: str
    name: str
    characters: int
    passages: int
    added_at: datetime


@dataclass(frozen=True, kw_only=True)
class Shelf(Owned):
    """All of a user's documents, under the user's id, so that its limits hold in a race."""

    stored_as = "shelf"

    documents: tuple[Document, ...] = ()

    def with_document(self, document: Document) -> "Shelf":
        """It takes the place of one with the same name."""
        documents = (document, *(old for old in self.documents if old.name != document.name))
        if len(documents) > MOST_DOCUMENTS or sum(one.characters for one in documents) > LARGEST_LIBRARY:
            raise Problem("review.library_full", documents=MOST_DOCUMENTS, characters=LARGEST_LIBRARY)
        return replace(self, documents=documents)
