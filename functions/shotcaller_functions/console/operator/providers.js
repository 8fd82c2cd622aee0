// The model slots, and how each model has fared in the last five minutes.
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/operator.js";
import { button } from "../ui/buttons.js";
import { badge, notice } from "../ui/display.js";
import { page } from "../ui/page.js";
import { loaded } from "../ui/states.js";

export default function view({ signal }) {
  const body = loaded(
    () => api.get("admin/providers", { signal }),
    ({ slots }) => [
      !slots.planner?.length && notice("neutral", h("strong", t("noModels")), h("p", t("noModelsText"))),
      Object.entries(slots)
        .filter(([, held]) => held.length)
        .map(([slot, held]) =>
          h(
            "section.stack.tight",
            h("h2", t(`slot_${slot}`), " ", h("code.muted", slot)),
            h("ol.list", held.map(healthRow)),
          ),
        ),
    ],
  );
  return page(
    { title: t("providers"), lead: t("providersLead"), actions: button(t("refresh"), body.reload, { icon: "redo" }) },
    body,
  );
}

function healthRow(health) {
  const { model, provider, calls, successes, lastError, lastErrorAt } = health;
  return h(
    "li.list-row.wrapping",
    h(
      "div.grow",
      h("p", model, h("span.muted", ` · ${provider}`)),
      lastError && h("p.hint", t("lastError", { at: when(lastErrorAt), message: lastError.message })),
    ),
    calls > 0 && h("span.hint", t("answered", { n: successes, calls })),
    standing(health),
  );
}

function standing({ breakerOpen, breakerUntil, calls, successes }) {
  if (breakerOpen) return badge(t("resting", { at: when(breakerUntil) }), "bad");
  if (!calls) return badge(t("idle"));
  if (!successes) return badge(t("failing"), "bad");
  return successes < calls ? badge(t("faltering"), "warn") : badge(t("healthy"), "good");
}
