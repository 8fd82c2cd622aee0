// What stands in for content: while it loads, when there is none, and when it could not be had.
import { fill, h } from "../core/dom.js";
import t from "../phrases/common.js";
import { button } from "./buttons.js";
import { icon } from "./icons.js";

export const loading = (rows = 3) =>
  h(
    "div.skeleton",
    { role: "status" },
    h("span.unseen", t("loading")),
    Array.from({ length: rows }, () => h("i")),
  );

export const empty = (name, title, text, action) =>
  h("div.state", h("div.state-icon", icon(name)), h("h2", title), text && h("p", text), action);

export function failure(error, retry) {
  const state = empty("alert", t("couldNotLoad"), error.message, retry && button(t("retry"), retry, { icon: "redo" }));
  state.setAttribute("role", "alert");
  return state;
}

/** Shows `draw(await load())`, with the loading and error states. The element's `reload()` does so again. */
export function loaded(load, draw) {
  const element = h("div.contents", loading());
  element.reload = async () => {
    try {
      fill(element, draw(await load()));
    } catch (error) {
      if (error.name !== "AbortError") fill(element, failure(error, element.reload));
      if (error.lost)
        addEventListener("online", () => element.querySelector(":scope > [role=alert]") && element.reload(), {
          once: true,
        });
    }
  };
  element.reload();
  return element;
}
