"""Orders for new work: a script, images, a video or several."""

from itertools import pairwise, takewhile

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.amounts import amount_ordered
from shotcaller.domain.routing.checks.subjects import may_have_subject, shows_subject
from shotcaller.domain.routing.checks.surroundings import is_only_order, stands_alone
from shotcaller.domain.routing.checks.weak_words import is_commission
from shotcaller.domain.routing.decision import Route, TaskType
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.objects import Product, Thing
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.revisions import numbers_a_shot
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is


def ordered(reading: Reading) -> Route | None:
    if not reading.orders:
        return None
    first = reading.orders[0]
    before = [token for token in reading.tokens if token.start < first.verb.start]
    if reading.has_draft and _revises(reading, first, before):
        return None
    product, leading = _product(reading, first)
    if product is None or _in_doubt(reading, first, before):
        return routes.UNSURE
    decided = new_work(reading, product, leading.thing, leading.clause)
    sure = is_commission(reading, leading) and is_only_order(leading)
    return decided if sure or not decided.allow_execution else routes.UNSURE


def new_work(reading: Reading, product: Product, thing: Thing, clause: Tokens) -> Route:
    if product == "script":
        return routes.SCRIPT
    task: TaskType = "execution_image" if product == "image" else "execution_video"
    amount = "one" if product == "image" else amount_ordered(reading.statements, thing, clause)
    if not reading.has_material and not may_have_subject(reading):
        # "Can you make a two-minute video?" may only ask whether we can.
        plain = (
            amount == "one" and not reading.has_work and not (reading.has("wish") and reading.has("modal"))
        )
        return routes.clarify(task, "no_subject") if plain else routes.UNSURE
    if not reading.has_material and not shows_subject(reading, thing, clause):
        return routes.UNSURE
    if not stands_alone(reading, thing, clause) or _may_go_on(reading, product, clause):
        return routes.UNSURE
    if product == "image":
        return routes.IMAGE
    return {"one": routes.VIDEO, "many": routes.batch("new"), "unclear": routes.UNSURE}[amount]


def _may_go_on(reading: Reading, product: Product, clause: Tokens) -> bool:
    """Beside earlier work, an order with no subject in its own clause may point back: 就照它出片."""
    if reading.has_work and any_is(clause, "again"):
        # 再来一张就要加钱了吧 only grumbles.
        return all_are(clause, "formal") or any_is(clause, "predicate", "price")
    storyboard = reading.has_draft and reading.situation.last_task != "execution_image"
    converts = any(any_is(act.rest[:1], "pointer", "pronoun") for act in reading.ordered("convert"))
    points_back = all_are(clause, "formal") or (converts and not reading.situation.images)
    return product == "video" and storyboard and points_back


def _revises(reading: Reading, first: Act, before: Tokens) -> bool:
    edits_first = any(act.verb.start < first.verb.start for act in reading.ordered("edit"))
    rewrites = first.makes == "script" and any_is(first.thing.words, "comparative")
    in_hand = first.thing.definite and not prompts_an_image(first)
    return edits_first or rewrites or in_hand or numbers_a_shot(before)


def prompts_an_image(act: Act) -> bool:
    """As in 写这张图的提示词: the words are about a picture, whatever else is in hand."""
    return act.makes == "script" and any_is(act.clause, "image") and not any_is(act.clause, "video")


