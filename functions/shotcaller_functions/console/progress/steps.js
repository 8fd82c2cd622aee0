// The way from a confirmation to a finished video.
import { h } from "../core/dom.js";
import t from "../phrases/progress.js";
import { stepper } from "../ui/display.js";
import { icon } from "../ui/icons.js";

export function steps(task) {
  const total = task.segments.length;
  const done = task.segments.filter((segment) => segment.status === "delivered").length;
  const making = total > 1 ? t("stepMakingParts", { done, total }) : t("stepMaking");
  const labels = [t("stepOrdered"), making, task.kind === "video" && t("stepJoining"), t("stepReady")].filter(Boolean);
  const current = done < total ? 1 : 2;
  const active = task.status === "uncertain" ? icon("clock") : h("i.spinner");
  return stepper(labels, current, active);
}
