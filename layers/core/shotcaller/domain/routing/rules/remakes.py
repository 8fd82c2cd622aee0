"""What is to be done with a source video."""

from itertools import pairwise

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.surroundings import only_judges, takes_back
from shotcaller.domain.routing.decision import RemakeRoute, Route
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.orders import prompts_an_image
from shotcaller.domain.routing.rules.revisions import numbers_a_shot
from shotcaller.domain.routing.targets import read_changes
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, at, position, preceding

_NO_SOURCE = routes.clarify("execution_video", "no_source")


def with_source(reading: Reading) -> Route | None:
    if _reverses_image(reading):
        return routes.SCRIPT
    if not reading.situation.videos:
        return _NO_SOURCE if _studies_to_remake(reading) else None
    if _wants_its_script(reading):
        return routes.REMAKE_SCRIPT
    if _is_talk(reading) or _is_about_draft(reading):
        return None
    if any(act.makes in ("script", "image") for act in reading.orders):
        return routes.UNSURE if _may_mean_its_script(reading) else None
    if reading.ordered("analyse"):
        return routes.UNSURE if reading.orders else None
    if _counts_videos(reading) or _is_supposed(reading):
        return routes.UNSURE
    decided = _inspired(reading) or _changed(reading) or _bare_remake(reading)
    if decided is None:
        return routes.UNSURE if reading.orders and _may_follow_source(reading) else None
    taken_back = decided.allow_execution and any(
        takes_back(one) or only_judges(one) for one in reading.clauses
    )
    return routes.UNSURE if taken_back else decided


def _reverses_image(reading: Reading) -> bool:
    """As in 反推这张图的提示词, which needs no video and is about none."""
    of_image = reading.has("script") and reading.has("image") and not reading.has("video", "remake")
    return of_image and bool(reading.ordered("extract")) and not reading.ordered("make", "draw")


def _studies_to_remake(reading: Reading) -> bool:
    studies = reading.ordered("analyse", "extract") and reading.has("script", "structure")
    return bool(studies) and _remakes(reading) and not reading.has("image")


def _may_mean_its_script(reading: Reading) -> bool:
    """A script may be the source's own, or follow it. Not so a picture's prompt."""
    first = reading.orders[0]
    if first.makes != "script" or prompts_an_image(first):
        return reading.has("remake")
    follows = reading.has("remake", "inspired", "structure") or _points_at_source(reading)
    return follows or first.thing.definite or not reading.has_subject


def _may_follow_source(reading: Reading) -> bool:
    """A new video stands by itself only if it has its own subject and points at nothing."""
    related = reading.has("pointer", "pronoun", "alike", "source", "inspired", "remake", "edit", "keep")
    return not reading.has_draft and (related or not reading.has_subject or _points_at_source(reading))


def _points_at_source(reading: Reading) -> bool:
    tokens = reading.tokens
    return reading.has("possessive") or any(
        token.is_a("video") and any_is(preceding(tokens, index, 2), "pointer", "definite", "source")
        for index, token in enumerate(tokens)
    )


def _wants_its_script(reading: Reading) -> bool:
    of_source = reading.has("video", "remake", "extract")
    if (reading.has_draft and not of_source) or any(map(prompts_an_image, reading.orders)):
        return False
    if reading.ordered("transcribe"):
        return True
    if reading.ordered("analyse", "extract") and (reading.has("script", "structure") or _remakes(reading)):
        return True
    if reading.ordered("extract") and reading.has("subtitle", "part") and not reading.has("soundtrack"):
        return True
    return any(map(_fetches_script, reading.clauses))


def _fetches_script(clause: Tokens) -> bool:
    """As in "give me this video's script", "can you get the transcript?" and "turn it into a script"."""
    words = [token for token in clause if not token.is_a("filler", "query")]
    index = position(words, "script", "structure")
    if index is None or any_is(words, "negator", "not", "wh", "asking", "price", "hearsay"):
        return False
    lead, last = words[:index], index == len(words) - 1
    if any_is(lead, "convert"):
        return last and any_is(lead, "pointer", "pronoun") and all_are(lead, "formal")
    its_own = any_is(words, "video", "possessive") or (last and any_is(lead[-1:], "definite"))
    counted = any_is(lead, "indefinite", "classifier") and not any_is(lead, "pointer")
    new = counted or any_is(words, "edit", "make", "inspired", "alike")
    return its_own and any_is(words, "want", "fetch") and not new


