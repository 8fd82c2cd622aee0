"""A text's rows, and the headings among them that open its shots."""

from collections.abc import Callable
from dataclasses import dataclass

from shotcaller.domain.scripts.labels import SPEECH, role_in
from shotcaller.domain.scripts.model import Field
from shotcaller.domain.scripts.reading import Doubt
from shotcaller.domain.scripts.text.rows import Row


@dataclass(frozen=True, slots=True)
class Heading:
    """`rest` is its row after the mark. `number` is None for an id such as 2-1.

    `cells` are what the text says of the shot elsewhere.
    """

    rest: str
    number: int | None = None
    canonical: bool = False
    time: str = ""
    title: str = ""
    list_style: int | None = None
    cells: tuple[Field, ...] = ()


@dataclass(frozen=True, slots=True)
class Layout:
    """The headings by their place in `rows`. With `placed`, their times are places in the film.

    It is `narrated` if the lines below its last shot are for them all.
    """

    rows: list[Row]
    headings: dict[int, Heading]
    placed: bool = False
    doubts: tuple[Doubt, ...] = ()
    narrated: bool = False

    def row_numbers(self) -> list[int]:
        return [self.rows[at].number for at in self.headings]


def headings_in(rows: list[Row], read: Callable[[Row], Heading | None]) -> dict[int, Heading]:
    return {at: heading for at, row in enumerate(rows) if row.text and (heading := read(row))}


def has_fields(rows: list[Row]) -> bool:
    return any(role_in(row.text) in ("visual", *SPEECH) for row in rows)
