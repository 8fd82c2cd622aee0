"""What holds for a whole film or picture. Each line opens with our words, never a user's or an operator's."""

from dataclasses import replace

from shotcaller import packs
from shotcaller.domain.draft.wording import Wording
from shotcaller.domain.language import Language
from shotcaller.domain.prompts.entries import Entry, Skill
from shotcaller.domain.routing.lexicon import tidy
from shotcaller.domain.scripts.model import Script


def notes(wording: Wording, skills: tuple[Skill, ...], images: int) -> list[str]:
    brief, labels = wording.brief, wording.pack("film")["notes"]
    facts = {
        "request": brief.request,
        "points": labels["separator"].join(brief.points) if brief.is_ad else "",
        "audience": brief.audience,
        "tone": brief.tone,
    }
    lines = [labels[name].format(text=text) for name, text in facts.items() if text]
    if images:
        lines.append(labels["reference"])
    if wording.category:
        lines.append(_entry(wording, wording.category, wording.filming.get(wording.language, "")))
    return [*lines, *(_entry(wording, skill) for skill in skills)]


def with_note(script: Script, note: str) -> Script:
    return replace(script, notes="\n".join(filter(None, (script.notes, note))))


def request_in(script: Script, language: Language) -> str:
    """What a draft was written from. Empty for any other script."""
    label = packs.table("draft/film")[language]["notes"]["request"].format(text="")
    first = script.notes.partition("\n")[0]
    return first.removeprefix(label) if first.startswith(label) else ""


def _entry(wording: Wording, entry: Entry, instead: str = "") -> str:
    """Only what the public catalogue shows: the rest of an entry is sold."""
    labels, language = wording.pack("film")["notes"], wording.language
    name, text = (_one_line(words.of(language)) for words in (entry.name, entry.description))
    label: str = labels[entry.kind if instead or text else f"{entry.kind}_name"]
    return label.format(name=name or entry.id, text=instead or text)


def _one_line(text: str) -> str:
    return " ".join(tidy(text).split())
