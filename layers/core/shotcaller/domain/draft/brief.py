"""What a request says about the film that it wants."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from shotcaller.domain.draft.asks import find_asks
from shotcaller.domain.draft.clauses import Sorted, sort_clauses
from shotcaller.domain.draft.passage import Passage
from shotcaller.domain.draft.request import without_format
from shotcaller.domain.draft.subject import is_name, kind_of, subjects
from shotcaller.domain.draft.talk import is_blank, is_talk, says_something
from shotcaller.domain.params import ProductContext
from shotcaller.domain.routing.lexicon import fold, has, is_only, tidy, unquoted
from shotcaller.domain.routing.wishes import Wish, find_wishes, mark_wishes

# A phrase is repeated in many shots. What is over this length is still in `request`.
_LONGEST_PHRASE = 160
_STORY = 4
_FORMAT = ("seconds", "ratio", "resolution")


@dataclass(frozen=True, slots=True)
class Brief:
    """Every text is the user's own, on one line. `points` are an ad's selling points or a scene's moments."""

    request: str
    subject: str
    is_ad: bool
    kind: str
    points: tuple[str, ...]
    setting: str
    audience: str
    tone: str
    slogan: str
    spoken: bool
    # Its setting was chosen for it, so the light of the product's usual one would be wrong.
    moved: bool = False


def read_brief(message: str, product: ProductContext, *, selling: bool = False) -> Brief:
    """`selling` takes any subject for a product, unless the message tells of something happening."""
    text = tidy(message)
    folded = unquoted(fold(text))
    wishes = find_wishes(folded)
    settings = [wish for wish in wishes if not _is_wording(wish, folded)]
    asks = find_asks(message)
    roles = sort_clauses(Passage(mark_wishes(text, settings), mark_wishes(folded, settings)), asks)
    formats = [wish for wish in settings if wish.param in _FORMAT]
    named = next(iter(subjects(roles, asks)), Passage("", ""))

    remarks = _remarks(roles, named)
    sells = _is_ad(folded, named, roles, product) or (selling and not has("happening", folded))
    name, claims, places = _advertised(named)
    is_ad = sells and (bool(product.product_name) or not _is_story(named, name))
    if is_ad:
        places += [remark for remark in remarks if remark.has("somewhere")]
        points = _selling_points([*claims, *roles["points"], *_claims(roles, remarks)])
    else:
        name, places = named.trimmed(("pointing_word",)), []
        points = [moment.words for moment in (*roles["points"], *remarks)]
    subject = _subject(_phrase(name.words), _phrase(product.product_name))
    muted = any(wish.param == "audio" and not wish.value for wish in wishes)
    return Brief(
        request=without_format(Passage(text, mark_wishes(folded, formats))),
        subject=subject,
        is_ad=is_ad,
        kind=kind_of(product.category) or kind_of(subject) or "general",
        points=_distinct([*points, *(product.selling_points if is_ad else ())]),
        setting=_phrase(" ".join(_first([place]) for place in roles["setting"] or places[:1])),
        audience=_first(roles["audience"]) or _phrase(product.audience),
        tone=_tone(roles) or _phrase(product.brand_tone),
        slogan=_first(roles["slogan"]),
        spoken=not muted and not has("no_speech", folded),
    )


def as_ad(brief: Brief) -> Brief:
    """The brief read again, now that the user is known to be selling something."""
    if brief.is_ad:
        return brief
    again = read_brief(brief.request, ProductContext(), selling=True)
    if not again.is_ad:
        return brief
    return replace(brief, is_ad=True, subject=again.subject, points=again.points)


def _is_wording(wish: Wish, folded: str) -> bool:
    """A platform may be the noun, as in "make a TikTok", and the 1 of "2-in-1 shorts" counts nothing."""
    hyphenated = wish.param == "count" and folded[wish.start - 1 : wish.start] == "-"
    return hyphenated or is_only("platform", folded[wish.start : wish.end])


