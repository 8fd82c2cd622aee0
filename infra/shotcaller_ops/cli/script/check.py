"""`script check`: what was read, and whether it can be spoken, as JSON or as a table."""

from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.canonical import render_line
from shotcaller.domain.scripts.claims import find_claims
from shotcaller.domain.scripts.fit import Fit, ShotFit, assess
from shotcaller.domain.scripts.model import Line, Shot
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.timing import fitted, seconds_to_fit
from shotcaller.services.scripts.files import about
from shotcaller_ops.cli.printing import print_json, printable
from shotcaller_ops.cli.script.files import read_path, refusal
from shotcaller_ops.cli.terminal import Terminal


@dataclass(frozen=True, slots=True)
class Checked:
    """`retimed` are the shots' seconds with which every line would fit, where some do not now."""

    variant: Variant
    fit: Fit
    retimed: tuple[float, ...]

    def offer(self, language: Language) -> str:
        if not self.retimed:
            return say("check.no_retime", language, needed=seconds_to_fit(self.variant.script))
        shots = " + ".join(f"{seconds:g}" for seconds in self.retimed)
        return say("check.retime", language, total=round(sum(self.retimed), 1), shots=shots)


def check_and_report(file: str, seconds: int | None, *, as_json: bool) -> int:
    reading = read_path(file)
    language = reading.language
    try:
        checks = [_checked(variant, seconds) for variant in reading.variants]
    except Problem as problem:
        raise refusal(file, problem, language) from None
    warnings = reading.warnings(language) + [
        about(variant, claim.worded(language), language)
        for variant in reading.variants
        for claim in find_claims(variant.script)
    ]
    if as_json:
        print_json({"scripts": [_as_json(check, language) for check in checks], "warnings": warnings})
    else:
        _show(checks, warnings, language)
    return int(any(check.fit.issues for check in checks))


def _checked(variant: Variant, seconds: int | None) -> Checked:
    fit = assess(variant.script, seconds)
    better = fitted(variant.script, seconds) if fit.issues else None
    return Checked(variant, fit, tuple(shot.seconds or 0 for shot in better.shots) if better else ())


def _as_json(check: Checked, language: Language) -> dict[str, object]:
    def finding(shot: ShotFit) -> dict[str, object]:
        facts = {"shot": shot.shot, "count": shot.count, "limit": shot.limit, "unit": shot.unit}
        return facts | {"secondsNeeded": shot.seconds_needed, "message": shot.worded(language)}

    script = check.variant.script
    offer = {"seconds": check.retimed or None, "message": check.offer(language)} if check.fit.issues else None
    return {
        "variantId": check.variant.id,
        "name": check.variant.name,
        "notes": script.notes,
        "shots": [_shot_as_json(shot, language) for shot in script.shots],
        "issues": [finding(shot) for shot in check.fit.issues],
        "hints": [finding(shot) for shot in check.fit.hints],
        "retiming": offer,
    }


def _shot_as_json(shot: Shot, language: Language) -> dict[str, object]:
    return {
        "title": shot.title,
        "seconds": shot.seconds and (int(shot.seconds) if shot.seconds % 1 == 0 else shot.seconds),
        "visual": shot.visual,
        "dialogue": _dialogue(shot, language),
        "fields": [{"label": field.label, "text": field.text} for field in shot.fields],
    }


def _dialogue(shot: Shot, language: Language) -> str:
    return "\n".join(render_line(line, language) for line in shot.lines)


def _show(checks: list[Checked], warnings: list[str], language: Language) -> None:
    console = Console(highlight=False)
    for number, check in enumerate(checks, 1):
        script = check.variant.script
        name = check.variant.name or say("sheet.default_name", language, number=number)
        key = "check.summary_timed" if script.seconds else "check.summary"
        console.print(
            _text(say(key, language, name=name, shots=len(script.shots), seconds=script.seconds), "bold")
        )
        if script.notes:
            console.print(_text(script.notes, "dim"))
        console.print(_table(check, language))
        verdict = [(issue.worded(language), "red") for issue in check.fit.issues]
        verdict += [(check.offer(language), "") if verdict else (say("check.fits", language), "green")]
        for text, style in (*verdict, *((hint.worded(language), "dim") for hint in check.fit.hints)):
            console.print(_text(text, style), soft_wrap=True)
        console.print()
    for warning in warnings:
        Terminal(language).warn(warning)


def _table(check: Checked, language: Language) -> Table:
    table = Table(box=box.ROUNDED, show_lines=True)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column(say("check.seconds", language), justify="right", no_wrap=True)
    table.add_column(say("sheet.visual", language), overflow="fold")
    table.add_column(say("sheet.dialogue", language), overflow="fold")
    table.add_column(say("check.fit", language), justify="right", no_wrap=True)
    for shot, fit in zip(check.variant.script.shots, check.fit.shots, strict=True):
        fields = (_text(render_line(Line(f.label, f.text), language), "dim") for f in shot.fields)
        seen = Text("\n").join(filter(None, (_text(shot.title, "bold"), _text(shot.visual), *fields)))
        stated = f"{shot.seconds:g}" if shot.seconds else "–"
        seconds = stated if shot.seconds == fit.window else f"{stated} → {fit.window:g}"
        spoken = _text(f"{fit.count} / {fit.limit}" if shot.lines else "", "red" if fit.filled > 1 else "")
        table.add_row(str(fit.shot), seconds, seen, _text(_dialogue(shot, language)), spoken)
    return table


def _text(text: str, style: str = "") -> Text:
    """A file's text is never markup, and never moves the cursor."""
    return Text(printable(text), style)
