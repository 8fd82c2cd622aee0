// How a turn was decided, for whoever tunes the system.
import { isOperator } from "../core/account.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import t from "../phrases/debug.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { facts } from "../ui/display.js";
import { loaded } from "../ui/states.js";

export const debugButton = (run, step) =>
  button(t("title"), () => void dialog(t("title"), () => panel(run, step), { wide: true }), {
    kind: "quiet small",
    icon: "code",
  });

const section = (title, ...children) => h("section.stack.tight.ruled", h("h3", title), children);
const lines = (texts) =>
  texts.length
    ? h(
        "ul.excerpt",
        texts.map((text) => h("li", h("code", text))),
      )
    : h("p.hint", t("none"));

function panel(run, { result, usage }) {
  const seen = result.understanding;
  const flags = ["degraded", "routeDegraded", "incomplete"].filter((name) => result[name]);
  return [
    section(
      t("routing"),
      facts([
        [t("action"), result.action],
        [t("task"), [seen.taskType, seen.taskMode].filter(Boolean).join(" / ")],
        [t("tier"), seen.tier],
        [t("rule"), seen.rule],
        [t("confidence"), seen.confidence],
        [t("remake"), seen.remakeRoute],
        [t("category"), seen.category && `${seen.category.id} (${seen.category.source})`],
        [t("skills"), seen.skills.join(", ")],
        [t("flags"), flags.join(", ")],
      ]),
    ),
    section(
      t("memory"),
      lines(
        seen.memory.map(({ score, layer, label, reasons }) => `${score} · ${layer} · ${label} (${reasons.join(", ")})`),
      ),
    ),
    section(
      t("models"),
      facts([
        [t("writer"), usage?.model ?? t("noModel")],
        [t("tokens"), usage && `${usage.inputTokens} → ${usage.outputTokens}`],
        [t("maker"), result.plan && `${result.plan.provider} / ${result.plan.model}`],
      ]),
      isOperator() && loaded(() => api.get("admin/providers"), slots),
    ),
    section(
      t("layers"),
      lines(seen.layers.map(({ side, kind, id, chars }) => `${side} · ${kind} ${id} · ${t("chars", { n: chars })}`)),
    ),
    section(t("warnings"), lines(result.warnings)),
    h("p.ruled", h("code.muted", `${run.id} · ${t("policy")} ${run.policy.version} ${run.policy.hash.slice(0, 12)}`)),
  ];
}

const slots = (answer) =>
  lines(
    Object.entries(answer.slots).map(([slot, models]) => `${slot}: ${models.map(({ model }) => model).join(", ")}`),
  );
