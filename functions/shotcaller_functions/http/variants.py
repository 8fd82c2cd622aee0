"""Scripts in a request: each a text, or an object that also names it."""

from dataclasses import replace
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints

from shotcaller.domain.batch_planning import check_size, check_variants
from shotcaller.domain.language import Language, detect_language
from shotcaller.domain.plans import MAX_ITEMS
from shotcaller.domain.scripts.reading import Variant
from shotcaller.domain.scripts.text import joined, read_text
from shotcaller_functions.http.bodies import Body, GivenScript, Id


class VariantBody(Body):
    script: GivenScript = Field(validation_alias=AliasChoices("script", "text"))
    variant_id: Id | None = None
    name: Annotated[str, StringConstraints(max_length=200)] = ""

    def variants(self) -> tuple[Variant, ...]:
        """One, unless it is unnamed text that holds several scripts."""
        read = read_text(self.script)
        return (
            (replace(joined(read), id=self.variant_id, name=self.name),)
            if self.variant_id or self.name
            else read
        )


def _as_object(script: object) -> object:
    return {"script": script} if isinstance(script, str) else script


Scripts = Annotated[list[Annotated[VariantBody, BeforeValidator(_as_object)]], Field(min_length=1)]


def variants_in(scripts: list[VariantBody]) -> tuple[Variant, ...]:
    """Counted before they are read, and again after: one text may hold several."""
    check_size(len(scripts))
    variants = tuple(variant for script in scripts for variant in script.variants())
    check_variants(variants)
    return variants


def language_of(scripts: list[VariantBody]) -> Language:
    return detect_language("\n".join(one.script for one in scripts[:MAX_ITEMS]))
