// Forms and their controls.
import { fill, h, uniqueId } from "../core/dom.js";
import { busyWith, button } from "./buttons.js";
import { notice } from "./display.js";

export const textInput = (value = "", attributes = {}) => h("input", { value, autocomplete: "off", ...attributes });
export const textArea = (value = "", attributes = {}) => h("textarea", { value, rows: 3, ...attributes });
export const countInput = (value, attributes = {}) =>
  textInput(value, { type: "number", min: 0, max: 1e9, step: 1, inputmode: "numeric", ...attributes });

export function field(label, control, hint) {
  control.id ||= uniqueId();
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(
    "div.field",
    h("label", { for: control.id }, label),
    control,
    hint && h("p.hint", { id: `${control.id}-hint` }, hint),
  );
}

/** `options` are `[value, label]`. `onchange` is given the chosen value. */
export function select(options, value, onchange, attributes = {}) {
  const choices = options.map(([value, label]) => h("option", { value }, label));
  const changed = (event) => onchange?.(event.target.value);
  return h("select", { value: String(value ?? ""), onchange: changed, ...attributes }, choices);
}

export const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
export const pair = (...fields) => h("div.pair", fields);

/** Check boxes for `[value, label]`s. The element's `chosen()` gives the values that are ticked. */
export function checks(legend, options, chosen, hint) {
  const boxes = options.map(([value]) => h("input", { type: "checkbox", value, checked: chosen.includes(value) }));
  const element = h(
    "fieldset.checks",
    h("legend", legend),
    h(
      "div",
      options.map(([, label], at) => h("label.check", boxes[at], label)),
    ),
    hint && h("p.hint", hint),
  );
  element.chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  return element;
}

/** A form that shows a refusal above its button, where it stays while the user mends the cause. */
export function form(onsubmit, submitLabel, ...children) {
  const submitButton = button(submitLabel, null, { kind: "primary", type: "submit" });
  const problem = h("div.contents");
  async function submit() {
    fill(problem);
    try {
      await onsubmit();
    } catch (error) {
      if (!error.code) throw error;
      fill(problem, notice("bad", error.message)).firstChild.scrollIntoView({ block: "nearest" });
    }
  }
  return h("form.stack", { onsubmit: busyWith(submitButton, submit) }, children, problem, submitButton);
}
