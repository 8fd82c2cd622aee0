// The frame around every view. On a phone the sidebar is a drawer.
import { loadAccount, refreshAccount } from "../core/account.js";
import { on } from "../core/bus.js";
import { h } from "../core/dom.js";
import { onReturn, persist } from "../core/timing.js";
import t from "../phrases/shell.js";
import { iconButton } from "../ui/buttons.js";
import { balance } from "./balance.js";
import { brand } from "./brand.js";
import { outlet } from "./outlet.js";
import { sidebar } from "./sidebar.js";

export function shell(signal) {
  const main = outlet(signal);
  const side = sidebar(signal);
  const menu = iconButton("menu", t("menu"), () => setDrawer(true), { "aria-expanded": false });
  const offline = h("p.offline", { hidden: true }, t("offline"));
  const content = h(
    "div.content",
    h("header.topbar", menu, brand(), balance(signal)),
    h("div", { role: "status" }, offline),
    main,
  );
  const skip = h("button.skip", { onclick: () => main.focus() }, t("skip"));
  const element = h("div.shell", skip, side, h("div.scrim", { onclick: () => setDrawer(false) }), content);

  function setDrawer(open) {
    if (open === content.inert) return;
    element.classList.toggle("drawer-open", open);
    menu.setAttribute("aria-expanded", open);
    content.inert = open;
    (open ? side.querySelector("a") : menu).focus();
  }

  side.addEventListener("click", (event) => event.target.closest("a") && setDrawer(false));
  side.addEventListener("keydown", (event) => event.key === "Escape" && setDrawer(false));
  matchMedia("(max-width: 860px)").addEventListener("change", () => setDrawer(false), { signal });
  on(
    "connection",
    (reached) => {
      // Any answer ends the notice, so something must keep asking.
      if (!reached && offline.hidden) persist(() => loadAccount(signal), { signal }).catch(() => {});
      offline.hidden = reached;
    },
    signal,
  );
  onReturn(refreshAccount, signal);
  return element;
}
