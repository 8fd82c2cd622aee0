// States and errors in plain words.
import { h } from "../core/dom.js";
import { credits } from "../core/format.js";
import t from "../phrases/progress.js";
import { badge, bar, notice } from "../ui/display.js";

export const isOpen = (task) => ["queued", "running", "uncertain"].includes(task.status);

const TONES = { succeeded: "good", delivered: "good", uncertain: "warn", failed: "bad" };

/** What ended badly with `someUsable` results is partly done. */
export const statusBadge = (status, someUsable = false) =>
  someUsable && ["failed", "cancelled"].includes(status) ? badge(t("partly"), "warn") : badge(t(status), TONES[status]);

/** What kind of error it is. The server's own words say what to do; where it is not `worded`, advice for its kind does. */
export const explained = (error, { worded = true } = {}) =>
  notice(
    error.class === "cancelled" ? "neutral" : "bad",
    h("strong", t(`${error.class}_title`)),
    h("p", worded ? error.message : t(`${error.class}_advice`)),
  );

export const uncertainty = (task) =>
  notice(
    "warn",
    h("strong", t("uncertainTitle")),
    h("p", t("uncertainText")),
    task.stalled && task.segments.some(({ status }) => status === "pending") && h("p", t("stalledText")),
  );

export const progressBar = (task, label = t("progress")) =>
  bar(task.progress / 100, label, task.status === "uncertain" ? "warn" : "good");

/** Of a task or a batch. */
export function cost({ creditsHeld, creditsSpent, creditsToRetry, status }) {
  const amounts = { spent: creditsSpent, held: creditsHeld, returned: status !== "succeeded" && creditsToRetry };
  return Object.entries(amounts)
    .filter(([, n]) => n > 0)
    .map(([name, n]) => t(name, { credits: credits(n) }))
    .join(" · ");
}
