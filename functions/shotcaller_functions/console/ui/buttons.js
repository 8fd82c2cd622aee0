import { h } from "../core/dom.js";
import { icon } from "./icons.js";
import { toastError } from "./toast.js";

/** A handler that ignores `control` until its work is done, and shows its failure. The control keeps the focus. */
export function busyWith(control, work) {
  return async (event) => {
    event?.preventDefault();
    if (control.getAttribute("aria-busy")) return;
    try {
      const working = work(event);
      if (working instanceof Promise) control.setAttribute("aria-busy", "true");
      await working;
    } catch (error) {
      toastError(error);
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

// The second click of a double click may land on a control that has just taken another's place, such as Confirm.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** `kind`: any of primary, quiet, danger, small, large. */
export function button(label, onclick, { kind = "", icon: name, ...attributes } = {}) {
  const element = h(
    "button.button",
    { type: "button", class: kind, ...attributes },
    name && icon(name),
    label && h("span", label),
  );
  if (onclick) element.addEventListener("click", busyWith(element, onclick));
  return element;
}

export const iconButton = (name, label, onclick, { kind = "quiet", ...attributes } = {}) =>
  button("", onclick, { kind: `${kind} square`, icon: name, "aria-label": label, title: label, ...attributes });

export const linkButton = (label, href, { kind = "", icon: name, ...attributes } = {}) =>
  h("a.button", { href, class: kind, ...attributes }, name && icon(name), label);

/** Opens the system's file chooser, and is busy until `onchosen(files)` is done. */
export function fileButton(label, onchosen, { accept, multiple, ...look }) {
  const input = h("input", { type: "file", accept, multiple, hidden: true });
  const element = button(label, () => input.click(), look);
  const take = busyWith(element, () => onchosen([...input.files]));
  input.addEventListener("change", () => {
    take();
    // Or the same file could not be chosen again.
    input.value = "";
  });
  return h("span.contents", element, input);
}
