"""Changes to the script or the plan in hand."""

from shotcaller.domain.routing import numerals, routes
from shotcaller.domain.routing.checks.amounts import counts_several
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, at, preceding


def parameters(reading: Reading) -> Route | None:
    """Only another length, shape or the like. With an approval attached, it is a change like any other."""
    if not reading.has_work or not reading.has("wish") or not reading.only("adjusting_only"):
        return None
    unordered = any(act.mood != "order" for act in reading.acts if act.verb.is_a("generate"))
    unordered |= any_is(reading.tokens[-1:], "not")
    if reading.questions or unordered or reading.has("again") or counts_several(reading.tokens):
        return None
    only_states = (reading.has("copula") and not reading.acts) or _may_ask_to_wait(reading.tokens)
    if only_states or any(act.makes == "image" for act in reading.orders):
        return None
    if reading.situation.pending_plan:
        return routes.revision("parameters") if any(map(approves, reading.clauses)) else routes.REPRICE
    if reading.orders or reading.ordered("generate"):
        return None
    return routes.revision("parameters" if reading.has_draft else "change")


def _may_ask_to_wait(tokens: Tokens) -> bool:
    """As in "one minute" and 给我两分钟, said alone."""
    words = [token for token in tokens if not token.is_a("idle")]
    alone = len(words) == 1 and words[0].is_a("seconds")
    return alone and (numerals.number(words[0].text) == 1 or any_is(tokens, "fetch"))


def approves(clause: Tokens) -> bool:
    """可以 approves in 可以，但改成10秒, and only asks in 可以改成10秒吗."""
    if all_are(clause, "opener", "de"):
        return any_is(clause, "approval", "praise")
    return any(token.is_a("assent", "consent", "praise") and not token.is_a("modal") for token in clause)


def change(reading: Reading) -> Route | None:
    if not reading.has_work or reading.has("programming", "chatter", "account") or not asks_change(reading):
        return None
    if not reading.has("part") and (
        reading.has("app") or _may_be_new_work(reading) or _may_concern_the_whole(reading)
    ):
        return routes.UNSURE
    ours = reading.has("part", "script") or reading.situation.pending_plan or not reading.has("foreign")
    return routes.revision("change") if ours else None


def _may_be_new_work(reading: Reading) -> bool:
    """As in "now an ad for a different product" and 换个产品，写个脚本."""
    moves_on = any(
        token.is_a("product") and any_is(preceding(reading.tokens, index, 3), "other", "again", "classifier")
        for index, token in enumerate(reading.tokens)
    )
    # "Do my backpack instead", 改成视频
    its_content = any(
        token.is_a("target") and not token.is_a("product", "clothing") for token in reading.tokens
    )
    moves_on |= reading.has("instead") and reading.has("owner") and not its_content
    moves_on |= any(any_is(act.rest[:1], "video", "image") for act in reading.ordered("becoming_verb"))
    return moves_on or reading.names_new_output


def _may_concern_the_whole(reading: Reading) -> bool:
    """As in "bump it up to 1080p" and "delete the plan", which change no content."""
    if reading.has("script", "target", "soundtrack"):
        return False
    discards = reading.has("remove") and reading.only("cancelling_only", "remove", "coverb")
    adjusts = reading.has("wish", "unit", "format") or any_is(reading.tokens[-1:], "number")
    return discards or (
        reading.situation.pending_plan and adjusts and not any(map(approves, reading.clauses))
    )


def asks_change(reading: Reading) -> bool:
    if any(map(is_edit, reading.acts)):
        return True
    elsewhere = reading.ordered("errand") or reading.has("hearsay", "price", "outright")
    return (reading.has("part") or not elsewhere) and any(map(_finds_fault, reading.statements))