def _remarks(roles: Sorted, subject: Passage) -> list[Passage]:
    """What is said of the subject without a label."""
    clauses = _meaningful(part for clause in roles["other"] for part in clause.split("pause"))
    # A space parts Chinese clauses: 水杯广告 防漏
    clauses += _meaningful(
        part for end in (*roles["tail"], *roles["after"]) for part in end.split("pause")[1:]
    )
    return [
        clause
        for clause in clauses
        if (clause.folded != subject.folded if subject else not is_talk(clause))
        and not (
            _is_aside(clause) or clause.has("direction") or (is_blank(clause) and not clause.has("offer"))
        )
    ]


def _is_aside(passage: Passage) -> bool:
    return passage.is_only("tone_talk") or passage.is_only("format_talk") or passage.has("aside")


def _meaningful(passages: Iterable[Passage]) -> list[Passage]:
    trimmed = (passage.trimmed(("lead_in",), ("lead_out",)) for passage in passages)
    return list(filter(says_something, trimmed))


def _is_ad(folded: str, named: Passage, roles: Sorted, product: ProductContext) -> bool:
    if has("sales", folded) or has("for_product", folded) or product.product_name or product.selling_points:
        return True
    if roles["wares"]:
        return True
    if not named:
        return not has("animate", folded)
    kind = kind_of(named.split("qualifier")[0].split("located")[0].words)
    # A shop where much happens is the scene of a story.
    is_product = kind is not None and (kind != "venue" or len(roles["other"]) < _STORY)
    return not named.has("happening") and (is_product or bool(roles["points"]) or named.has("ours"))


def _is_story(named: Passage, name: Passage) -> bool:
    """As "an ad of a man drinking coffee" is. Only a thing can be put on a table."""
    acted = named.has("person_doing") and not named.has("owned")
    return acted or (name.has("happening") and not is_name(name.words))


def _advertised(named: Passage) -> tuple[Passage, list[Passage], list[Passage]]:
    """A product's name, claims and places: "my flask that stays hot", 3秒速热的水壶, "a mug on a cloth"."""
    name, *claims = named.split("qualifier")
    name, *rest = name.split("owned")[-1].trimmed(("determiner",)).split("pause")
    name, *places = [name] if name.has("happening") else name.split("located")
    *attributes, head = name.split("attributive")
    if head and attributes and all(len(attribute.folded) > 3 for attribute in attributes):
        return head, [*attributes, *rest, *claims], places
    return name, [*rest, *claims], places


def _claims(roles: Sorted, remarks: list[Passage]) -> list[Passage]:
    """Whatever is in doubt stays in the notes, where it is not spoken."""
    listed = _meaningful(one for one in roles["listed"] if not one.has("direction") and not _is_aside(one))
    return [*listed, *(remark for remark in remarks if remark.has("claim"))]


def _subject(said: str, known: str) -> str:
    """The product's full name, unless the message names something else."""
    return known if fold(said) in fold(known) else said


def _selling_points(said: list[Passage]) -> list[str]:
    points = _meaningful(point for passage in said for point in passage.split("list_break"))
    return [
        point.words
        for point in points
        if not (point.has("film_direction") or point.has("no_point") or point.is_only("tone_talk"))
    ]


def _tone(roles: Sorted) -> str:
    """Words of tone count where they describe the film: a flask that keeps tea warm sets no mood."""
    about_film = roles["manner"] + [p for p in roles["other"] + roles["tail"] if p.is_only("tone_talk")]
    words = (word for passage in about_film for word in passage.found("tone"))
    return _first(roles["tone"]) or _phrase(" / ".join(_distinct(word.words for word in words)))


def _first(passages: list[Passage]) -> str:
    return next((_phrase(p.trimmed((), ("lead_out",)).words) for p in passages if p), "")


def _distinct(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_phrase, phrases))))


def _phrase(text: str) -> str:
    line = " ".join(tidy(text).split()).strip("* ")
    return line if len(line) <= _LONGEST_PHRASE else line[:_LONGEST_PHRASE].rsplit(" ", 1)[0] + "…"
