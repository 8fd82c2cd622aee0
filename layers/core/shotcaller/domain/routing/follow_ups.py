"""What the words of a follow-up say beyond its route."""

from shotcaller.domain.routing.grammar.reading import read


def is_outright(message: str) -> bool:
    """Whether a yes or a no names what it does: "confirm" and "cancel" cannot be answers to a question."""
    return read(message).has("outright")


def adds_direction(request: str) -> bool:
    """Whether a request to make a script says more than that, and its length or shape."""
    return not read(request).only("proceeding_only", "determiner", "ordinal", "rank", "from_end", "version")


def asks_rewrite(request: str) -> bool:
    edits = (act for act in read(request).acts if act.verb.is_a("edit") and act.mood != "negated")
    # "Turn it into a video" rewrites nothing.
    return any(act.makes != "video" for act in edits)


def asks_image_prompt(request: str) -> bool:
    """Whether the prompt that is asked for is a picture's, and no video's."""
    reading = read(request)
    return reading.has("image") and not reading.has("video", "animate")
