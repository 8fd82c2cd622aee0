"""What a message asks to change in a source video. The list is clear only if every piece is accounted for."""

from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

from shotcaller.domain.routing.decision import Target
from shotcaller.domain.routing.targets.kinds import changed_in, class_of
from shotcaller.domain.routing.targets.pieces import (
    NOUNS,
    Piece,
    directs,
    is_unwanted,
    prescribes,
    read_pieces,
    sets_manner,
)
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is


@dataclass(frozen=True, slots=True)
class Changes:
    """`asked`: something is to change. `clear`: each such thing is known. `outright`: it needs no verb."""

    targets: tuple[Target, ...]
    asked: bool
    clear: bool
    outright: bool


def read_changes(clauses: list[Tokens]) -> Changes:
    pieces = read_pieces(clauses)
    changing = [index for index, piece in enumerate(pieces) if piece.stance == "change"]
    found = {_changed(pieces, index) for index in changing}
    first = changing[0] if changing else len(pieces)
    accounted = all(
        _asks_nothing(piece.words, found, follows=index > first)
        for index, piece in enumerate(pieces)
        if piece.stance is None
    )
    return Changes(
        tuple(target for target in get_args(Target) if target in found),
        asked=any(found),
        clear=accounted and None not in found,
        outright=any(says(piece.words) for piece in pieces for says in (is_unwanted, directs, prescribes)),
    )


def _changed(pieces: list[Piece], index: int) -> str | None:
    """A verb with no object takes up what was just spoken of: 那行字太碍眼了，帮我抹掉."""
    words = pieces[index].words
    found = changed_in(words)
    if found == "clothing" and any_is(words, "remove"):
        # Undressing, or only a hat? The content policy needs a model here.
        return None
    if index == 0 or pieces[index - 1].stance is not None or not _lacks_object(words):
        return found
    return found or _topic(pieces[index - 1].words)


def _lacks_object(words: Tokens) -> bool:
    said = [word for word in words if not word.is_a("idle", "pronoun", "fronting", "everything")]
    return any_is(said[:1], "becoming_verb") or all_are(said, "remove", "replace")


def _topic(words: Tokens) -> str | None:
    if directs(words):
        return "action"
    named = {class_of(word) for word in words if word.is_a("target")}
    return named.pop() if len(named) == 1 else None


def _asks_nothing(words: Tokens, found: set[str | None], *, follows: bool) -> bool:
    """A piece with no verb of changing. Before the changes it may tell a story; among them, it may be one."""
    if (
        any_is(words, "inspired")
        or all_are(words, "remaking_only", "quoted", "pleasantry")
        or sets_manner(words)
    ):
        return True
    names_the_old = any_is(words[:1], "instead") and any(found)
    brings_own = any(one.is_a("using") and two.is_a("owner") for one, two in pairwise(words))
    if (brings_own or any_is(words, "dress", "instead")) and not names_the_old:
        return False
    if names_the_old or not follows:
        return all(class_of(word) in found for word in words if word.is_a("target"))
    return not any_is(words, *NOUNS, "comparative") and any_is(words, "flexible", "remake", "motive")
