// Small parts that only show something.
import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** `tone`: neutral, good, warn or bad. */
export const badge = (text, tone = "neutral") => h("span.badge", { class: tone }, text);

export const notice = (tone, ...children) =>
  h(
    "div.notice",
    { class: tone, role: tone === "bad" && "alert" },
    icon(tone === "neutral" ? "info" : "alert"),
    h("div", children),
  );

export const warnings = (texts, action) =>
  texts.length > 0 &&
  notice(
    "warn",
    texts.map((text) => h("p", text)),
    action,
  );

export function bar(share, label, tone = "good") {
  const within = Math.min(1, share);
  const said = { role: "progressbar", "aria-label": label, "aria-valuenow": Math.round(within * 100) };
  return h("div.bar", { ...said, class: tone, style: { "--share": within } });
}

/** `pairs` are `[term, value]`; those without a value are left out. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(([, value]) => value || value === 0).map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

export const folded = (summary, ...children) => h("details", h("summary", summary), children);

/** As `folded`, but its content is drawn when it is first opened. */
export function foldedLazily(summary, draw) {
  const element = folded(summary);
  element.addEventListener("toggle", () => element.append(draw()), { once: true });
  return element;
}

/** Steps in a row. Those before `current` are ticked, and it has `mark`. */
export function stepper(labels, current, mark) {
  const step = (label, at) =>
    h(
      "li",
      { class: at < current && "past", "aria-current": at === current && "step" },
      h("span.step-mark", at < current ? icon("check") : at === current && mark),
      label,
    );
  return h("ol.steps", labels.map(step));
}
