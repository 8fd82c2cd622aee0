// The saved product that a conversation's messages are about. The tab remembers it.
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { kept } from "../core/kept.js";
import { go } from "../core/router.js";
import t from "../phrases/products.js";
import { select } from "../ui/fields.js";

export function startWithProduct({ productId }) {
  kept("product").set(productId);
  go("/");
}

/** Empty for a user without products. The element's `chosen()` is the product's id. */
export function productPicker(conversation, sender) {
  const element = h("div.contents");
  const saved = kept("product", conversation);
  let chosen = saved.get();

  function choose(id) {
    chosen = id || null;
    saved.set(chosen);
  }

  function draw({ products }) {
    if (!products.some(({ productId }) => productId === chosen)) choose(null);
    const options = [["", t("noProduct")], ...products.map(({ productId, productName }) => [productId, productName])];
    fill(
      element,
      products.length > 0 &&
        select(options, chosen, choose, { class: "bare product-picker", "aria-label": t("product") }),
    );
  }

  sender.watch(() => saved.set(chosen));
  api.get("account/products", { query: { limit: 250 }, signal: conversation.signal }).then(draw, () => {});
  element.chosen = () => chosen ?? undefined;
  return element;
}
