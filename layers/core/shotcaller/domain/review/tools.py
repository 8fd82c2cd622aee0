"""What the model may call. Each class is a tool's schema, and its docstring is what the model reads."""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from shotcaller.domain.review.history import Call, Refused
from shotcaller.domain.review.proposals import Action
from shotcaller.domain.review.todos import TodoStatus
from shotcaller.domain.scripts.model import LONGEST_SHOT

_Name = Annotated[str, StringConstraints(min_length=1, max_length=100)]
_Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
_Text = Annotated[str, StringConstraints(max_length=4000)]
_MOST_ERRORS = 5


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Arguments(Shape):
    tool: ClassVar[str]


class ReadScript(Arguments):
    """The script under review, shot by shot, or an earlier revision of it."""

    tool = "read_script"
    revision: int | None = Field(None, ge=1)


class ListRevisions(Arguments):
    """The script's latest revisions: when each was made, and how."""

    tool = "list_revisions"


class CheckScript(Arguments):
    """Measures each shot: its time, whether its lines can be spoken in it, and risky advertising claims."""

    tool = "check_script"


class ReadReference(Arguments):
    """The analysis of the conversation's reference video: its shots, style and speech."""

    tool = "read_reference"


class ListRuns(Arguments):
    """The user's latest runs and batches, with their status."""

    tool = "list_runs"


class ReadRun(Arguments):
    """One of the user's runs or batches: its steps and tasks, and why any of them failed."""

    tool = "read_run"
    run_id: _Name


class QuotePrice(Arguments):
    """What making the script would cost, and the user's balance. It orders nothing."""

    tool = "quote_price"
    seconds: float | None = Field(None, gt=0, le=3600)
    resolution: _Name | None = None


class Search(Arguments):
    """Keyword search of the user's product documents and the category guides, in Chinese or English."""

    tool = "search"
    query: _Sentence


class ReadResult(Arguments):
    """More of a result that was too long to show whole, from its passage number `start`."""

    tool = "read_result"
    file: _Name
    start: int = Field(1, ge=1)


class TodoItem(Shape):
    id: Annotated[str, StringConstraints(min_length=1, max_length=20)]
    text: Annotated[str, StringConstraints(min_length=1, max_length=200)]
    status: TodoStatus = "pending"
    depends_on: tuple[_Name, ...] = Field((), max_length=12)


class PlanUpdate(Arguments):
    """Replaces your to-do list whole. An empty list clears it."""

    tool = "plan_update"
    items: tuple[TodoItem, ...] = Field(max_length=12)


class Cited(Shape):
    source: _Name = Field(description="A passage's id")
    quote: _Sentence = Field(description="Words copied exactly from that passage")


class Found(Shape):
    text: _Sentence
    citations: tuple[Cited, ...] = Field(min_length=1, max_length=4)


class Changed(Shape):
    action: Action = "edit"
    shot: int = Field(
        ge=0, description="Its number in the script under review. Insert after 0 to open with one"
    )
    reason: _Sentence
    title: _Name | None = None
    seconds: float | None = Field(None, ge=0.5, le=LONGEST_SHOT)
    visual: _Text | None = None
    dialogue: _Text | None = Field(None, description="All of the shot's lines, each as `Speaker: words`")


class Conclude(Arguments):
    """Ends the research with your findings, and any changes for the user to accept. It changes nothing."""

    tool = "conclude"
    summary: _Text
    findings: tuple[Found, ...] = Field(max_length=20)
    changes: tuple[Changed, ...] = Field((), max_length=80)


TOOLS: dict[str, type[Arguments]] = {kind.tool: kind for kind in Arguments.__subclasses__()}


def parsed(call: Call) -> Arguments:
    if call.name not in TOOLS:
        raise Refused(f"there is no such tool. There are: {', '.join(TOOLS)}")
    try:
        return TOOLS[call.name].model_validate_json(call.arguments.strip() or "{}")
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, one['loc']))[:100]}: {one['msg']}" for one in error.errors()[:_MOST_ERRORS]
        )
        raise Refused(f"invalid arguments. {'; '.join(faults)}") from None


def schema_of(kind: type[Arguments]) -> dict[str, Any]:
    """With its definitions written in place, since not every provider follows a `$ref`."""
    schema = kind.model_json_schema()
    shapes = schema.pop("$defs", {})
    del schema["description"]

    def inlined(part: Any) -> Any:
        if isinstance(part, dict):
            if "$ref" in part:
                return inlined(shapes[part["$ref"].rpartition("/")[2]])
            return {key: inlined(one) for key, one in part.items() if key != "title" or isinstance(one, dict)}
        return [inlined(one) for one in part] if isinstance(part, list) else part

    return dict(inlined(schema))