def _in_doubt(reading: Reading, first: Act, before: Tokens) -> bool:
    """Whether the order may be part of something else: a condition, an errand, or a question about it."""
    earlier = (act for act in reading.ordered("errand", "doing") if act.verb.start < first.verb.start)
    if any(act.makes == "other" or act.verb.is_a("errand") for act in earlier):
        return True
    if first.makes == "script":
        # "A script that sorts my files"
        filmed = reading.has("video", "image", "wish", "part", "showing", "manner", "platform")
        program = reading.has("programming") or (any_is(first.tail[:1], "relative") and not filmed)
        return program or (reading.has_draft and reading.has("again") and not reading.has_subject)
    about_us = any(any_is(clause, "our_work", "contrast", "asking") for clause in reading.questions)
    cited = any(len(clause) < 4 and any_is(clause[-1:], "quoting") for clause in reading.clauses[:3])
    waits = any(token.is_a("postponing") and not token.is_a("date") for token in before)
    waits |= any_is(first.lead[-2:], "myself") or first.clause[0].text.startswith("等")
    framed = any_is(before, "condition", "programming", "quoting")
    tied = _is_second_step(first, before) or _asks_a_privilege(reading, before)
    return about_us or cited or waits or framed or tied or _is_labelled(before) or _is_hedged(reading)


def _is_labelled(before: Tokens) -> bool:
    """As in "note to self:" and 老板：. The name of a product may stand there too."""
    if not before or before[-1].text != ":":
        return False
    label = list(takewhile(lambda token: not token.is_a("break"), reversed(before[:-1])))
    return (any_is(label, "to", "owner") or not all_are(label, "formal", "heading")) and not any_is(
        label, "product", "commerce", "goods"
    )


def _asks_a_privilege(reading: Reading, before: Tokens) -> bool:
    added = (two for one, two in pairwise(reading.tokens) if one.is_a("and", "sequel", "polite"))
    return any_is(before, "privilege") or any_is(added, "privilege")


def _is_second_step(first: Act, before: Tokens) -> bool:
    """As in "unlock premium, then make an ad": the first step is none that we know."""
    said = [token for token in before if not token.is_a("opener")]
    follows = any_is(first.lead, "sequel", "then") or any_is(first.lead[-2:], "and")
    bids = any_is(said[:1], "unknown") and (said[0].latin or any_is(before[:2], "polite", "first"))
    return follows and bids and not first.verb.is_a("want")


def _is_hedged(reading: Reading) -> bool:
    """A "don't" that stands by itself, or a "but" that puts the order off."""
    return any(
        all_are(clause, "negator", "not")
        or (clause[0].is_a("contrast") and any_is(clause, "hold", "postponing", "condition"))
        for clause in reading.clauses
    )


def _product(reading: Reading, first: Act) -> tuple[Product | None, Act]:
    """The first order decides, unless a script is the first step to a video, or the only one for now."""
    later = [
        act for act in reading.ordered("doing") if act is not first and act.verb.start >= first.verb.start
    ]
    if first.makes == "script":
        return _after_script(reading, first, next(filter(_films, later), None))
    if reading.wants_only_script:
        return "script", first
    if _leaves_us_the_script(reading, first):
        own_plan = any_is(first.lead, "intending") or any_is(first.lead[-1:], "ought")
        return ("script" if own_plan else None), first
    others = {act.makes for act in later if act.is_ours and act.thing.firm and _is_addressed(act)}
    return (first.makes if others <= {first.makes} else None), first


def _leaves_us_the_script(reading: Reading, first: Act) -> bool:
    """As in 我想拍个视频，脚本你来写."""
    return any(
        any_is(clause, "script")
        and any_is(clause, "write", "hearer", "polite")
        and not any_is(clause, "basis")
        for clause in reading.clauses
        if clause is not first.clause
    )


def _after_script(reading: Reading, first: Act, follows: Act | None) -> tuple[Product | None, Act]:
    if follows is None:
        return "script", first
    joined = any_is(follows.lead[-3:], "and", "sequel", "then")
    plain = joined and not reading.has("postponing", "condition", "approval", "image")
    return ("video" if plain else None), follows


def _films(act: Act) -> bool:
    if any_is(act.lead, "myself", "modal"):
        return False
    if act.makes:
        return act.makes in ("video", "image")
    return act.verb.is_a("make") and all_are(act.rest, "idle", "reference", "result", "wish")


def _is_addressed(act: Act) -> bool:
    """Said to us, and not of someone in the scene: 女孩在拍照片."""
    return all_are(act.lead[-2:], "opener", "output", "reference", "number")
