"""What one check found."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warning", "failed", "skipped"]


@dataclass(frozen=True, slots=True)
class Finding:
    """A `warning` could not be settled, or stops only a part. What was `skipped` is not configured."""

    check: str
    status: Status
    detail: str
    advice: str = ""
