"""Errands that are not ours, and remarks that ask for nothing."""

from itertools import pairwise

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.questions import CONVERSATIONAL
from shotcaller.domain.routing.tokens import all_are, any_is


def small_talk(reading: Reading) -> Route | None:
    if _only_muses(reading):
        return routes.chat("remark")
    first = _leading_act(reading)
    if first and _writes_something_else(reading, first):
        return routes.chat("errand")
    if _may_be_ours(reading, first) or _may_edit(reading, first):
        return None
    if (first and _is_errand(reading, first)) or _is_other_business(reading, first):
        return routes.chat("errand")
    brief = reading.has("camera_work", "wish") or len(reading.clauses) >= CONVERSATIONAL
    if brief or reading.ordered("make", "edit", "write"):
        return None
    chatters = (
        reading.has("chatter") and not reading.has("edit", "comparative") and not reading.names_new_output
    )
    return routes.chat("remark") if chatters or _tells_story(reading) or _reminisces(reading) else None


def _leading_act(reading: Reading) -> Act | None:
    """News may come before the request: 会议改到八点，帮我写个通知."""
    entreated = (act for act in reading.ordered("doing", "errand") if any_is(act.lead[-2:], "polite"))
    plain = not reading.has_in_hand and not any(
        act.makes or act.verb.is_a("make") for act in reading.acts[:1]
    )
    return (next(entreated, None) if plain else None) or next(iter(reading.acts), None)


def _tells_story(reading: Reading) -> bool:
    told = any(
        act.mood == "told" and (act.makes or act.verb.is_a("remake", "errand")) for act in reading.acts
    )
    told &= not _names_new_work(reading)
    told &= not any(act.is_ours and act.verb.is_a("want") and act.verb.latin for act in reading.acts)
    return told and reading.has("output") and reading.has("speaker", "hearsay", "verdict", "copula")


def _reminisces(reading: Reading) -> bool:
    """It tells of another day or of other people's words, and asks for nothing."""
    if (
        reading.has_draft
        or any_is(reading.tokens[:1], "indefinite", "number")
        or reading.has("asks_something", "comparative", "ought")
    ):
        return False
    if any(act.mood == "order" and act.verb.is_a("doing", "edit") for act in reading.acts):
        return False
    # "We launched a flask last week" may be the start of a brief.
    presents = reading.has("trade", "commerce", "product", "praise") and not reading.has("output")
    return reading.has("anecdote") and not presents and not _names_new_work(reading)


def _is_other_business(reading: Reading, first: Act | None) -> bool:
    """A request with no word of our work, and one of some other."""
    if reading.has("ours") or reading.situation.workflow:
        return False
    if reading.has_in_hand and (reading.ordered("edit") or reading.has("reference", "target")):
        return False
    if first and first.mood == "order" and first.verb.is_a("doing") and first.makes != "other":
        # "Generate a tyre" is a picture's subject.
        studio = first.verb.is_a("generate", "shoot") or reading.has("owner")
        return _cooks(reading, first) or (reading.has("everyday") and not studio and not _is_staged(first))
    return _opens_with_request(reading, first) and reading.has("everyday", "foreign", "programming")


def _opens_with_request(reading: Reading, first: Act | None) -> bool:
    if any_is(reading.tokens[:1], "polite"):
        return not any_is(reading.tokens[1:2], "mark")
    return (
        first is not None
        and first.mood == "order"
        and first.clause is reading.clauses[0]
        and all_are(first.lead, "opener")
    )


def _cooks(reading: Reading, first: Act) -> bool:
    return (
        first.verb.is_a("cooking")
        and any_is(first.rest, "dish")
        and not reading.has("owner")
        and not _is_staged(first)
    )


def _is_staged(act: Act) -> bool:
    """As in "make a pizza flying through space"."""
    moving = any(one.is_a("dish", "everyday") and two.is_a("gerund") for one, two in pairwise(act.rest))
    return moving or any_is(act.rest, "background", "atmosphere", "action", "motion", "character", "showing")


def _writes_something_else(reading: Reading, first: Act) -> bool:
    """As in 写封邮件催客户结视频的尾款: what follows the letter is what it says."""
    noun = next((token for token in first.rest[:4] if token.is_a("output", "elsewhere")), None)
    if noun is None or not noun.is_a("foreign") or first.mood != "order" or not first.verb.is_a("write"):
        return False
    filmed = reading.has("script", "wish", "part") or any_is(first.clause[-1:], "output")
    return not filmed and not reading.has_draft and len(reading.ordered("doing")) == 1