def is_edit(act: Act) -> bool:
    if act.makes == "video" and act.verb.is_a("convert"):
        return False
    if act.verb.is_a("edit"):
        if any_is(act.lead, "postponing"):
            return False
        likely = act.mood == "unclear" and not all_are(act.rest, "idle", "query")
        return (act.mood == "order" or likely) and not _edits_elsewhere(act)
    # "Make it funnier", "don't make the second shot so dark"
    remodels = act.verb.is_a("causing") and act.verb.latin and not act.thing.firm
    aimed = any_is(act.rest[:1], "pronoun", "definite", "pointer", "someone", "part")
    says_how = not all_are(act.rest, "proceeding_only", "nothing", "postponing")
    return act.mood in ("order", "negated") and remodels and aimed and says_how


def _edits_elsewhere(act: Act) -> bool:
    """As in "fix my resume". A joke that is to go is in the script, as is whatever goes into a part of it."""
    if any_is(act.clause, "part") and act.verb.is_a("add"):
        return False
    if any_is(act.tail[:1], "owner") and all_are(act.tail[1:], "unknown", "idle", "elsewhere"):
        return True
    return any_is(act.tail[:3], "foreign") and not (
        act.verb.is_a("remove") and any_is(act.tail[:1], "definite")
    )


def _finds_fault(clause: Tokens) -> bool:
    if any(_compares(clause, index) for index in range(len(clause))):
        return not any_is(clause, "praise", "greeting") and not _only_reports(clause)
    if any(_objects(clause, index) for index in range(len(clause))):
        return True
    if any_is(clause, "ought") and any_is(clause, "appearing") and any_is(clause, "definite", "pronoun"):
        # "The discount should say 25%"
        return True
    aimed = any_is(clause, "part", "target", "soundtrack") and not any_is(clause, "doing")
    if aimed and any_is(clause, "ought", "using", "becoming_verb", "other", "fault"):
        return True
    return numbers_a_shot(clause) and not any_is(clause, "praise", "assent") and not _only_reacts(clause)


def _only_reports(clause: Tokens) -> bool:
    """As in "that's better" and "we got more orders": it compares, and names nothing to change."""
    tells = any_is(clause, "copula", "past", "speaker", "postponing")
    judges = (clause[-1].is_a("improved") or any_is(clause, "results")) and not any_is(
        clause, "modal", "causing", "part", "target"
    )
    return judges or (
        tells and not any_is(clause, "part", "target", "soundtrack", "video", "pronoun", "ought")
    )


def _only_reacts(clause: Tokens) -> bool:
    """As in "I like the second shot"."""
    personal = any_is(clause, "speaker", "recipient")
    return personal and not any_is(clause, "want", "ought", "negator", "not", "fault")


def _compares(clause: Tokens, index: int) -> bool:
    """As in "more upbeat", but not "two more" or a bare "more"."""
    token = clause[index]
    if not token.is_a("again"):
        return token.is_a("comparative")
    counted = any_is(preceding(clause, index, 1), "number", "several", "indefinite", "no")
    return token.is_a("comparative") and not counted and not all_are(clause[index + 1 :], "idle", "alike")


def _objects(clause: Tokens, index: int) -> bool:
    """As in "too slow" and 不要字幕."""
    if clause[index].is_a("excess"):
        return at(clause, index + 1).is_a("fault")
    if at(clause, index + 1).is_a("replace"):
        return False
    unwanted = any_is(clause[index + 1 : index + 4], "target", "part", "soundtrack", "fault", "excess")
    return clause[index].is_a("negator", "not") and unwanted


def numbers_a_shot(tokens: Tokens) -> bool:
    """As in 第3镜, "shot 2" and "the last scene"."""
    for index in (index for index, token in enumerate(tokens) if token.is_a("part")):
        labelled = at(tokens, index + 1).is_a("number") and not at(tokens, index + 2).is_a(
            "classifier", "unit"
        )
        if labelled or any_is(preceding(tokens, index, 3), "rank", "ordinal", "earlier"):
            return True
    return False
