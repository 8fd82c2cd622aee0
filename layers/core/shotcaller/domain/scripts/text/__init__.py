"""Reading scripts from text, in any of the layouts that people write.

`reader` decides what kind of text it is. It brings in every other reader, and so is imported on first use.

- Data: `structured` finds JSON or YAML (`indented`), and `members` makes cells of its keys.
- `subtitles` reads SRT and WebVTT.
- Any other text becomes `rows`. `layouts` chooses those that open shots, from `headings` (镜头1), `lists`
  and `timed`, which weighs `marks` (0-3s) and `chains` (times within sentences). `tracks` hands out lines
  that are listed apart. `sections` parts the scripts, `afterword` finds where the last shot ends, and
  `blocks` makes each raw shot.
"""

from dataclasses import replace

from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.model import Field, Script
from shotcaller.domain.scripts.reading import Doubt, RawShot, Variant
from shotcaller.domain.scripts.timing import UNSTATED_SECONDS
from shotcaller.domain.scripts.words import rows_of

MOST_CHARACTERS = 40_000


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise Problem("reading.text_too_long", length=len(text), most=MOST_CHARACTERS)


def read_text(text: str) -> tuple[Variant, ...]:
    """The scripts in a text. One with no shots gives one script, of notes alone."""
    from shotcaller.domain.scripts.text.reader import scripts_in, with_audit

    check_length(text)
    return with_audit(scripts_in(text), text)


def read_data(text: str) -> tuple[Variant, ...]:
    """The scripts of a text that is JSON or YAML. Empty for any other, and for data that holds no shots."""
    from shotcaller.domain.scripts.text.reader import scripts_in_data, with_audit

    return with_audit(scripts_in_data(text), text) if len(text) <= MOST_CHARACTERS else ()


def parse_script(text: str) -> Script:
    """The text as one script. It has no limit: labels make a script's own text longer than its source."""
    from shotcaller.domain.scripts.text.reader import scripts_in

    return joined(scripts_in(text)).script


def joined(variants: tuple[Variant, ...]) -> Variant:
    """For a caller that takes one script: to drop the others would be to cut silently."""
    if len(variants) == 1:
        return variants[0]
    shots = tuple(shot for variant in variants for shot in variant.script.shots)
    notes = dict.fromkeys(row for variant in variants for row in rows_of(variant.script.notes) if row)
    several = Doubt("several_scripts", values={"count": str(len(variants))})
    doubts = (several, *(doubt for variant in variants for doubt in variant.doubts))
    return Variant(Script(shots, "\n".join(notes)), doubts=doubts)


def as_one_shot(variant: Variant) -> Variant:
    """Prose with no shots as one, with a warning."""
    from shotcaller.domain.scripts.assembly.script import assemble

    if variant.script.shots:
        return variant
    raw = RawShot(1, cells=(Field("", variant.script.notes),))
    one = assemble([raw], "")
    (shot,) = one.script.shots
    shot = replace(shot, seconds=shot.seconds or UNSTATED_SECONDS)
    doubt = Doubt("no_shots", values={"seconds": f"{shot.seconds:g}"})
    return replace(variant, script=Script((shot,)), doubts=(doubt, *one.doubts))
