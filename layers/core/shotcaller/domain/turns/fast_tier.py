"""The second tier: a short question to a fast model, about a message that the rules could not read."""

import json
import math
from dataclasses import replace

from shotcaller.domain.reply.events import Meta
from shotcaller.domain.reply.loose_json import read_value
from shotcaller.domain.reply.meta import read_meta
from shotcaller.domain.routing.decision import Action, RemakeRoute, Route, Situation, TaskMode, TaskType, Tier
from shotcaller.domain.routing.routes import refused

MAX_TOKENS = 256
TEMPERATURE = 0.1
# The full model states none of its own.
MODEL_CONFIDENCE = 0.5
_SURE_ENOUGH = 0.6
_REASON_CHARS = 200
_CONFIDENCE_WORDS = {"high": 0.9, "medium": 0.7, "low": 0.3}


def fast_question(message: str, situation: Situation, earlier: str = "") -> str:
    """Text and the kinds of assets, and never an asset itself. `earlier` is our own last reply."""
    assets = ["image"] * situation.images + ["video"] * situation.videos + ["script"] * situation.has_script
    facts = {
        "message": message,
        "assets": assets,
        "pendingPlan": situation.pending_plan,
        "lastTask": situation.last_task,
        "lastReply": earlier,
    }
    return json.dumps({name: value for name, value in facts.items() if value}, ensure_ascii=False)


def read_verdict(answer: str, situation: Situation) -> Route | None:
    """None for an answer without an action and a confidence. One that is not sure enough asks the user."""
    text = answer.rpartition("</think>")[2]
    value = read_value(text, text.find("{")) if "{" in text else None
    data = value.data if value else None
    if not isinstance(data, dict):
        return None
    meta, confidence = read_meta(data), _confidence(data.get("confidence"))
    if meta.action is None or confidence is None:
        return None
    reason = "model: " + str(data.get("reason", ""))[:_REASON_CHARS]
    if confidence < _SURE_ENOUGH:
        return Route("clarify", None, None, False, confidence, "low_confidence", "fast_model")
    return verdict(meta, situation, "fast_model", confidence, reason)


def verdict(said: Meta, situation: Situation, tier: Tier, confidence: float, reason: str) -> Route:
    """A model's decision as a route. No model can confirm or cancel, or follow up on nothing."""
    action, kind = said.action or "reply", said.kind
    if said.refusal:
        return replace(refused(said.refusal), confidence=confidence, tier=tier)
    modes: dict[str | None, TaskMode] = {"continue": "continue", "revise": "revise"}
    task_mode = modes.get(said.mode, "new") if situation.has_script and action != "reply" else "new"
    same_as_before = kind is None and task_mode != "new" and situation.last_task == "execution_image"
    made: TaskType = "execution_image" if kind == "image" or same_as_before else "execution_video"
    types: dict[Action, TaskType] = {
        "generate": made,
        "batch": "execution_video",
        "video_edit": "execution_video",
        "script": "prompt_only" if task_mode == "new" else "workflow_followup",
        "reply": "chat",
    }
    allowed = action in ("generate", "batch", "video_edit")
    remake: RemakeRoute | None = "original" if action == "video_edit" and situation.videos else None
    return Route(action, types.get(action), task_mode, allowed, confidence, reason, tier, remake)


def _confidence(value: object) -> float | None:
    """From 0.9, "0.9", 90, "90%" or "high"."""
    said = str(value).strip().lower()
    try:
        number = _CONFIDENCE_WORDS.get(said) or float(said.rstrip("%"))
    except ValueError:
        return None
    return (number / 100 if number > 1 else number) if math.isfinite(number) and 0 <= number <= 100 else None
