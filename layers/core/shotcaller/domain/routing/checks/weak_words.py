"""Whether an order's object is surely ours. A clip may be for hair, and a photo that is needed may exist."""

from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.tokens import Token, any_is


def is_commission(reading: Reading, act: Act) -> bool:
    """A plain verb with a plain noun is enough. A weak one of either needs a second sign."""
    head = act.thing.words[-1] if act.thing.words else act.verb
    if any_is(act.tail[:4], "programming") and not _is_specified(reading, act):
        return False
    if act.verb.is_a("animate") and any_is(act.rest[:1], "definite") and not reading.has_in_hand:
        return False
    if _names_no_picture(act):
        return _is_specified(reading, act)
    if not _is_weak(act.verb) and not head.is_a("homonym"):
        return True
    if _is_specified(reading, act) or _is_described(act, head):
        return True
    return not head.is_a("homonym", "snapshot") and _is_for_something(act)


def _names_no_picture(act: Act) -> bool:
    """As in "paint a fence" and 来张自拍."""
    return act.makes == "image" and act.verb.is_a("want", "by_hand") and not any_is(act.clause, "image")


def _is_weak(verb: Token) -> bool:
    return verb.is_a("want", "by_hand") and not verb.is_a("generate", "animate", "ordering")


def _is_specified(reading: Reading, act: Act) -> bool:
    """The message speaks as one does to a studio."""
    told_to_generate = act.verb.is_a("generate", "convert", "animate")
    return told_to_generate or bool(reading.situation.images) or reading.has("studio_talk")


def _is_described(act: Act, head: Token) -> bool:
    """As in "a promo clip", or "a clip of a fox", which is no fox in particular."""
    advertises = head.is_a("commission", "advert") or any_is(act.thing.words[:-1], "output")
    imagined = any_is(act.tail[:1], "topic") and any_is(act.tail[1:2], "indefinite") and not _is_for(act)
    shows = act.verb.latin and any_is(act.tail[:1], "showing")
    return advertises or imagined or shows


def _is_for(act: Act) -> bool:
    return any_is(act.tail[:1], "becoming")


def _is_for_something(act: Act) -> bool:
    """As in "a video for my bakery" and 给奶茶店来个视频."""
    if act.verb.is_a("shoot") and any_is(act.lead, "speaker", "intending"):
        return False
    if act.verb.latin:
        return any_is(act.tail[:1], "topic") and any_is(act.tail[1:3], "owner", "pointer")
    return any_is(act.lead, "coverb", "polite") or any_is((*act.lead[-4:], *act.thing.words), "de", "unknown")
