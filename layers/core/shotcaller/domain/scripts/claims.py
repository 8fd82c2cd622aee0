"""Advertising claims that a platform or a regulator may refuse. They are warned of, and never block."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from shotcaller import packs
from shotcaller.domain.language import HAN, Language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.routing.lexicon import fold, term
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.model import Script, Shot

MOST_KINDS = 20
MOST_PHRASES = 4000
LONGEST_PHRASE = 60
MOST_CHARACTERS = 60_000

_BREAK = "。"
_GAP = "…"
_WIDEST_GAP = 5
_SUPERLATIVE = "est"
_TOKEN = lazy(
    rf"(?P<word>\d+(?:[.,]\d+)*|[a-z]+(?:'[a-z]+)?|[^\W_]|[%#])"
    rf"|[,.;:!?。、…—\n|()【】\"“”「」]|(?<={HAN.pattern})[ \t\u3000]++(?={HAN.pattern})"
)
_CLAUSE_END = lazy(r"[，；！？。\n]|[,.;!?](?!\d)")
_CONTEXT = 24

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ClaimPack:
    """Plain phrases, by kind. `packs/claims.toml` says how they match.

    `claims` count wherever they stand, and `if_said` only in words that the audience hears or reads.
    """

    claims: dict[str, tuple[str, ...]]
    exceptions: tuple[str, ...] = ()
    if_said: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Claim:
    """`shot` is None in the notes. `words` and the `clause` around them are as written."""

    shot: int | None
    words: str
    kind: str
    clause: str

    def worded(self, language: Language) -> str:
        place = say("claims.in_shot" if self.shot else "claims.in_notes", language, shot=self.shot)
        name = f"kind_{self.kind}"
        name = name if name in packs.table("phrases/claims") else "other_kind"
        kind = say(f"claims.{name}", language, kind=self.kind)
        key = "claims.found" if self.clause == self.words else "claims.found_in"
        return say(key, language, place=place, words=self.words, clause=self.clause, kind=kind)


@cache
def shipped_claims() -> ClaimPack:
    table = packs.table("claims")
    claims, if_said = (
        {kind: _listed(rows) for kind, rows in table[name].items()} for name in ("claims", "if_said")
    )
    return ClaimPack(claims, _listed(table["exceptions"]), if_said)


def checked(pack: ClaimPack) -> ClaimPack:
    """The pack, if it is fit to store."""
    kinds = {*pack.claims, *pack.if_said}
    phrases = [*pack.exceptions, *chain(*pack.claims.values(), *pack.if_said.values())]
    if len(kinds) > MOST_KINDS or len(phrases) > MOST_PHRASES or sum(map(len, phrases)) > MOST_CHARACTERS:
        raise Problem("claims.too_large", kinds=MOST_KINDS, phrases=MOST_PHRASES, characters=MOST_CHARACTERS)
    for phrase in (*kinds, *phrases):
        if len(phrase) > LONGEST_PHRASE:
            raise Problem("claims.long_phrase", start=phrase[:20], most=LONGEST_PHRASE)
        if not any(map(str.isalnum, phrase)):
            raise Problem("claims.empty_phrase", phrase=phrase)
    return pack


def find_claims(script: Script, pack: ClaimPack | None = None) -> tuple[Claim, ...]:
    """Each claim once a shot, by `pack` or else by the shipped one."""
    pack = pack or shipped_claims()
    anywhere, aloud = _Phrases(pack.claims.items()), _Phrases((*pack.if_said.items(), *pack.claims.items()))
    exceptions = _Exceptions(pack.exceptions)
    places = [(None, _described(script.notes)), *enumerate(map(_passages, script.shots), 1)]
    found: dict[tuple[int | None, str], Claim] = {}
    for shot, passages in places:
        for text, said in passages:
            for start, end, kind in _spans(text, aloud if said else anywhere, exceptions):
                claim = Claim(shot, text[start:end], kind, _clause(text, start, end))
                found.setdefault((shot, _folded(claim.words)), claim)
    return tuple(found.values())


class _Phrases:
    """Phrases by their words up to a gap, so that a text is read once however many there are."""

    def __init__(self, kinds: Iterable[tuple[str, Iterable[str]]]) -> None:
        self._tails: dict[Phrase, dict[Phrase, str]] = {}
        for kind, phrases in kinds:
            for phrase in phrases:
                head, _, tail = map(_phrase, phrase.strip(_GAP).partition(_GAP))
                if set(head) - {_BREAK}:
                    self._tails.setdefault(head, {})[tail] = kind
        self.words = {word for head, tails in self._tails.items() for word in chain(head, *tails)}
        self._beginnings = {head[:size] for head in self._tails for size in range(1, len(head) + 1)}
        self._sizes = {head: sorted(set(map(len, tails))) for head, tails in self._tails.items()}

    def longest(self, words: Phrase, at: int, *, gaps: bool = True) -> tuple[int, str]:
        """The end and the kind of the longest phrase that starts here; 0 for none. A gap is the shortest."""
        found, end = [(0, "")], at + 1
        while end <= len(words) and (head := words[at:end]) in self._beginnings:
            for size in (size for size in self._sizes.get(head, ()) if gaps or not size):
                for start in range(end, end + (_WIDEST_GAP if size else 0) + 1):
                    tail = words[start : start + size]
                    if len(tail) == size and tail in self._tails[head] and _BREAK not in words[end:start]:
                        found.append((start + size, self._tails[head][tail]))
                        break
            end += 1
        return max(found)


class _Exceptions:
    """Any of them excuses a claim with a gap. Only a `whole` one, which ends in none, excuses the others."""

    def __init__(self, phrases: tuple[str, ...]) -> None:
        self.any = _Phrases([("", phrases)])
        self.whole = _Phrases([("", (phrase for phrase in phrases if not phrase.endswith(_GAP)))])


def _spans(text: str, claims: _Phrases, exceptions: _Exceptions) -> list[tuple[int, int, str]]:
    """The claims that no exception holds. Those that overlap become one."""
    tokens = _tokens(f"\n{text}\n")
    words = tuple(_as_listed(word, claims.words, exceptions.any.words) for word, _, _ in tokens)
    spans: list[tuple[int, int, str]] = []
    excused = ordinary = 0
    for at in range(len(words)):
        excused = max(excused, exceptions.whole.longest(words, at)[0])
        ordinary = max(ordinary, exceptions.any.longest(words, at)[0])
        end, kind = claims.longest(words, at, gaps=False)
        if not end and at >= ordinary:
            end, kind = claims.longest(words, at)
        inner = [place for place in range(at, end) if words[place] != _BREAK]
        if inner and inner[-1] >= excused:
            start, stop = tokens[inner[0]][1] - 1, tokens[inner[-1]][2] - 1
            if spans and start < spans[-1][1]:
                start, earlier, kind = spans.pop()
                stop = max(stop, earlier)
            spans.append((start, stop, kind))
    return spans


def _as_listed(word: str, *known: set[str]) -> str:
    is_superlative = len(word) > len(_SUPERLATIVE) + 2 and word.endswith(_SUPERLATIVE)
    return _SUPERLATIVE if is_superlative and not any(word in words for words in known) else word


def _listed(rows: list[str]) -> tuple[str, ...]:
    return tuple(phrase.strip() for row in rows for phrase in row.split("/"))


def _phrase(text: str) -> Phrase:
    return tuple(word for word, _, _ in _tokens(text))


def _tokens(text: str) -> list[tuple[str, int, int]]:
    """Words, Chinese characters and ends of clauses, with where they stand."""
    tokens: list[tuple[str, int, int]] = []
    for match in _TOKEN.finditer(_folded(text)):
        if match["word"] or not tokens or tokens[-1][0] != _BREAK:
            tokens.append(((match["word"] or _BREAK).lower(), *match.span()))
    return tokens


def _folded(text: str) -> str:
    return fold(text).translate(_variants())


@cache
def _variants() -> dict[int, str]:
    return {ord(variant): plain for variant, plain in packs.table("claims")["variants"].split()}


def _passages(shot: Shot) -> Iterator[tuple[str, bool]]:
    """The shot's texts, and whether the audience hears or reads each."""
    yield from ((line.text, True) for line in shot.lines)
    for each in shot.fields:
        shown = _shown_label().search(_folded(each.label))
        yield from [(each.text, True)] if shown else _described(each.text)
    yield from _described(shot.title)
    yield from _described(shot.visual)


def _described(text: str) -> Iterator[tuple[str, bool]]:
    """A description is for the camera, apart from what it quotes or gives as a caption."""
    folded, at = _folded(text), 0
    for match in _shown_words().finditer(folded):
        yield text[at : match.start()], False
        yield text[match.start("caption") if match["caption"] else match.start() : match.end()], True
        at = match.end()
    yield text[at:], False


@cache
def _shown_label() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, _listed(packs.table("claims")["shown"])))
    return re.compile(rf"(?<![a-z])(?:{labels})s?(?![a-z])")


@cache
def _shown_words() -> re.Pattern[str]:
    caption = rf"{_shown_label().pattern}[^:\n,.。\"“「]{{0,8}}:(?P<caption>[^\n。;|]+)"
    return re.compile(rf"{term('quotation').pattern}|{caption}")


def _clause(text: str, start: int, end: int) -> str:
    before = _CLAUSE_END.split(text[max(0, start - _CONTEXT) : start])[-1]
    after = _CLAUSE_END.split(text[end : end + _CONTEXT])[0]
    if len(before) == _CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT:
        after = after.rsplit(" ", 1)[0] + "…"
    return (before + text[start:end] + after).strip(' "“”「」')
