"""A remake message in clauses, each about one thing. Together they hold every word of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from shotcaller.domain.routing.decision import Target
from shotcaller.domain.routing.lexicon import fold, tidy, unquoted
from shotcaller.domain.routing.targets import read_changes
from shotcaller.domain.routing.tokens import Token, Tokens, all_are, any_is, at, position, tokenise
from shotcaller.domain.routing.wishes import find_wishes
from shotcaller.domain.scripts.lazy import lazy

VERBS = ("edit", "dress", "causing")
# After one of these comes the new thing.
TURNS = ("becoming", "dress")

_CLAUSE = lazy(r"(?:[^,;!?。.\n]|\.(?=\d)|(?<=\d),(?=\d))+")
_JOINTS = ("and", "contrast", "sequel")
_REACH = 12
# "Please remake this video exactly, in 16:9" asks for nothing that the plan does not hold already.
_FORMALITIES = (
    *("greeting", "approval", "modal", "only", "again", "contrast", "tag", "query", "idle", "reference"),
    *("determiner", "coverb", "preposition", "inside", "make", "want", "video", "version", "source"),
    *("remake", "exact", "flexible", "alike", "ratio", "resolution", "model"),
)
_REST_STAYS = ("everything", "keep", "negator", "not", "replace", "copula", "ought")


@dataclass(frozen=True, slots=True)
class Clause:
    """`place` counts the clauses. Its words are `text[start:end]`, and `targets` what they alone change."""

    place: int
    text: str
    start: int
    end: int
    tokens: Tokens
    targets: tuple[Target, ...]

    @property
    def is_formality(self) -> bool:
        # "Night" is a greeting too.
        said = [
            one for one in self.tokens if is_symbol(one) or one.is_a("target") or not one.is_a(*_FORMALITIES)
        ]
        stays = any_is(self.tokens, "keep", "negator", "not") and any_is(self.tokens, "everything", "exact")
        return all_are(said, *_REST_STAYS) if stays else all(token.text in ("一", "1") for token in said)

    @property
    def goes_on(self) -> bool:
        """Whether it only says more of what came before, as in "to a quiet, rainy street"."""
        new_matter = (*VERBS, "keep", "negator", "part", "soundtrack", "remake", "video")
        return not (self.targets or self.is_formality or any_is(self.tokens, *new_matter))


def clauses_of(message: str) -> list[Clause]:
    text, clauses = tidy(message), list[Clause]()
    for found in _CLAUSE.finditer(unquoted(fold(text))):
        for tokens in _parts(tokenise(found[0], find_wishes(found[0]))):
            span = found.start() + tokens[0].start, found.start() + tokens[-1].end
            clauses.append(Clause(len(clauses), text, *span, tokens, read_changes([tokens]).targets))
    return clauses


def words_of(clauses: Sequence[Clause]) -> str:
    """Neighbours keep what stood between them, so "Dr. Pepper" stays whole."""
    runs = [[one for _, one in run] for _, run in groupby(enumerate(clauses), lambda c: c[1].place - c[0])]
    return "; ".join(run[0].text[run[0].start : run[-1].end].replace("\n", " ") for run in runs)


def is_symbol(token: Token) -> bool:
    """An emoji is no word of the grammar's, and may be the whole description."""
    return token.is_a("mark") and token.text >= "\u2600" and not "\u3000" <= token.text <= "\uffff"


def _parts(tokens: Tokens) -> Iterator[Tokens]:
    start = 0
    for index, token in enumerate(tokens):
        before, after = tokens[max(start, index - _REACH) : index], tokens[index : index + _REACH]
        if token.is_a(*_JOINTS) and not before and after[1:]:
            start = index + 1
        elif token.is_a(*_JOINTS) and _stand_apart(before, after[1:]):
            yield tokens[start:index]
            start = index + 1
        elif not token.latin and _runs_on(before, after):
            yield tokens[start:index]
            start = index
    if tokens[start:]:
        yield tokens[start:]


def _stand_apart(before: Tokens, after: Tokens) -> bool:
    """Two orders, unlike "change the hat and the coat to red". The second may share the first's verb."""
    after = after[: position(after, *_JOINTS)]
    if not (any_is(before, *VERBS, "keep") and any_is(before, "target")):
        return False
    turn = position(after, *TURNS)
    shares = any_is(before, *TURNS) and turn is not None and any_is(after[:turn], "target")
    return shares or any_is(after, *VERBS, "keep")


def _runs_on(before: Tokens, after: Tokens) -> bool:
    """背景换成海边衣服换掉 has no mark between its orders."""
    ended = any_is(before, "replace", "remove", "keep") and any_is(before, "target")
    if not ended or before[-1].is_a("becoming", "de"):
        return False
    rest = [token for token in after[1:] if not token.is_a("filler")]
    return after[0].is_a("fronting") or (
        after[0].is_a("target") and at(rest, 0).is_a("replace", "remove", "keep") and any_is(before, *TURNS)
    )
