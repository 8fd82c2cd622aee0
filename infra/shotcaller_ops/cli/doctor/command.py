"""The arguments of `doctor`, the checks that it runs, and its report."""

from dataclasses import asdict
from typing import Annotated

import typer

from shotcaller_ops.cli.doctor import surroundings
from shotcaller_ops.cli.doctor.findings import Finding
from shotcaller_ops.cli.doctor.settings import settings_and_services
from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import one_line, print_json


def doctor(
    aws: Annotated[bool, typer.Option("--aws", help="Also require what deploy needs.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the settings, keys, models and server, without spending."""
    findings = [
        *settings_and_services(),
        surroundings.media(),
        *surroundings.server(),
        *surroundings.aws(asked=aws),
    ]
    failed = {finding.check for finding in findings if finding.status == "failed"}
    if as_json:
        print_json({"status": "failed" if failed else "ok", "checks": list(map(asdict, findings))})
    else:
        _print(findings)
    raise typer.Exit(2 if "settings" in failed else int(bool(failed)))


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.check) for finding in findings)
    for finding in findings:
        print(f"{finding.status:8} {finding.check:{width}}  {one_line(finding.detail)}")
        if finding.advice:
            print(f"{'':{width + 10}} {one_line(finding.advice)}")
