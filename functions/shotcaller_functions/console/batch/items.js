// The videos of a batch that waits for its confirmation.
import { h } from "../core/dom.js";
import { credits, seconds } from "../core/format.js";
import t from "../phrases/batch.js";
import planWord from "../phrases/plan.js";
import { button, iconButton } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { badge } from "../ui/display.js";
import { field, form, textArea } from "../ui/fields.js";
import { player } from "../ui/media.js";
import { loaded } from "../ui/states.js";

export const itemName = (item, at) => item.name || t("video", { n: at + 1 });

export const batchTitle = (plan) => t("planTitle", { n: plan.items.length });

/** `live` is the plan's run. */
export const batchItems = (live) =>
  h(
    "ol.batch-items",
    live.step.plan.items.map((item, at) => {
      const name = itemName(item, at);
      return h(
        "li",
        h("span.ordinal", at + 1),
        h("div.grow", h("p.clipped", name), h("p.hint", `${seconds(item.seconds)} · ${credits(item.credits)}`)),
        item.lateShots.length > 0 && badge(t("late"), "warn"),
        iconButton("play", t("previewNamed", { name }), () => void openPreview(live, item, name), {
          kind: "quiet small",
        }),
        button(t("script"), () => void openScript(live, item, name), {
          kind: "quiet small",
          name: item.itemId,
          "aria-label": t("scriptNamed", { name }),
        }),
      );
    }),
  );

function openPreview(live, { itemId }, name) {
  const render = () => live.preview({ itemId });
  return dialog(name, () => [
    loaded(render, ({ videoUrl }) => player(videoUrl, name)),
    h("p.hint", planWord("previewNote")),
  ]);
}

const openScript = (live, { itemId, script, lateShots }, name) =>
  dialog(
    name,
    (close) => [
      lateShots.length > 0 && h("p.short", planWord("late", { shots: lateShots.join(", ") })),
      rewriting(script, (text) => live.edit({ itemId, script: text }).then(close)),
    ],
    { wide: true },
  );

export function rewriting(script, onsave) {
  const text = textArea(script, { rows: 14, required: true });
  return form(() => onsave(text.value), t("reprice"), field(t("script"), text));
}
