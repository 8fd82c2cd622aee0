"""Reading a brief, or the wish for a review, from a user's words. Rules do it; no model fills a gap."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import get_args

from shotcaller import packs
from shotcaller.domain.language import Language, say
from shotcaller.domain.review.brief import Brief, Concern
from shotcaller.domain.routing.lexicon import fold, tidy, unquoted
from shotcaller.domain.scripts.scope import shots_named

_MANY_SHOTS = 1000


def read_brief(request: str, given: Brief, shots: int | None, language: Language) -> Brief:
    """`given` are the parts that the user stated. `shots` counts the script's, if there is one."""
    said = next((text for text in (given.goal, request) if not is_vague(text)), "")
    concerns = concerns_of(request, given.goal, given.acceptance)
    named = sorted(shots_named(given.where or request, shots) or ()) if shots else []
    beyond = shots and any(shot > shots for shot in _numbers_in(given.where or request))
    # Whoever spells out a brief is asked for what it lacks, and is given no standard acceptance.
    standard = () if given.where or given.goal else concerns
    criteria = (say(f"review.done_{concern}", language) for concern in standard)
    brief = Brief(
        where="" if beyond else given.where or _place(named, concerns, shots, language),
        goal=said,
        acceptance=given.acceptance or " ".join(criteria),
        shots=tuple(named),
        concerns=concerns,
        only_has=shots if shots and beyond else 0,
    )
    return _noting(brief, f"{request}. {given.goal}. {given.acceptance}", shots or 0)


def amended(brief: Brief, text: str, shots: int) -> Brief:
    """Later words add to the shots and concerns in hand, and take away only a shot that is to be left."""
    concerns = tuple(dict.fromkeys((*brief.concerns, *concerns_of(text))))
    scope = set(brief.shots or range(1, shots + 1))
    for clause, named in _clauses(text, shots):
        if _term("leave").search(clause):
            scope = scope - named or scope
        else:
            scope |= set(range(1, shots + 1)) if _term("everywhere").search(clause) else named
    brief = replace(brief, concerns=concerns, shots=tuple(sorted(scope)) if len(scope) < shots else ())
    return _noting(brief, text, shots)


def concerns_of(*texts: str) -> tuple[Concern, ...]:
    """A script's "errors", or a hook that "fails", are no failure of a run."""
    folded = [_folded(text) for text in texts]

    def says(name: str) -> bool:
        return any(map(_term(name).search, folded))

    of_run = says("asks_what_happened") or (says("failure") and (says("a_run") or not says("a_script")))
    found = tuple(one for one in get_args(Concern) if (of_run if one == "failure" else says(one)))
    return tuple(concern for concern in found if concern != "general") or found


def mentions(term: str, text: str) -> bool:
    """Whether it has one of the pack's terms."""
    return bool(_term(term).search(_folded(text)))


def is_vague(text: str) -> bool:
    """Whether it says no more than "make it better"."""
    return not any(map(str.isalnum, _term("vague").sub("", fold(tidy(text)))))


def asks_for_review(message: str, *, has_script: bool) -> bool:
    """Whether a chat message asks to have the script in hand examined, or a failure explained."""
    if mentions("not_now", message) or not (concerns := concerns_of(message)):
        return False
    of_failure = "failure" in concerns and mentions("asks_why_failed", message)
    return of_failure or (has_script and mentions("asks_review", message))


def asks_only_for_timing(message: str) -> bool:
    """Whether it says no more than "the opening drags, fix it", which a re-timing can answer."""
    rest, complaints = _term("complaint").subn("", _folded(message))
    return complaints > 0 and is_vague(_term("tighten").sub("", _term("shot").sub("", rest)))


def _noting(brief: Brief, text: str, shots: int) -> Brief:
    """Which shots are called slow, and which are to be left just as they are. Later words prevail."""
    kept, slow = set(brief.kept), set(brief.slow)
    for clause, named in _clauses(text, shots):
        rest, leaves = _term("leave").subn("", _term("shot").sub("", clause))
        if leaves and is_vague(_term("as_it_is").sub("", rest)):
            kept, slow = kept | named, slow - named
        elif not leaves:
            kept, slow = kept - named, slow | named if _term("pace").search(clause) else slow
    return replace(brief, kept=tuple(sorted(kept)), slow=tuple(sorted(slow)))


def _clauses(text: str, shots: int) -> Iterator[tuple[str, set[int]]]:
    """Each with the shots that it mentions."""
    for clause in _term("clause").split(_folded(text)):
        found = _term("shot").findall(clause)
        yield clause, {shot for mention in found for shot in shots_named(mention, shots) or ()}


def _numbers_in(text: str) -> set[int]:
    """Of the shots that it is about, whatever the script's length. "The ending" moves with that length."""
    named, again = (shots_named(text, count) or frozenset() for count in (_MANY_SHOTS, 2 * _MANY_SHOTS))
    return set(named & again)


def _place(named: list[int], concerns: tuple[Concern, ...], shots: int | None, language: Language) -> str:
    if "failure" in concerns:
        return say("review.in_runs", language)
    if named:
        return say("review.in_shots", language, shots=", ".join(map(str, named)))
    return "" if shots is None else say("review.in_script", language)


def _folded(text: str) -> str:
    return unquoted(fold(tidy(text))).replace("’", "'")


@cache
def _term(name: str) -> re.Pattern[str]:
    """It never begins or ends inside a Latin word."""
    body = "|".join(packs.table("review")["terms"][name])
    edge = r"(?:(?<![a-z])|(?![a-z]))"
    return re.compile(f"{edge}(?:{body}){edge}")
