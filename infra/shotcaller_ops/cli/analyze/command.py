"""The arguments and the work of `analyze`. Only what the settings call for is imported."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from shotcaller.domain.language import Language, say
from shotcaller.domain.problems import Problem
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.errors import BadInput

_MODEL_SETTINGS = ("SHOTCALLER_LLM_", "SHOTCALLER_SPEECH_")


def analyze(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="An MP4, MOV, WebM or MKV file.")],
    language: Annotated[Language, typer.Option(help="The language to describe it in.")] = "en",
    as_json: AsJson = False,
) -> None:
    """Measure a video's length and shots. With a model set, also describe and transcribe them."""
    import asyncio

    from shotcaller.adapters.media.survey import AvSurveyor
    from shotcaller.domain.analysis.report import report
    from shotcaller.services.analysis.examining import Examiner

    if not (os.access(video, os.R_OK) and video.is_file()):
        raise BadInput(say("video.no_file", language, path=video))
    settings = {name: value for name, value in os.environ.items() if name.startswith(_MODEL_SETTINGS)}
    describe, speech = None, None
    if any(settings.values()):
        from shotcaller_ops.cli.analyze.models import describer, transcriber

        describe, speech = describer(settings), transcriber(settings)

    def tell(stage: str) -> None:
        print(say(f"video.{stage}", language), file=sys.stderr)

    try:
        findings = asyncio.run(Examiner(AvSurveyor(), describe, speech).examine(video, language, tell))
    except Problem as problem:
        raise BadInput(f"{video}: {problem.worded(language).message}") from problem
    analysis = findings.analysis
    if as_json:
        print_json(report(analysis, language))
    else:
        from shotcaller_ops.cli.analyze.table import show_analysis

        show_analysis(analysis, language)
