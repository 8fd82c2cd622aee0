// A chip for each file beside a message.
import { fill, h, slot } from "../core/dom.js";
import batchWord from "../phrases/batch.js";
import t from "../phrases/chat.js";
import { iconButton } from "../ui/buttons.js";
import { bar, folded } from "../ui/display.js";
import { select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { ALL } from "./attachments.js";

export const FILE_ICONS = { image: "image", video: "film", script: "file" };

export function attachmentList(attachments) {
  const element = h("ul.attachments");
  const drawn = new WeakMap();
  const chip = (item) => {
    if (!drawn.has(item)) drawn.set(item, attachmentChip(item, attachments));
    return drawn.get(item)();
  };
  attachments.watch(() => (fill(element, attachments.items.map(chip)).hidden = !attachments.items.length));
  return element;
}

/** Gives the function that brings the chip up to date. */
function attachmentChip(item, attachments) {
  const state = slot();
  const remove = () => attachments.set(attachments.items.filter((other) => other !== item));
  const element = h(
    "li.attachment",
    h(
      "span.attachment-picture",
      item.thumbnail ? h("img", { src: item.thumbnail, alt: "" }) : icon(FILE_ICONS[item.kind]),
    ),
    h("div.grow", h("p.clipped", item.name), state),
    iconButton("close", t("remove", { name: item.name }), remove, { kind: "quiet small" }),
  );
  return () => {
    state.show([item.share, item.error], () => stateOf(item, attachments));
    element.classList.toggle("spread", Boolean(item.error || item.warnings?.length));
    return element;
  };
}

function stateOf(item, attachments) {
  if (item.error) return h("p.hint.short", { role: "alert" }, item.error);
  if (item.share != null) return bar(item.share, t("uploading", { name: item.name }));
  if (!item.scripts) return h("p.hint", t("uploaded"));
  const named = item.scripts.map((script, at) => [at, `${script.name || at + 1} · ${t("shots", { n: script.shots })}`]);
  const choose = (at) => attachments.update(item, { chosen: Number(at) });
  return [
    named.length > 1
      ? select([[ALL, batchWord("allScripts", { n: named.length })], ...named], item.chosen, choose, {
          class: "bare",
          "aria-label": t("whichScript"),
        })
      : h("p.hint", t("shots", { n: item.scripts[0].shots })),
    item.warnings.length > 0 &&
      folded(
        t("warnings", { n: item.warnings.length }),
        item.warnings.map((text) => h("p.hint", text)),
      ),
  ];
}
