"""Where a message's clauses end."""

from shotcaller.domain.routing.tokens import Token, Tokens, any_is, at, preceding

# The comma of "a fun, upbeat ad" is within this many tokens of its noun.
_REACH = 10


def split(tokens: Tokens) -> list[Tokens]:
    """A clause keeps its question mark and loses any other. In Chinese a space is a comma too."""
    clauses: list[list[Token]] = [[]]
    awaits_noun = False
    for index, token in enumerate(tokens):
        if token.is_a("break"):
            if token.is_a("query"):
                clauses[-1].append(token)
            if not (awaits_noun and token.text == "," and _between_adjectives(tokens, index)):
                clauses.append([])
                awaits_noun = False
            continue
        spaced = _after_space(tokens, index) and not (awaits_noun and _noun_ahead(tokens, index))
        if spaced or token.is_a("contrast", "sequel"):
            clauses.append([])
        clauses[-1].append(token)
        if token.is_a("doing", "output", "pronoun", "foreign"):
            awaits_noun = not token.is_a("output", "pronoun", "foreign")
    return [clause for clause in clauses if clause]


def _after_space(tokens: Tokens, index: int) -> bool:
    before, token = at(tokens, index - 1), tokens[index]
    joined = before.is_a("coverb", "polite", "de", "becoming") or token.is_a("de", "becoming")
    return before.end < token.start and not (before.latin or token.latin or joined)


def _between_adjectives(tokens: Tokens, comma: int) -> bool:
    before = tokens[comma - 1]
    adjective = before.latin and before.is_a("unknown") and any_is(preceding(tokens, comma, 5), "indefinite")
    opens_clause = at(tokens, comma + 1).is_a(
        "doing", "determiner", "idle", "negator", "not", "contrast", "modal"
    )
    describes = adjective or before.is_a("manner", "wish", "de")
    return describes and not opens_clause and _noun_ahead(tokens, comma)


def _noun_ahead(tokens: Tokens, index: int) -> bool:
    return any_is(tokens[index : index + _REACH], "output")
