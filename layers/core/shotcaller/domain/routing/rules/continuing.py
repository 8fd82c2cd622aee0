"""Going on with the work in hand: make its script, or make more of the same."""

from itertools import pairwise

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.amounts import counts_several
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, position, preceding


def more_of_the_same(reading: Reading) -> Route | None:
    """As in "two more" and 按刚才那个提示词再来4张."""
    by_prompt = reading.has("script") and reading.has("earlier", "pointer", "definite")
    again = by_prompt or (reading.has("again") and not reading.has("script"))
    if not again or not reading.only("repeating_only") or not _is_plain_order(reading):
        return None
    if reading.has("image", "image_classifier", "draw") and not reading.has("video", "animate"):
        return _more_images(reading, by_prompt=by_prompt)
    if by_prompt and reading.has("again") and reading.situation.last_task == "execution_image":
        return (
            None if reading.has("video", "video_classifier", "animate") else routes.again("execution_image")
        )
    counted = reading.has("doing", "number", "indefinite", "several", "version", "retry")
    if not counted or reading.has("image") or reading.situation.pending_plan:
        return None
    last = reading.situation.last_task
    if last == "execution_image" and not reading.has("video", "video_classifier", "animate"):
        return routes.again(last)
    if last == "execution_video" and reading.has("again"):
        return routes.batch("continue") if counts_several(reading.tokens) else routes.again(last)
    return None


def _is_plain_order(reading: Reading) -> bool:
    doubts = (
        reading.questions
        or reading.has("no", "copula")
        or any(token.is_a("plan") and not token.is_a("alike") for token in reading.tokens)
    )
    # 多了两张
    if any(one.is_a("again") and two.is_a("past") for one, two in pairwise(reading.tokens)):
        return False
    ordered = all(act.mood == "order" for act in reading.acts if not act.verb.is_a("past"))
    return ordered and not doubts and not any(act.makes == "script" for act in reading.orders)


def _more_images(reading: Reading, *, by_prompt: bool) -> Route | None:
    wanted = bool(reading.orders) or reading.has("again", "number")
    known = by_prompt and (reading.has_work or reading.has("earlier"))
    follows = known or reading.situation.last_task == "execution_image"
    return routes.again("execution_image") if wanted and follows else None


def from_script(reading: Reading) -> Route | None:
    making = [act for act in reading.ordered("make", "convert", "animate", "want") if _makes_it(act)]
    in_hand = reading.has_draft or reading.situation.last_task == "prompt_only"
    if not making or not in_hand or reading.questions:
        return None
    if _rewrites_first(reading, making[0]):
        return routes.FROM_SCRIPT
    bare = reading.only("proceeding_only", "several")
    if not bare and (not _cites_script(reading) or reading.ordered("edit", "write", "errand", "analyse")):
        return None
    named = any(act.makes == "video" for act in making)
    if counts_several(making[0].clause if bare else making[0].thing.words):
        return routes.batch("continue") if named or reading.has("video_classifier") else routes.UNSURE
    if reading.situation.pending_plan:
        return routes.CONFIRM if bare and not _wants_another(reading, making) else routes.UNSURE
    # After images, the script in hand is a picture's prompt.
    return routes.FROM_SCRIPT if named or reading.situation.last_task != "execution_image" else routes.UNSURE


def _rewrites_first(reading: Reading, making: Act) -> bool:
    """As in "translate this script and make a video". Beside a plan, that is a change to the plan."""
    rewrites = any(
        any_is(act.rest[:3], "script") and act.verb.start < making.verb.start
        for act in reading.ordered("edit")
    )
    follows = making.makes == "video" and any_is(making.lead[-2:], "and", "sequel")
    plain = all_are(making.rest, "proceeding_only") and not counts_several(making.rest)
    return rewrites and follows and plain and not reading.situation.pending_plan


def _makes_it(act: Act) -> bool:
    """As in "make the video", "make it" and 生成吧, but not "make it funny", 做了 or 我想照着拍."""
    own_filming = act.verb.is_a("shoot") and any_is(act.lead, "intending")
    if own_filming or (
        any_is(act.rest[:1], "past") and not any_is(act.lead, "modal", "polite", "coverb", "approval")
    ):
        return False
    if act.makes is not None:
        return act.makes == "video"
    alone = act.verb.is_a("make") and all_are(act.rest, "proceeding_only")
    # "Make it up", 做不了
    alone &= not any_is(act.rest[:1], "no") and not any_is(act.rest[-1:], "particle")
    return alone and (act.verb.is_a("generate") or not any_is(act.rest, "format"))


def _wants_another(reading: Reading, making: list[Act]) -> bool:
    indefinite = any(any_is(act.thing.words, "indefinite", "classifier") for act in making)
    differs = reading.has("again", "wish", "format", "no", "contrast", "start_over")
    return differs or (indefinite and not _cites_script(reading))


def _cites_script(reading: Reading) -> bool:
    tokens = reading.tokens
    return any(_cites(preceding(tokens, index, 5)) for index, one in enumerate(tokens) if one.is_a("script"))


def _cites(lead: Tokens) -> bool:
    """As in "from the second", before "script"."""
    basis = position(lead, "basis", "convert")
    return basis is not None and not any_is(lead[basis:], "indefinite") and not any_is(lead, "negator")
