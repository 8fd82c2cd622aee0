import { h } from "../core/dom.js";
import t from "../phrases/chat.js";
import { icon } from "../ui/icons.js";

/** Makes `area` take dropped files. */
export function acceptDrops(area, onfiles) {
  const veil = h("div.drop-veil", { hidden: true }, icon("upload"), t("drop"));
  const withFiles = (act) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    act(event);
  };
  area.addEventListener(
    "dragover",
    withFiles(() => (veil.hidden = false)),
  );
  area.addEventListener(
    "drop",
    withFiles((event) => {
      veil.hidden = true;
      onfiles(event.dataTransfer.files);
    }),
  );
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  area.append(veil);
}
