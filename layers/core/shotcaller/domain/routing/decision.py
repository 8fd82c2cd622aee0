"""What the router is told, and what it answers."""

from dataclasses import dataclass
from typing import Literal

LONGEST_MESSAGE = 10_000

Action = Literal["reply", "script", "clarify", "generate", "batch", "video_edit"]
TaskType = Literal[
    "greeting",
    "chat",
    "analysis_only",
    "prompt_only",
    "execution_image",
    "execution_video",
    "workflow_followup",
]
TaskMode = Literal["new", "continue", "revise", "confirm", "cancel"]
RemakeRoute = Literal["ask", "original", "flexible", "script", "generate"]
Target = Literal["action", "atmosphere", "background", "character", "clothing", "product", "subtitle"]
Workflow = Literal["story", "reference_video_remake", "script_to_video"]
Output = Literal["image", "video", "script"]
Refusal = Literal["safety", "permission"]
Tier = Literal["rules", "fast_model", "model"]


@dataclass(frozen=True, slots=True)
class Situation:
    """What the conversation holds when a message arrives, and where the chosen skills lean."""

    images: int = 0
    has_script: bool = False
    pending_plan: bool = False
    last_task: TaskType | None = None
    videos: int = 0
    workflow: Workflow | None = None
    remake_route: RemakeRoute | None = None


@dataclass(frozen=True, slots=True)
class Route:
    """`action` is None where the rules abstain. `reason` names the rule that decided."""

    action: Action | None
    task_type: TaskType | None
    task_mode: TaskMode | None
    allow_execution: bool
    confidence: float
    reason: str
    tier: Tier = "rules"
    remake_route: RemakeRoute | None = None
    targets: tuple[Target, ...] = ()
    refusal: Refusal | None = None

    @property
    def edits_source(self) -> bool:
        return self.remake_route in ("original", "flexible")


@dataclass(frozen=True, slots=True)
class Mention:
    """Earlier work that a message points at. `ordinal` counts from 1, or back from -1 for "the last one"."""

    what: Output | None = None
    ordinal: int | None = None