def _is_talk(reading: Reading) -> bool:
    moods = {act.mood for act in reading.acts if act.verb.is_a("remake", "edit", "dress", "doing")}
    if "order" not in moods and (reading.questions or moods & {"told", "negated"}):
        return True
    if any(any_is(question, "price", "wh", "asking", "auxiliary") for question in reading.questions):
        return True
    errand = any(not act.verb.is_a("edit") for act in reading.ordered("errand"))
    return reading.has("programming") or (errand and not reading.orders and not _remakes(reading))


def _is_supposed(reading: Reading) -> bool:
    wanted = reading.has("remake", "edit", "dress", "doing", "inspired")
    return wanted and reading.has("condition", "postponing", "musing") and not reading.has("flexible")


def _is_about_draft(reading: Reading) -> bool:
    aimed = reading.situation.pending_plan or reading.has("script", "part") or numbers_a_shot(reading.tokens)
    return reading.has_draft and aimed and not _remakes(reading)


def _remakes(reading: Reading) -> bool:
    """Whether a remake is wanted. The word may be a noun: "a flexible remake", 做个同款."""
    unwanted = {act.verb.start for act in reading.acts if act.mood in ("negated", "asked", "told")}
    return any(
        token.is_a("remake") and token.start not in unwanted and not _is_denied(reading.tokens, index)
        for index, token in enumerate(reading.tokens)
    )


def _is_denied(tokens: Tokens, index: int) -> bool:
    for token in reversed(preceding(tokens, index, 4)):
        if token.is_a("negator", "not", "break", "only"):
            return token.is_a("negator", "not")
    return False


def _counts_videos(reading: Reading) -> bool:
    tokens = reading.tokens
    return reading.has("bulk") or any(
        token.is_many
        and any_is(tokens[index + 1 : index + 4], "version", "video_classifier", "times", "video", "remake")
        for index, token in enumerate(tokens)
    )


def _inspired(reading: Reading) -> Route | None:
    if not reading.has("inspired") or reading.ordered("replace", "remove") or _manner(reading) == "original":
        return None
    making = reading.ordered("make", "want")
    only_style = any(token.is_a("inspired") and not token.is_a("akin") for token in reading.tokens)
    if _remakes(reading) and not (only_style and making):
        return routes.UNSURE if only_style else None
    if any(act.makes == "other" or any_is(act.rest[:1], "nothing") for act in making) or not (
        making or only_style
    ):
        return None
    subject = reading.has("owner") or not reading.only("remaking_only")
    briefed = reading.has("only") or (reading.has("wish") and subject)
    clear = (only_style or subject) if making else briefed
    return routes.INSPIRED if clear else routes.UNSURE


def _changed(reading: Reading) -> Route | None:
    """The message names what to change, or how closely to follow the source."""
    changes, manner, remakes = read_changes(reading.statements), _manner(reading), _remakes(reading)
    by_manner = manner and (remakes or _only_names_manner(reading) or reading.ordered("make", "edit"))
    by_changes = changes.asked and (_orders_change(reading) or remakes or changes.outright)
    if not by_manner and not by_changes:
        return None
    may_mean_draft = reading.has_draft and not remakes and not reading.has("video")
    if not changes.clear or manner == "ask" or may_mean_draft:
        return routes.UNSURE
    by_skill: RemakeRoute = "flexible" if reading.situation.remake_route == "flexible" else "original"
    return routes.video_edit(manner or by_skill, changes.targets)


def _only_names_manner(reading: Reading) -> bool:
    """灵活复刻 needs no verb. A lone "exactly" only agrees, and 这是原版 only tells."""
    in_chinese = not all(token.latin for token in reading.tokens)
    bids = reading.has("route_name", "want", "polite", "basis", "only")
    wanted = bids if in_chinese else reading.has("want") and reading.has("of")
    return wanted and reading.only("remaking_only") and not reading.has("no", "copula")


