// The address's fragment names the view: `#/c/conv_1?tab=x`.
import { inTab } from "./storage.js";

export function currentRoute(routes) {
  const [path, search] = (location.hash.slice(1) || "/").split("?");
  for (const route of routes) {
    const found = path.match(new RegExp(`^${route.path.replace(/:(\w+)/g, "(?<$1>[\\w-]+)")}$`));
    if (found) return { route, params: { ...found.groups }, query: new URLSearchParams(search) };
  }
  return null;
}

export function go(path) {
  if (location.hash === `#${path}`) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = path;
}

/** Gives the present view another address, without drawing it anew. */
export function rename(path) {
  inTab.set("renamed", { from: location.hash, to: path });
  history.replaceState(null, "", `#${path}`);
}

/** A reload that began just before a `rename` asks for the old address. */
export function resumeRenamed() {
  const renamed = inTab.get("renamed");
  const forget = () => inTab.set("renamed", null);
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (reloaded && renamed?.from === location.hash) rename(renamed.to);
  forget();
  addEventListener("hashchange", forget);
}

export const setTitle = (title) => (document.title = `${title} · Shotcaller`);
