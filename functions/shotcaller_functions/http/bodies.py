"""What several routes accept."""

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)
from pydantic.alias_generators import to_camel

from shotcaller.domain.params import Params, ProductContext
from shotcaller.domain.routing.decision import LONGEST_MESSAGE
from shotcaller_functions.http.limits import MAX_BODY_BYTES


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _plain(value: object) -> object:
    """Lower case, with an ASCII colon: `1080P` and `9：16` are how people type them."""
    return value.strip().lower().replace("：", ":") if isinstance(value, str) else value


Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]
MessageText = Annotated[str, StringConstraints(max_length=LONGEST_MESSAGE), AfterValidator(_not_blank)]
ScriptText = Annotated[str, StringConstraints(max_length=40_000)]
GivenScript = Annotated[ScriptText, AfterValidator(_not_blank)]
Word = Annotated[str, StringConstraints(min_length=1, max_length=100), BeforeValidator(_plain)]
Seconds = Annotated[float, Field(gt=0, le=86_400, strict=True)]
_Fact = Annotated[str, StringConstraints(max_length=500)]


class Body(BaseModel):
    # Pydantic refuses half of a surrogate pair, which cannot be stored, only in text that has a limit.
    model_config = ConfigDict(
        alias_generator=to_camel, frozen=True, allow_inf_nan=False, str_max_length=MAX_BODY_BYTES
    )


class ParamsBody(Body):
    seconds: Seconds | None = None
    ratio: Word | None = None
    resolution: Word | None = None
    model: Word | None = None
    count: int | None = Field(None, ge=1, le=1000, strict=True)
    continuity: Literal["none", "chain"] | None = None
    audio: bool | None = None


class SkillBody(Body):
    id: Id


class ProductBody(Body):
    product_name: _Fact | None = None
    category: _Fact | None = None
    selling_points: tuple[_Fact, ...] | None = Field(None, max_length=20)
    audience: _Fact | None = None
    brand_tone: _Fact | None = None


def params_of(body: ParamsBody | None) -> Params:
    return Params(**body.model_dump()) if body else Params()


def product_of(body: ProductBody | None) -> ProductContext:
    return ProductContext(**body.model_dump(exclude_none=True)) if body else ProductContext()
