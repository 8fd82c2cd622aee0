// Building elements. A string only ever becomes a text node.

const PROPERTIES = new Set(["value", "checked"]);

/** `h("p.note", { title, onclick, style: { "--share": 0.5 } }, ...children)`. The attributes are optional. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.append(...present(rest));
  for (const [name, value] of Object.entries(attributes)) set(element, name, value);
  return element;
}

function set(element, name, value) {
  if (value == null || (value === false && !name.startsWith("aria-"))) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (name === "class") element.classList.add(...value.split(" ").filter(Boolean));
  else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
  else if (PROPERTIES.has(name)) element[name] = value;
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

/** Sets an element's children. Those that stay are not moved, so they keep their focus and go on playing. */
export function fill(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const kept = new Set(wanted);
  [...parent.childNodes].filter((node) => !kept.has(node)).forEach((node) => node.remove());
  wanted.forEach(
    (node, at) => parent.childNodes[at] === node || parent.insertBefore(node, parent.childNodes[at] ?? null),
  );
  return parent;
}

// A link is signed afresh at each read, which is no reason to draw again.
const unsigned = (_, value) =>
  typeof value === "string" && value.includes("X-Amz-Signature=") ? value.split("?")[0] : value;

/** An element with `show(facts, draw)`, which redraws it when the facts differ. A control with a `name` keeps the focus. */
export function slot(selector = "div.contents", attributes = {}) {
  const element = h(selector, attributes);
  let shown;
  element.show = (facts, draw) => {
    const signature = JSON.stringify([facts], unsigned);
    if (signature === shown) return element;
    shown = signature;
    const name = element.contains(document.activeElement) && document.activeElement.getAttribute("name");
    fill(element, draw());
    if (name) element.querySelector(`[name="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
    return element;
  };
  return element;
}

let ids = 0;
export const uniqueId = () => `id-${++ids}`;
