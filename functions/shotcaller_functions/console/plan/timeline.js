// A plan's shape.
import { h } from "../core/dom.js";
import { clock, credits, seconds } from "../core/format.js";
import t from "../phrases/plan.js";
import { folded } from "../ui/display.js";

export const span = ({ start, keptSeconds }) => `${clock(start)}–${clock(start + keptSeconds)}`;

export const summary = (plan) =>
  [
    plan.kind === "video" ? seconds(plan.seconds) : t("images", { n: plan.segments.length }),
    plan.ratio,
    plan.resolution,
    plan.model,
  ].join(" · ");

/** An outline with the picture's proportions. */
export const shape = (plan) =>
  h("span.shape", h("i", { style: { "--ratio": Number(plan.ratio.split(":").reduce((a, b) => a / b)) || 1 } }));

/** The segments that are ordered, under the `shots` that they hold. */
export function timeline(plan, shots) {
  const lasting = (length) => ({ "flex-grow": length });
  // It is wide enough for the label of the shortest segment, within reason.
  const labels = Math.min(
    plan.seconds / Math.min(...plan.segments.map((one) => one.keptSeconds)),
    2 * plan.segments.length,
  );
  const timed = shots.length > 1 && shots.every((shot) => shot.seconds);
  return h(
    "div.timeline",
    { tabindex: 0, role: "group", "aria-label": t("segments"), style: { "--labels": labels } },
    timed &&
      h(
        "ol.timeline-shots",
        shots.map(({ title, seconds: length }, at) =>
          h(
            "li",
            { title, style: lasting(length) },
            h("span.clipped", h("strong", at + 1), " ", h("span.shot-name", title)),
          ),
        ),
      ),
    h(
      "ol.timeline-segments",
      plan.segments.map((segment) =>
        h(
          "li",
          { class: segment.reused && "reused", style: lasting(segment.keptSeconds) },
          h("span", h("strong", span(segment)), h("span", segment.reused ? t("reused") : credits(segment.credits))),
        ),
      ),
    ),
  );
}

export const prompts = (plan) => folded(t("prompts"), promptList(plan));

const promptList = (plan) =>
  h(
    "div.stack.tight",
    plan.segments.map((segment) =>
      h(
        "div.excerpt",
        plan.kind === "video" &&
          h(
            "p.eyebrow",
            span(segment),
            segment.seconds > segment.keptSeconds && ` · ${t("ordered", { n: segment.seconds })}`,
          ),
        h("p.prose", segment.prompt),
      ),
    ),
  );
