// Searching the documents, as a review does.
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import t from "../phrases/products.js";
import { busyWith, button } from "../ui/buttons.js";
import { textInput } from "../ui/fields.js";

export function documentSearch(signal) {
  const words = textInput("", {
    type: "search",
    required: true,
    maxlength: 600,
    placeholder: t("searchHint"),
    "aria-label": t("searchHint"),
  });
  const submit = button(t("search"), null, { type: "submit" });
  const found = h("div.stack.tight", { "aria-live": "polite" });
  async function look() {
    const { passages } = await api.get("account/documents/search", { query: { q: words.value }, signal });
    fill(
      found,
      passages.length
        ? passages.map(({ title, text }) => h("div.excerpt", h("p.eyebrow", title), h("p.prose", text)))
        : h("p.muted", t("nothingFound")),
    );
  }
  return [h("form.search", { role: "search", onsubmit: busyWith(submit, look) }, words, submit), found];
}
