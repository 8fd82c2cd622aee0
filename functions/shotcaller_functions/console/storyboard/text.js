// A script as it is read, and not edited.
import { h } from "../core/dom.js";
import { dotted, seconds } from "../core/format.js";
import t from "../phrases/chat.js";

export const lengthOf = (script) => script.shots.reduce((sum, shot) => sum + (shot.seconds ?? 0), 0);

export function sizeOf(script) {
  const [n, length] = [script.shots.length, lengthOf(script)];
  return dotted(n > 0 && t("shots", { n }), length > 0 && seconds(length));
}

export function scriptBody({ shots, notes }) {
  if (!shots.length) return h("p.excerpt.prose", notes);
  return h(
    "ol.excerpt.shot-lines",
    shots.map(({ title, seconds: length, visual, dialogue }, at) =>
      h(
        "li",
        h("p", h("strong", `${at + 1}. ${title}`), length && h("span.muted", ` ${seconds(length)}`)),
        h("p.prose", visual),
        dialogue && h("p.prose.muted", dialogue),
      ),
    ),
  );
}
