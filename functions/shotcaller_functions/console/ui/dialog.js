import { h, uniqueId } from "../core/dom.js";
import t from "../phrases/common.js";
import { button, iconButton } from "./buttons.js";

/** Opens a modal dialog. `draw(close)` gives its content. Resolves to what `close` was given, or to undefined. */
export function dialog(title, draw, { wide = false } = {}) {
  return new Promise((resolve) => {
    const id = uniqueId();
    const element = h("dialog.dialog", { "aria-labelledby": id, class: wide && "wide" });
    const open = new AbortController();
    const close = (answer) => {
      element.close();
      element.remove();
      open.abort();
      resolve(answer);
    };
    element.addEventListener("close", () => close());
    // A stray click must not throw away what was typed, nor a double click close what it has just opened.
    element.addEventListener(
      "mousedown",
      (event) => event.detail < 2 && isOutside(event, element) && !element.querySelector("form, textarea") && close(),
    );
    addEventListener("hashchange", () => close(), { signal: open.signal });
    element.append(
      h(
        "header",
        h("h2", { id }, title),
        iconButton("close", t("close"), () => close()),
      ),
      h("div.dialog-body.stack", draw(close)),
    );
    document.body.append(element);
    element.showModal();
  });
}

function isOutside({ clientX: x, clientY: y, target }, element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return target === element && (x < left || x > right || y < top || y > bottom);
}

/** Resolves to true if the user agrees. */
export const ask = (title, text, yes, kind = "primary") =>
  dialog(title, (close) => [
    h("p", text),
    h(
      "div.row.end",
      button(t("notNow"), () => close(false)),
      button(yes, () => close(true), { kind }),
    ),
  ]);

/** Asks first. `consequence` says what deleting means. */
export function deleteButton(name, consequence, remove) {
  const onclick = async () =>
    (await ask(t("deleteTitle", { name }), consequence, t("deleteYes"), "danger")) && remove();
  return iconButton("trash", t("deleteNamed", { name }), onclick, { kind: "quiet small" });
}
