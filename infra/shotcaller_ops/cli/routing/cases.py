"""The JSON Lines that `route` and `eval` read, and the fields of a decision."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import asdict
from typing import IO, Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from shotcaller.domain.language import say
from shotcaller.domain.problems import Problem
from shotcaller.domain.prompts.shipped import shipped
from shotcaller.domain.routing.decision import LONGEST_MESSAGE, Route, Situation, TaskType
from shotcaller.domain.routing.wishes import read_params

# The longest message, with every character escaped as a surrogate pair, fits twice over.
_LONGEST_LINE = 256 * 1024


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, alias_generator=to_camel)


class Context(Strict):
    """An unknown key is refused, since a misspelt one would change the route without a word."""

    model_config = ConfigDict(extra="forbid")

    images: Annotated[int, Field(ge=0)] = 0
    videos: Annotated[int, Field(ge=0)] = 0
    has_script: bool = False
    pending_plan: bool = False
    last_task: TaskType | None = None


class Line(Strict):
    message: Annotated[str, Field(max_length=LONGEST_MESSAGE)]
    skills: list[str] | None = None
    context: Context | None = None


Parsed = TypeVar("Parsed", bound=Line)


def numbered_lines(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank. Of one over the limit, only enough is kept to refuse it."""
    for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE + 1), b""), 1):
        rest = line
        while len(rest) > _LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(_LONGEST_LINE + 1)
        if len(line) > _LONGEST_LINE:
            yield number, line
        elif content := line.removeprefix(BOM_UTF8).strip():
            yield number, content


def parse(model: type[Parsed], number: int, line: bytes) -> Parsed:
    try:
        if len(line) <= _LONGEST_LINE:
            return model.model_validate_json(line.decode())
        cause = say("cases.too_long", "en", limit=_LONGEST_LINE)
    except UnicodeDecodeError:
        cause = say("cases.not_utf8", "en")
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
    raise Problem("cases.bad_line", line=number, cause=cause)


def situation_of(line: Line, number: int) -> Situation:
    """The first skill that leans anywhere decides."""
    known = {skill.id: skill for skill in shipped().skills} if line.skills else {}
    for unknown in (name for name in line.skills or () if name not in known):
        print(say("cases.unknown_skill", "en", line=number, skill=unknown), file=sys.stderr)
    skills = [known[name] for name in line.skills or () if name in known]
    context = line.context or Context()
    return Situation(
        images=context.images,
        videos=context.videos,
        has_script=context.has_script or context.pending_plan,
        pending_plan=context.pending_plan,
        last_task=context.last_task,
        workflow=next(filter(None, (skill.preferred_workflow for skill in skills)), None),
        remake_route=next(filter(None, (skill.remake_route for skill in skills)), None),
    )


def fields(message: str, decided: Route) -> dict[str, Any]:
    params = {name: value for name, value in asdict(read_params(message)).items() if value is not None}
    if "seconds" in params and params["seconds"].is_integer():
        params["seconds"] = int(params["seconds"])
    return {
        "action": decided.action,
        "taskType": decided.task_type,
        "taskMode": decided.task_mode,
        "allowExecution": decided.allow_execution,
        "remakeRoute": decided.remake_route,
        "replacementTargets": list(decided.targets),
        "confidence": decided.confidence,
        "reason": decided.reason,
        "tier": decided.tier,
        "refusal": decided.refusal,
        "params": params,
    }
