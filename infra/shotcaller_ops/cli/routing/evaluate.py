"""`shotcaller eval`: how a router does on labelled cases."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, ConfigDict, Field, model_validator

from shotcaller.domain.language import say
from shotcaller.domain.problems import Problem
from shotcaller.domain.routing.decision import (
    Action,
    Refusal,
    RemakeRoute,
    Route,
    Situation,
    Target,
    TaskMode,
    TaskType,
)
from shotcaller.domain.routing.rules import route
from shotcaller_ops.cli.printing import print_failure
from shotcaller_ops.cli.routing.cases import Line, Strict, fields, numbered_lines, parse, situation_of
from shotcaller_ops.errors import BadInput

Decide = Callable[[str, Situation], Route]


class Expected(Strict):
    """Only the fields that a case gives are compared. A list holds acceptable values."""

    model_config = ConfigDict(extra="forbid")

    action: Action | list[Action | None] | None = None
    task_type: TaskType | list[TaskType | None] | None = None
    task_mode: TaskMode | list[TaskMode | None] | None = None
    allow_execution: bool = False
    remake_route: RemakeRoute | list[RemakeRoute | None] | None = None
    replacement_targets: list[Target] = Field(default_factory=list)
    refusal: Refusal | None = None
    params: dict[str, bool | float | str | None] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("it gives no field to compare")
        return self


class Case(Line):
    id: str | int | None = None
    category: str = "uncategorised"
    expect: Annotated[Expected, Field(validation_alias=AliasChoices("expect", "expected"))]


@dataclass(frozen=True, slots=True)
class Result:
    id: str | int
    case: Case
    decided: Route
    differences: dict[str, dict[str, Any]]


def evaluate(path: Path, *, as_json: bool, decide: Decide = route) -> int:
    try:
        report = score(read_cases(path), decide)
    except Problem as problem:
        return print_failure(BadInput(str(problem)), as_json=as_json)
    print(json.dumps(report) if as_json else _in_words(report))
    return 1 if report["misses"] else 0


def read_cases(path: Path) -> dict[int, Case]:
    """By line. The whole file is checked before any case is decided, since deciding may cost money."""
    try:
        with path.open("rb") as stream:
            cases = {number: parse(Case, number, line) for number, line in numbered_lines(stream)}
    except OSError as error:
        raise Problem("cases.unreadable", path=path, cause=error.strerror) from error
    if not cases:
        raise Problem("cases.empty", path=path)
    return cases


def score(cases: dict[int, Case], decide: Decide = route) -> dict[str, Any]:
    results = [_judge(number, case, decide) for number, case in cases.items()]
    categories = sorted({result.case.category for result in results})
    return {
        **_tally(results),
        "categories": {
            name: _tally([result for result in results if result.case.category == name])
            for name in categories
        },
        "misses": [
            {
                "id": miss.id,
                "message": miss.case.message,
                "reason": miss.decided.reason,
                "fields": miss.differences,
            }
            for miss in results
            if miss.differences
        ],
        "undecided": [result.id for result in results if result.decided.action is None],
    }


def _judge(number: int, case: Case, decide: Decide) -> Result:
    decided = decide(case.message, situation_of(case, number))
    differences = _differences(case.expect, fields(case.message, decided)) if decided.action else {}
    return Result(number if case.id is None else case.id, case, decided, differences)


def _differences(expected: Expected, got: dict[str, Any]) -> dict[str, dict[str, Any]]:
    wanted = expected.model_dump(by_alias=True, exclude_unset=True)
    wanted |= {f"params.{name}": value for name, value in wanted.pop("params", {}).items()}
    got = got | {f"params.{name}": value for name, value in got["params"].items()}
    return {
        name: {"expected": value, "got": got.get(name)}
        for name, value in wanted.items()
        if not _agrees(name, value, got.get(name))
    }


def _agrees(name: str, expected: Any, got: Any) -> bool:
    if name == "replacementTargets":
        return set(expected) == set(got)
    if name == "params.count":
        return bool((expected or 1) == (got or 1))
    return got in expected if isinstance(expected, list) else bool(got == expected)


def _tally(results: Sequence[Result]) -> dict[str, Any]:
    decided = [result for result in results if result.decided.action]
    right = sum(not result.differences for result in decided)
    return {
        "cases": len(results),
        "decided": len(decided),
        "right": right,
        "wronglyAllowed": sum(
            r.decided.allow_execution and "allowExecution" in r.differences for r in decided
        ),
        "decidedShare": len(decided) / len(results),
        "rightShare": right / len(decided) if decided else None,
    }


def _in_words(report: dict[str, Any]) -> str:
    lines = []
    for miss in report["misses"]:
        lines.append(say("cases.miss", "en", **miss))
        for field, sides in miss["fields"].items():
            values = {side: json.dumps(value) for side, value in sides.items()}
            lines.append(say("cases.difference", "en", field=field, **values))
    for name, tally in (*report["categories"].items(), ("all", report)):
        shares = {"share": tally["decidedShare"], "accuracy": tally["rightShare"] or 0}
        lines.append(say("cases.score", "en", name=name, allowed=tally["wronglyAllowed"], **tally, **shares))
    return "\n".join(lines)
