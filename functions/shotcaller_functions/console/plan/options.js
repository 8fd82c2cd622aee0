// What can be changed about a waiting plan. Each change brings a new price.
import { h } from "../core/dom.js";
import t from "../phrases/plan.js";
import { iconButton } from "../ui/buttons.js";
import { badge } from "../ui/display.js";
import { field, select } from "../ui/fields.js";

/** `edit(changes)` changes the plan. Without the list of `models`, only the present values are on offer. */
export function options(plan, models, edit) {
  const model = models.find((one) => one.id === plan.model);
  const remake = Boolean(plan.remakeRoute);
  const prices = (one) => Object.keys((remake ? one?.sourcePrices : one?.prices) ?? {});
  const choice = (name, choices, read = String) =>
    field(
      t(name),
      select(choices, plan[name], (value) => edit({ params: { [name]: read(value) } }), { name }),
    );
  const among = (name, values = []) =>
    choice(
      name,
      [...new Set([...values, plan[name]])].map((value) => [value, value]),
    );
  const video = plan.kind === "video";
  return h(
    "div.plan-options",
    among(
      "model",
      models.filter((one) => one.kind === plan.kind && prices(one).length).map((one) => one.id),
    ),
    among("ratio", model?.ratios),
    among(
      "resolution",
      prices(model).sort((a, b) => parseInt(a) - parseInt(b)),
    ),
    video &&
      !remake &&
      choice(
        "audio",
        [
          ["true", t("on")],
          ["false", t("off")],
        ],
        JSON.parse,
      ),
    video &&
      plan.segments.length > (plan.items?.length ?? 1) &&
      choice("continuity", [
        ["none", t("apart")],
        ["chain", t("chained")],
      ]),
  );
}

/** A remake's changes. Those that the user did not ask for are marked, and can be removed where there is an `edit`. */
export const changeList = (plan, edit) =>
  plan.changes.length > 0 &&
  h(
    "ul.changes",
    { "aria-label": t("changes") },
    plan.changes.map((change) =>
      h(
        "li",
        h(
          "div.grow",
          h(
            "p.row",
            change.description,
            badge(t(change.autoDerived ? "added" : "yours"), change.autoDerived ? "warn" : "neutral"),
          ),
          change.autoDerived && change.reason && h("p.hint", change.reason),
        ),
        change.autoDerived &&
          edit &&
          iconButton("close", t("remove", { change: change.description }), () => edit({ removeChanges: [change.id] }), {
            kind: "quiet small",
          }),
      ),
    ),
  );
