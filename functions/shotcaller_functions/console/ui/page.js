// The frame of an ordinary view, and its lists.
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import t from "../phrases/common.js";
import { button, linkButton } from "./buttons.js";
import { loaded } from "./states.js";

export const page = ({ title, lead, actions, back }, ...children) =>
  h(
    "div.page",
    back && linkButton(back.label, back.href, { kind: "quiet small back-link", icon: "back" }),
    h("header.page-head", h("div", h("h1", title), lead && h("p.muted", lead)), h("div.row", actions)),
    children,
  );

/** A list route, a page at a time. `key` names the answer's list, `item(one, answer)` draws an `li`, and `none` is the empty state. */
export function pagedList({ path, key, item, none, signal, list = "ul.list", limit = 24 }) {
  const read = (cursor) => api.get(path, { query: { limit, cursor }, signal });
  const drawn = (answer) => answer[key].map((one) => item(one, answer));
  return loaded(read, (first) => {
    if (!first[key].length && !first.nextCursor) return none;
    let cursor = first.nextCursor;
    const items = h(list, drawn(first));
    const more = button(
      t("more"),
      async () => {
        const next = await read(cursor);
        items.append(...drawn(next));
        cursor = next.nextCursor;
        more.hidden = !cursor;
      },
      { kind: "more", hidden: !cursor },
    );
    return [items, more];
  });
}

/** A list's item that leads to `path`. */
export const linkRow = (path, ...children) => h("li", h("a.list-row", { href: `#${path}` }, children));