def _names_new_work(reading: Reading) -> bool:
    """A clause with one of our nouns and no verb may be a wish: 我做了款蛋糕，视频就交给你了."""
    with_verb = {id(act.clause) for act in reading.acts}
    return any(any_is(one, "output") and id(one) not in with_verb for one in reading.clauses[1:])


def _only_muses(reading: Reading) -> bool:
    """It speaks of films on another day or in another's words, and has no word that asks for anything."""
    if reading.has_draft or reading.situation.videos or not reading.has("output", "make"):
        return False
    bids = any(act.mood == "order" or (act.mood == "unclear" and not act.lead) for act in reading.acts)
    if bids or reading.has("asks_something") or _opens_as_brief(reading):
        return False
    return reading.has("elsewhen") or (reading.has("quoting", "past") and reading.has("quoted"))


def _opens_as_brief(reading: Reading) -> bool:
    """As in "a video of a man who said no"."""
    return any_is(reading.tokens[:1], "indefinite", "number") and any_is(reading.tokens[:4], "output")


def _may_be_ours(reading: Reading, first: Act | None) -> bool:
    if reading.ordered("remake", "extract", "animate") or (reading.has("seconds") and reading.has("ratio")):
        return True
    ordered = any(act.is_ours and act.mood in ("order", "unclear") for act in reading.acts)
    # 找个模特给裙子拍个视频
    ordered |= not reading.has("past", "hearsay") and any(
        act.is_ours and any_is(act.lead, "errand") and any_is(act.lead, "coverb") for act in reading.acts
    )
    if ordered or reading.has("account") or _is_for_their_trade(reading):
        return True
    return any(
        any_is(clause, "output")
        and any_is(clause, "polite", "want", "make", "write")
        and not any_is(clause, "elsewhere", "hearsay", "past")
        for clause in reading.clauses
        if first is None or clause is not first.clause
    )


def _is_for_their_trade(reading: Reading) -> bool:
    """As in "show me a video of my lamp" and "suggest hooks for my soap"."""
    wanted = reading.names_new_output or reading.has("part", "depicting")
    return wanted and reading.has("owner", "trade") and not reading.has("past", "hearsay")


def _may_edit(reading: Reading, first: Act | None) -> bool:
    """Beside a script or a video, "cut the joke" and "put the code at the end" are no errands."""
    if reading.has_draft and reading.has("excess"):
        return True
    if first is None or first.mood != "order" or not (reading.has_draft or reading.situation.videos):
        return False
    if reading.has_draft and not reading.has("everyday", "foreign", "programming", "dish"):
        return True
    edits = any(not act.verb.is_a("errand") for act in reading.ordered("edit"))
    return edits or reading.has("part", "subtitle", "soundtrack", "pronoun")


def _is_private(reading: Reading) -> bool:
    """As in "a prompt reply to my landlord"."""
    return reading.has("everyday") and not reading.has("video", "image", "commerce")


def _is_errand(reading: Reading, first: Act) -> bool:
    program = first.verb.is_a("write") and reading.has("programming") and not reading.has("video")
    firm = first.thing.firm or program
    if first.makes == "other" and firm and first.mood != "negated":
        about_script = (
            any_is(first.thing.words, "script")
            and not reading.has("programming")
            and not _is_private(reading)
        )
        return not about_script and not (reading.has_draft and first.thing.words[-1].is_a("part", "target"))
    opening = next((clause for clause in reading.clauses if not all_are(clause, "opener")), None)
    # 小猫在找妈妈 describes a scene.
    bare = all_are(first.lead, "opener", "basis", "reference", "output")
    imperative = first.clause is opening and (bare or any_is(first.lead[-1:], "polite"))
    specified = any(token.is_a("wish") and not token.is_a("platform") for token in reading.tokens)
    ours = (
        reading.has("script") or specified or (reading.has_work and reading.has("part", "pronoun", "target"))
    )
    # "Book launch teaser", "phone case ad"
    ours |= (
        first.verb.latin and any_is(first.rest[:1], "unknown", "advert") and any_is(first.rest[:3], "output")
    )
    return first.mood == "order" and first.verb.is_a("errand") and imperative and not ours