def _orders_change(reading: Reading) -> bool:
    """Under a question mark it takes a clear order, about no video in general."""
    changing = (act for act in reading.acts if act.verb.is_a("edit", "dress", "causing"))
    moods = {act.mood for act in changing if act.mood == "order" or not any_is(act.lead, "not", "negator")}
    if not reading.has("query"):
        return bool(moods & {"order", "unclear"})
    any_video = any(one.is_a("indefinite") and two.is_a("video") for one, two in pairwise(reading.tokens))
    return "order" in moods and not any_video


def _bare_remake(reading: Reading) -> Route | None:
    """A chosen skill says which way; without one, the user is asked."""
    situation, bare = reading.situation, reading.only("remaking_only")
    skilled = situation.remake_route or situation.workflow == "reference_video_remake"
    if not _remakes(reading) and not (skilled and bare and _says_go(reading)):
        return None
    if not bare and (situation.remake_route or not _only_admires(reading)):
        return routes.UNSURE
    if situation.remake_route in ("original", "flexible"):
        return routes.video_edit(situation.remake_route)
    return {"script": routes.REMAKE_SCRIPT, "generate": routes.INSPIRED}.get(
        situation.remake_route or "", routes.REMAKE_ASK
    )


def _says_go(reading: Reading) -> bool:
    """Not "don't go", nor 我走了."""
    denied = reading.has("no") or (reading.has("past") and not reading.has("modal"))
    return not denied and (reading.has("go") or bool(reading.ordered("make")))


def _only_admires(reading: Reading) -> bool:
    """Whether what is said beside the remake asks for nothing: 这条太火了，帮我复刻一下."""
    if reading.ordered("edit") or reading.has("owner", "target"):
        return False
    last = reading.clauses[-1]
    return not reading.has("unknown") or (all_are(last, "remaking_only") and any_is(last, "remake"))


def _manner(reading: Reading) -> RemakeRoute | None:
    """The route that the message names; `ask` where it names both. "Not exactly" is flexible."""
    tokens, said = reading.tokens, set[RemakeRoute]()
    for index, token in enumerate(tokens):
        # "Exactly 15 seconds", and "leave the logo as is" beside "adapt the rest"
        other = at(tokens, index + 1).is_a("wish", "number", "wh") or (
            token.is_a("keep") and reading.has("flexible")
        )
        if token.is_a("exact", "flexible") and not other:
            said.add("flexible" if token.is_a("flexible") != _is_denied(tokens, index) else "original")
    return "ask" if len(said) > 1 else next(iter(said), None)


def without_source(reading: Reading) -> Route | None:
    """A remake or an edit of a video that is not there."""
    if reading.situation.videos or reading.questions or reading.has("programming", "foreign"):
        return None
    if _orders_remake(reading):
        bare = reading.only("remaking_only")
        of_video = reading.has("video") or (not reading.situation.images and (bare or reading.has("target")))
        alone = not reading.has_work and (bare or not reading.orders)
        return _NO_SOURCE if of_video and alone else routes.UNSURE
    edits = reading.ordered("edit") and not reading.orders and _names_a_video(reading.tokens)
    return _NO_SOURCE if edits and (not reading.has_work or reading.has("source")) else None


def _orders_remake(reading: Reading) -> bool:
    for act in reading.ordered("remake"):
        if act.thing.product == "video" or (act.thing.product is None and not act.verb.is_a("copying")):
            return True
    return reading.has("remake") and reading.only("remaking_only") and bool(reading.ordered("make", "want"))


def _names_a_video(tokens: Tokens) -> bool:
    for index in (index for index, token in enumerate(tokens) if token.is_a("video")):
        following = at(tokens, index + 1)
        particular = any_is(preceding(tokens, index, 3), "definite", "pointer", "owner", "coverb", "edit")
        if (particular or following.is_a("inside", "de")) and not following.is_a("elsewhere", "output"):
            return True
    return False
