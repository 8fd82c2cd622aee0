"""Changes to an uploaded picture."""

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.surroundings import takes_back
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.revisions import is_edit
from shotcaller.domain.routing.tokens import all_are, any_is


def image_edit(reading: Reading) -> Route | None:
    """After other work, the words do not say which is meant."""
    situation = reading.situation
    if not situation.images or situation.videos or reading.questions or not _retouches(reading):
        return None
    if reading.has("video", "script", "seconds", "elsewhere", "part", "action", "motion", "errand"):
        return None
    if reading.has_draft and not reading.has("image"):
        return None
    may_undress = reading.has("remove") and reading.has("clothing")
    return routes.UNSURE if reading.has_work or may_undress else routes.IMAGE


def _swaps_the_file(act: Act) -> bool:
    """As in 换一张图."""
    return act.verb.is_a("replace") and any_is(act.rest[:2], "image_classifier")


def _retouches(reading: Reading) -> bool:
    """Deleting the picture itself, or adding it to a cart, changes nothing in it."""
    edits = reading.ordered("edit", "dress") or [act for act in reading.ordered("causing") if is_edit(act)]
    if not edits or _swaps_the_file(edits[0]) or any(map(takes_back, reading.clauses)):
        return False
    if reading.has("retouch", "target", "attribute", "comparative", "becoming_verb"):
        return True
    if edits[0].verb.is_a("placing") and not any_is(edits[0].rest, "locating"):
        # "Put it aside"
        return False
    inner = not all_are(edits[0].rest[:2], "reference", "image", "preposition", "idle") or reading.has(
        "inside", "de"
    )
    return (
        reading.has_subject
        and not reading.has("owner")
        and (inner or edits[0].verb.is_a("causing", "convert"))
    )
