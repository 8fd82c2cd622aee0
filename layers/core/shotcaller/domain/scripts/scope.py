"""The request sets the scope: which shots it names, and a revision held to them.

A wrong scope undoes a change that was asked for, and no scope only trusts the model. So doubt gives None.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from shotcaller import packs
from shotcaller.domain.routing.lexicon import fold, term, tidy, unquoted
from shotcaller.domain.routing.numerals import number
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.likeness import Bag, bag, gaps, in_order, likeness, share
from shotcaller.domain.scripts.model import Script, Shot
from shotcaller.domain.scripts.words import EDGE

_CLAUSE = lazy(lambda: _source("clause"))
_NUMBER_OR_TO = lazy(lambda: f"({_source('nth')}|{_source('n')})|{_source('to')}")
_ALIKE = 0.5
_COPY = 0.8
_DRIFT = 8


def _terms() -> dict[str, list[str]]:
    terms: dict[str, list[str]] = packs.table("scope")["terms"]
    return terms


def _source(name: str) -> str:
    if name not in _terms():
        return term(name).pattern
    body = re.sub(r"(?<!\?P)<([a-z_]+)>", lambda other: _source(other[1]), "|".join(_terms()[name]))
    return f"(?:{body})"


@cache
def _words(name: str) -> re.Pattern[str]:
    """Over folded text, and never inside a Latin word."""
    return re.compile(f"{EDGE}{_source(name)}{EDGE}")


def shots_named(message: str, count: int) -> frozenset[int] | None:
    """The shots, of `count`, that a request is about, if it is about those alone."""
    text = unquoted(fold(tidy(message))).replace("§", " ")
    mentions = iter([_numbers(match, count) for match in _words("named").finditer(text)])
    named: set[int] = set()
    going_on = False
    for clause in filter(str.strip, _CLAUSE.split(_words("named").sub("§", text))):
        shots = {at: next(mentions) for at, char in enumerate(clause) if char == "§"}
        if _only_keeps(clause):
            going_on = going_on and not shots and not _words("rest").search(clause)
        elif _is_doubtful(clause, going_on):
            return None
        elif targets := _targets(clause, shots):
            named, going_on = named | targets, True
    return frozenset(named) if named and named <= set(range(1, count + 1)) else None


def only_punctuation(message: str) -> bool:
    """Whether the request is for punctuation, and for nothing else."""
    clauses = _CLAUSE.split(_words("named").sub("§", fold(tidy(message))))
    asked = " ".join(clause for clause in clauses if not _only_keeps(clause))
    return bool(_words("punctuation").search(asked)) and not any(
        map(str.isalnum, _words("beside_punctuation").sub("", asked))
    )


def _only_keeps(clause: str) -> bool:
    return bool(_words("keep").search(clause)) and not any(
        map(str.isalnum, _words("beside_keep").sub("", clause))
    )


def _is_doubtful(clause: str, going_on: bool) -> bool:
    """Whether the clause may ask for something beyond the shots that are named."""
    if _words("wider").search(clause) or _words("uncounted").search(clause):
        return True
    if "§" in _words("reference").sub("", clause):
        return bool(_words("keep").search(clause))
    if not going_on:
        return any(map(str.isalnum, _words("aside").sub("", clause)))
    return bool(
        _words("besides").search(clause)
        or (_words("edit").search(clause) and not _words("goes_on").search(clause))
    )


def _targets(clause: str, shots: dict[int, set[int]]) -> set[int]:
    referred = {at for match in _words("reference").finditer(clause) for at in range(*match.span())}
    targets = {shot for at, each in shots.items() if at not in referred for shot in each}
    for match in _words("range").finditer(clause):
        ends = shots[match.start()] | shots[match.end() - 1]
        targets.update(range(min(ends), max(ends)))
    return targets


def _numbers(mention: re.Match[str], count: int) -> set[int]:
    """0 stands for a shot that cannot exist."""
    numbers: list[int] = []
    ranging = False
    for match in _NUMBER_OR_TO.finditer(mention[0]):
        if word := match[1]:
            ordinals = _terms()["ordinal"]
            value = ordinals.index(word) + 1 if word in ordinals else int(number(word))
            numbers += range(numbers[-1], value + 1) or [0] if ranging and numbers else [value]
        ranging = not word
    if mention["back"]:
        return {count + 1 - (numbers[0] if numbers else 2)}
    if mention["last"]:
        return {count - back for back in range(numbers[-1] if numbers else 1)} or {0}
    if mention["first"]:
        return set(range(1, (numbers[-1] if numbers else 1) + 1)) or {0}
    return set(numbers) or {0}


def confined(before: Script, after: Script, shots: frozenset[int]) -> tuple[Script, tuple[int, ...]]:
    """`after` with the notes and every other shot as they were, and the shots that had to be put back.

    A model that gave only the changed shots left the others alone: none of them counts as put back.
    """
    if not after.shots:
        return before, ()
    old, new = [_bag(shot) for shot in before.shots], [_bag(shot) for shot in after.shots]
    named = {shot - 1 for shot in shots if 1 <= shot <= len(old)}
    chain = in_order(_alike(before, after, old, new, named))
    others = len(old) - len(named)
    recognised = sum(was not in named and likeness(old[was], new[now]) >= _ALIKE for was, now in chain)
    whole = len(new) >= len(old) or (len(new) >= others and 2 * recognised >= others)
    excerpt = not whole and len(new) <= (2 if len(new) >= others else 3) * len(named) + recognised
    if excerpt and len(new) <= len(named):
        chain = [pair for pair in chain if pair[0] in named]
    becomes = _fates(chain, old, new, named, excerpt)
    kept: list[Shot] = []
    restored = []
    for was, shot in enumerate(before.shots):
        given = [after.shots[now] for now in becomes.get(was, ())]
        kept += given if was in named and was in becomes else [shot]
        if was not in named and given != [shot] and (given or not excerpt):
            restored.append(was + 1)
    return replace(before, shots=tuple(kept)), tuple(restored)


def _bag(shot: Shot) -> Bag:
    return bag(" ".join(shot.texts))


def _alike(
    before: Script, after: Script, old: list[Bag], new: list[Bag], named: set[int]
) -> Iterator[tuple[int, int, float]]:
    """Pairs that may be one shot. An equal pair weighs most, and more still if it was to stay."""
    growth = len(new) - len(old)
    for was, shot in enumerate(before.shots):
        for now in range(max(0, was + min(0, growth) - _DRIFT), min(len(new), was + max(0, growth) + _DRIFT)):
            equal = shot == after.shots[now]
            if (score := likeness(old[was], new[now])) >= _ALIKE or equal:
                yield was, now, score + equal * (1 if was in named else 2) + (was == now) / 100


def _fates(
    chain: list[tuple[int, int]], old: list[Bag], new: list[Bag], named: set[int], excerpt: bool
) -> dict[int, list[int]]:
    """The new shots that each old one became. In an excerpt, a shot that is absent has no entry."""
    fates = {was: [now] for was, now in chain}
    all_rewritten = named.issuperset(fates)
    astray = [old[was] for was in range(len(old)) if was not in named and was not in fates]
    for olds, news in gaps(chain, (len(old), len(new))):
        fresh = list(news)
        if len(olds) != len(news) and not excerpt:
            fresh = [now for now in news if all(likeness(shot, new[now]) < _COPY for shot in astray)]
        asked = [was for was in olds if was in named]
        takers = asked if excerpt else _takers(olds, named, len(fresh), all_rewritten)
        for was, now in zip(takers, fresh, strict=False):
            fates[was] = [now]
        if len(fresh) > len(takers):
            _insert(fates, olds, fresh, takers, named)
        for was in asked[len(fresh) :] if excerpt else set(asked) - set(fates):
            if not excerpt or any(share(old[was], shot) >= _COPY for shot in new):
                fates[was] = []
    return fates


def _takers(olds: range, named: set[int], given: int, all_rewritten: bool) -> list[int]:
    """The shots of a gap that have a counterpart among its `given` new ones.

    A new shot is a named one's, unless the model rewrote everything: then a shortfall is a deletion.
    """
    runs = [list(run) for is_named, run in groupby(olds, named.__contains__) if is_named]
    asked = [was for run in runs for was in run[:0:-1]] + [run[0] for run in runs]
    others = [was for was in olds if was not in named]
    going = asked + others if all_rewritten and given >= len(others) else others + asked
    return sorted(going[max(0, len(olds) - given) :])


def _insert(
    fates: dict[int, list[int]], olds: range, fresh: list[int], takers: list[int], named: set[int]
) -> None:
    """Spare shots go with a named shot in or beside their gap. With none there, nobody asked for them."""
    spare = len(fresh) - len(takers)
    if inside := [at for at, was in enumerate(takers) if was in named]:
        at = inside[-1]
        fates[takers[at]] = fresh[at : at + spare + 1]
        fates.update({was: [now] for was, now in zip(takers[at + 1 :], fresh[at + spare + 1 :], strict=True)})
    elif olds.start - 1 in named:
        fates[olds.start - 1] += fresh[:spare]
    elif olds.stop in named:
        fates[olds.stop] = fresh[-spare:] + fates[olds.stop]
