"""Patterns that are compiled when first used, so that a cold start pays only for those that it needs."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import cast


class _Lazy:
    def __init__(self, source: str | Callable[[], str], flags: int) -> None:
        self._source, self._flags = source, flags

    @cached_property
    def pattern(self) -> str:
        return self._source if isinstance(self._source, str) else self._source()

    def __getattr__(self, name: str) -> object:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def lazy(source: str | Callable[[], str], flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods, but is none to the functions of `re`.

    A source that needs a pack may be given as a function, so that the pack is not read before then either.
    """
    return cast("re.Pattern[str]", _Lazy(source, flags))
