"""Orders with no verb to go by: "15s ad for my flask", or a scene with a length and a shape."""

from dataclasses import replace

from shotcaller.domain.routing import routes
from shotcaller.domain.routing.checks.subjects import shows_subject
from shotcaller.domain.routing.checks.surroundings import stands_alone
from shotcaller.domain.routing.decision import Route
from shotcaller.domain.routing.grammar.acts import Act
from shotcaller.domain.routing.grammar.objects import Thing, read_thing
from shotcaller.domain.routing.grammar.reading import Reading
from shotcaller.domain.routing.rules.orders import new_work
from shotcaller.domain.routing.tokens import Tokens, all_are, any_is, at

# A brief names what it wants within this many clauses.
_OPENING = 4


def brief(reading: Reading) -> Route | None:
    if not reading.clauses or any(act.makes and act.mood != "order" for act in reading.acts[:1]):
        return None
    if reading.has_draft and not reading.has("video", "image"):
        return None
    found = _named(reading) or _described(reading) or _wants_anything(reading)
    return replace(found, confidence=routes.PLAUSIBLE) if found and found.action else None


def _named(reading: Reading) -> Route | None:
    if reading.has("programming") or reading.questions:
        return None
    if reading.wants_only_script and not reading.ordered("errand", "analyse"):
        return routes.SCRIPT
    for clause in reading.clauses[:_OPENING]:
        thing = read_thing(clause, 0)
        if any_is(thing.words or clause, "remarking") and not all_are(clause, "opener"):
            return None
        if thing.product == "other":
            return None
        named = thing.firm and _is_bare_noun(thing, clause)
        if thing.product and named and _is_wanted(reading, thing, clause):
            return new_work(reading, thing.product, thing, clause)
    return None


def _is_bare_noun(thing: Thing, clause: Tokens) -> bool:
    """Not one that exists already, nor one that a remark is made about."""
    known = any_is(thing.words, "definite", "pointer", "earlier", "past", "speaker", "hearer")
    if (known and not thing.words[0].is_a("coverb")) or thing.words[0].is_a("owner"):
        return False
    return not any_is(clause[thing.end : thing.end + 8], "copula", "verdict", "query", "past", "speaker")


def _is_wanted(reading: Reading, thing: Thing, clause: Tokens) -> bool:
    head, tail = thing.words[-1], clause[thing.end : thing.end + 2]
    if any(token.is_a("wish") and not token.is_a("platform") for token in reading.tokens):
        return reading.has_subject or bool(reading.situation.images)
    has_topic = len(tail) > 1 and tail[0].is_a("topic")
    commissioned = not head.latin and (head.is_a("commission") or any_is(thing.words[-2:-1], "manner"))
    labelled = len(reading.clauses) > 1 and at(reading.tokens, 1).text == ":"
    return reading.has_subject and not head.is_a("loose_video") and (has_topic or commissioned or labelled)


def _described(reading: Reading) -> Route | None:
    """A scene with a length, and a second sign that it is to be filmed."""
    told_to = bool(reading.ordered("generate", "shoot"))
    filmed = reading.has("seconds") and (told_to or reading.has("ratio", "resolution", "camera_work"))
    if not filmed or not reading.has_subject or reading.has("script", "programming"):
        return None
    opening = reading.clauses[0]
    talk = any_is(opening, "wh", "asking", "query", "speaker", "hearer", "price", "elsewhere", "output")
    if (talk and not told_to) or any(_is_other_work(act, opening) for act in reading.acts):
        return None
    scene = Thing("video", reading.tokens, 0)
    sure = stands_alone(reading, scene, opening) and (
        reading.has_material or shows_subject(reading, scene, opening)
    )
    return routes.VIDEO if sure else None


def _is_other_work(act: Act, opening: Tokens) -> bool:
    leads = act.clause is opening and act.index < 3 and act.mood == "order"
    return act.makes == "other" or (leads and act.verb.is_a("errand", "analyse", "write"))


def _wants_anything(reading: Reading) -> Route | None:
    """As in "make me something" and 帮我生成一个."""
    making = [act for act in reading.ordered("make", "draw") if act.makes != "other"]
    grounded = reading.has_subject or reading.has_material or reading.has_work
    if not making or grounded or reading.questions or reading.has("script"):
        return None
    return routes.clarify(
        "execution_image" if making[0].verb.is_a("draw") else "execution_video", "no_subject"
    )
