"""Reading a script from a path, and writing an export to one."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.language import Language, detect_language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.tables.sheet import limit
from shotcaller.services.scripts.exports import FORMATS, export
from shotcaller.services.scripts.files import Reading, read_file
from shotcaller_ops.cli.outputs import check_output, written_whole
from shotcaller_ops.cli.printing import printable
from shotcaller_ops.errors import BadInput

_SUFFIXES = (".txt", ".md", ".srt", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".yaml")


def names_a_file(argument: str) -> bool:
    """Given where a message is due. A missing file's name is no message either."""
    with suppress(OSError):
        if Path(argument).is_file():
            return True
    return len(argument.split()) == 1 and argument.lower().endswith(_SUFFIXES)


def read_path(file: str) -> Reading:
    """`-` is standard input. Until the file is read, only its name can say its author's language."""
    language = detect_language(Path(file).stem)
    try:
        return read_file(SheetFiles(), file, read_bytes(file, language)).or_one_shot()
    except Problem as problem:
        raise refusal(file, problem, language) from None


def read_bytes(file: str, language: Language) -> bytes:
    """Up to one past the limit."""
    try:
        with open(0 if file == "-" else file, "rb", closefd=file != "-") as source:
            return source.read(limit("megabytes") * 2**20 + 1)
    except OSError as error:
        raise BadInput(say("cli.cannot_read", language, path=file, cause=error.strerror)) from None


def refusal(file: object, problem: Problem, language: Language) -> BadInput:
    return BadInput(f"{file}: {problem.worded(language).message}")


def export_file(file: str, output: Path, only: int | None) -> None:
    reading = read_path(file)
    language, variants = reading.language, reading.variants
    check_export(output, [file], language)
    if only and only > len(variants):
        raise BadInput(say("check.no_such_script", language, number=only, count=len(variants)))
    warnings = export_to(output, variants[only - 1 : only] if only else variants, language)
    for warning in (*reading.warnings(language), *warnings):
        print(printable(f"! {warning}"), file=sys.stderr)
    print(printable(say("cli.saved", language, path=output)))


def check_export(output: Path, inputs: Iterable[Path | str], language: Language) -> None:
    check_output(output, inputs, language)
    if (format := output.suffix[1:].lower()) not in FORMATS:
        unknown = Problem("sheet.unknown_format", formats=", ".join(FORMATS), format=format[:20])
        raise refusal(output, unknown, language)


def export_to(output: Path, variants: Sequence[Variant], language: Language) -> tuple[str, ...]:
    """Gives what the format could not hold."""
    try:
        exported = export(SheetFiles(), variants, output.suffix[1:].lower(), language)
        with written_whole(output) as draft:
            draft.write_bytes(exported.content)
    except Problem as problem:
        raise refusal(output, problem, language) from None
    except OSError as error:
        raise BadInput(say("cli.not_saved", language, path=output, cause=error.strerror)) from None
    return exported.warnings
