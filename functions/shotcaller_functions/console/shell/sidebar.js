import { api } from "../core/api.js";
import { on } from "../core/bus.js";
import { fill, h } from "../core/dom.js";
import { go } from "../core/router.js";
import t from "../phrases/shell.js";
import { iconButton, linkButton } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";
import { balance } from "./balance.js";
import { brand } from "./brand.js";
import { allowedRoutes } from "./outlet.js";
import { openSettings } from "./settings.js";

const RECENT = 12;

export function sidebar(signal) {
  const listed = allowedRoutes().filter((route) => route.icon);
  const link = (route) => h("a.nav-link", { href: `#${route.path}` }, icon(route.icon), h("span", t(route.title)));
  const recent = h("div");
  const element = h(
    "nav.sidebar",
    { "aria-label": t("menu") },
    brand(),
    linkButton(t("newVideo"), "#/", { icon: "plus", onclick: startAfresh }),
    h(
      "div.nav-scroll",
      group("", listed.filter((route) => !route.operator).map(link)),
      group(t("operator"), listed.filter((route) => route.operator).map(link)),
      recent,
    ),
    h(
      "div.sidebar-foot",
      balance(signal),
      iconButton("settings", t("settings"), () => void openSettings()),
    ),
  );

  function markCurrent() {
    for (const one of element.querySelectorAll(".nav-link")) {
      one.setAttribute("aria-current", `${location.hash.split("?")[0]}/`.startsWith(`${one.hash}/`) && "page");
    }
  }

  async function listRecent() {
    const answer = await api.get("assistant/conversations", { query: { limit: RECENT }, signal }).catch(() => null);
    if (!answer) return;
    const links = answer.conversations.map(({ id, title }) =>
      h("a.nav-link", { href: `#/c/${id}`, title }, h("span", title)),
    );
    fill(recent, group(t("recent"), links));
    markCurrent();
  }

  addEventListener("hashchange", markCurrent, { signal });
  on("conversations", listRecent, signal);
  markCurrent();
  listRecent();
  return element;
}

/** A link to the present address would do nothing. */
function startAfresh(event) {
  if (location.hash !== "#/") return;
  event.preventDefault();
  go("/");
}

const group = (title, links) => links.length > 0 && h("div.nav-group", title && h("p.eyebrow", title), links);
