"""A source text: where given words stand in it, and which parts are spoken for."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, islice

from shotcaller.domain.routing.lexicon import fold
from shotcaller.domain.scripts.lazy import lazy
from shotcaller.domain.scripts.likeness import bag, likeness
from shotcaller.domain.scripts.pointing.marks import LABEL
from shotcaller.domain.scripts.words import QUOTATION

_WIDEN = 3
_MOST_PLACES = 40
_NEAR = 0.5
_LONGEST_RUN = 4
_MOST_CLAUSES = 120
_CLAUSE = lazy(r"(?:[^\s,.。;:!?|\"“”「」()\[\]【】]|(?<=\d)[.,:](?=\d)| (?=[^\s(]))+")
_JOINS = lazy(r"[,.。!? ]*")
_LABEL_BEFORE = lazy(rf"{LABEL.pattern}[* \u3000]{{0,4}}(?:\([^()\n]{{1,24}}\) ?)?[\"“「]?\Z")
_PAIRS = {")": "(", "》": "《", "”": "“", "」": "「"}


class _Index:
    """The characters that `keep` passes, and where each stands."""

    def __init__(self, folded: str, keep: Callable[[str], bool]) -> None:
        self._keep = keep
        self._places = [at for at, char in enumerate(folded) if keep(char)]
        self._kept = self._reduced(folded)

    def find(self, folded: str, within: range) -> Iterator[range]:
        wanted = self._reduced(folded)
        at, end = bisect_left(self._places, within.start), bisect_left(self._places, within.stop)
        while wanted and (at := self._kept.find(wanted, at, end)) >= 0:
            yield range(self._places[at], self._places[at + len(wanted) - 1] + 1)
            at += 1

    def find_back(self, folded: str, before: int) -> Iterator[range]:
        wanted, end = self._reduced(folded), bisect_left(self._places, before)
        while wanted and (at := self._kept.rfind(wanted, 0, end)) >= 0:
            yield range(self._places[at], self._places[at + len(wanted) - 1] + 1)
            end = at + len(wanted) - 1

    def _reduced(self, folded: str) -> str:
        return "".join(char.lower()[0] for char in folded if self._keep(char))


class Source:
    def __init__(self, text: str) -> None:
        self.text, self.folded = text, fold(text)
        self._indexes = _Index(self.folded, lambda char: not char.isspace()), _Index(self.folded, str.isalnum)
        self._quotations = [
            range(match.start() + 1, match.end() - 1) for match in QUOTATION.finditer(self.folded)
        ]
        self._taken = bytearray(len(text))

    def cut(self, span: range) -> str:
        return self.text[span.start : span.stop]

    def row(self, span: range) -> int:
        return self.text.count("\n", 0, self.trimmed(span).start) + 1

    def take(self, span: range) -> range:
        self._taken[span.start : span.stop] = b"\1" * len(span)
        return span

    def is_free(self, span: range) -> bool:
        return self._taken.find(1, span.start, span.stop) < 0

    def free(self, within: range) -> list[range]:
        runs = re.compile(rb"\0+").finditer(self._taken, within.start, within.stop)
        return [range(*run.span()) for run in runs]

    def places(self, words: str, within: range) -> list[range]:
        """Where the words stand free: as given but for spaces, then by letters and digits alone."""
        if not any(map(str.isalnum, words)):
            return []
        exact, loose = (
            list(islice(filter(self._is_usable, index.find(fold(words), within)), _MOST_PLACES))
            for index in self._indexes
        )
        others = [span for span in loose if not any(each.start <= span.start < each.stop for each in exact)]
        return [self._widened(span, within) for span in sorted(exact + others, key=lambda span: span.start)]

    def mention(self, name: str, near: int) -> range | None:
        """The name as the source writes it, taken or not: the last time before a place, else the next."""
        index, folded = self._indexes[0], fold(name)
        found = chain(index.find_back(folded, near), index.find(folded, range(near, len(self.text))))
        return next(filter(self._is_whole, found), None)

    def nearest(self, words: str, within: range) -> range | None:
        """The free run of clauses that is most like the words, if any is much like them."""
        found = (
            match for run in self.free(within) for match in _CLAUSE.finditer(self.folded, run.start, run.stop)
        )
        clauses = [self.trimmed(range(*match.span())) for match in islice(found, _MOST_CLAUSES)]
        wanted, best, score = bag(words), None, _NEAR
        for first, opening in enumerate(clauses):
            end = opening.start
            for clause in clauses[first : first + _LONGEST_RUN]:
                span = range(opening.start, clause.stop)
                if not (_JOINS.fullmatch(self.folded, end, clause.start) and self.is_free(span)):
                    break
                end = clause.stop
                if len(span) > 3 * len(words):
                    break
                if (alike := likeness(wanted, bag(self.cut(span)))) > score:
                    best, score = span, alike
        return best and self._widened(best, within)

    def quotation(self, span: range) -> range | None:
        """The inside of the quotation marks around the span."""
        at = bisect_right(self._quotations, span.start, key=lambda quoted: quoted.start - 1) - 1
        return self._quotations[at] if at >= 0 and span.stop <= self._quotations[at].stop + 1 else None

    def label_before(self, at: int) -> range | None:
        """The free label, such as a speaker's name, whose colon leads to this place."""
        runs = self.free(range(max(0, at - 80), at))
        match = runs and runs[-1].stop == at and _LABEL_BEFORE.search(self.folded, runs[-1].start, at)
        return self.trimmed(range(*match.span(1)), " *-#>\u3000") or None if match else None

    def is_apart(self, span: range) -> bool:
        """Whether the span is more than a piece of a longer phrase."""
        before = self.folded[max(0, span.start - 2) : span.start][::-1]
        after = self.folded[span.stop : span.stop + 2] if self.folded[span.stop - 1].isalnum() else ""
        return not any(side[:1].isalpha() or re.match(r" [a-z]", side) for side in (before, after))

    def trimmed(self, span: range, marks: str | None = None) -> range:
        text = self.folded[span.start : span.stop]
        start = span.stop - len(text.lstrip(marks))
        return range(start, start + len(text.strip(marks)))

    def _is_usable(self, span: range) -> bool:
        return self.is_free(span) and self._is_whole(span)

    def _is_whole(self, span: range) -> bool:
        edges = (self.folded[max(0, at - 1) : at + 1] for at in (span.start, span.stop))
        return not any(re.fullmatch(r"[a-zà-ÿ]{2}|\d\d", edge) for edge in edges)

    def _widened(self, span: range, within: range) -> range:
        """With the marks that belong to it: a closing "!", an opening "$", the other half of a bracket."""
        start, stop = span.start, span.stop
        for _ in range(_WIDEN):
            if start > within.start and self._clings(start - 1, range(start, stop), leading=True):
                start -= 1
            if stop < within.stop and self._clings(stop, range(start, stop), leading=False):
                stop += 1
        return range(start, stop)

    def _clings(self, at: int, span: range, *, leading: bool) -> bool:
        char, inside = self.folded[at], self.folded[span.start : span.stop]
        if self._taken[at]:
            return False
        for closer, opener in _PAIRS.items():
            if char == (opener if leading else closer):
                return (inside.count(closer) - inside.count(opener)) * (1 if leading else -1) > 0
        return char in ("¿¡…" if leading else ".。!?…~%") or unicodedata.category(char) in ("Sc", "So")
