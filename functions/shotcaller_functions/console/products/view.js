// Saved products, and beside them the documents.
import { api, at } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import t from "../phrases/products.js";
import { button } from "../ui/buttons.js";
import { deleteButton, dialog } from "../ui/dialog.js";
import { badge } from "../ui/display.js";
import { field, form, linesOf, pair, textArea, textInput } from "../ui/fields.js";
import { page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";
import { tabs } from "../ui/tabs.js";
import { documents } from "./documents.js";
import { startWithProduct } from "./picker.js";

const POINTS_SHOWN = 4;

export default ({ query, signal }) =>
  page(
    { title: t("products"), lead: t("lead") },
    tabs("/products", query, t("products"), {
      products: [t("savedProducts"), () => products(signal)],
      documents: [t("documents"), () => documents(signal)],
    }),
  );

function products(signal) {
  const element = h("div.stack.products");
  const edit = async (product) => (await openProduct(product)) && draw();
  const add = (kind) => button(t("add"), () => void edit({}), { kind, icon: "plus" });

  const remove = ({ productId }) => api.delete(at`account/products/${productId}`).then(draw);

  const draw = () =>
    fill(
      element,
      h("div.row.apart.products-head", h("p.muted", t("pickHint")), add("primary")),
      pagedList({
        path: "account/products",
        key: "products",
        list: "ul.shelf",
        item: (product) => productCard(product, edit, remove),
        none: empty("tag", t("none"), t("noneText"), add("primary")),
        signal,
      }),
    );
  return draw();
}

function productCard(product, edit, remove) {
  const { productName: name, category, audience, brandTone, sellingPoints } = product;
  const hidden = sellingPoints.length - POINTS_SHOWN;
  return h(
    "li.card.stack",
    h("div.row.apart", h("h2", name), category && badge(category)),
    sellingPoints.length > 0 &&
      h(
        "ul.points",
        sellingPoints.slice(0, POINTS_SHOWN).map((point) => h("li", point)),
      ),
    h("p.hint", dotted(hidden > 0 && t("morePoints", { n: hidden }), audience, brandTone)),
    h(
      "footer.row",
      h(
        "div.grow",
        button(t("use"), () => startWithProduct(product), { kind: "small", icon: "film" }),
      ),
      button(t("edit"), () => void edit(product), { kind: "quiet small", "aria-label": t("editNamed", { name }) }),
      deleteButton(name, t("deleteText"), () => remove(product)),
    ),
  );
}

/** Resolves to the saved product. */
function openProduct(product) {
  const line = (name, more) =>
    textInput(product[name] ?? "", { maxlength: 500, placeholder: t(`${name}_example`), ...more });
  const lines = {
    productName: line("productName", { required: true, autofocus: true }),
    category: line("category"),
    audience: line("audience"),
    brandTone: line("brandTone"),
  };
  const points = textArea(product.sellingPoints?.join("\n"), { rows: 4, placeholder: t("sellingPoints_example") });
  const labelled = (name) => field(t(name), lines[name]);

  function save() {
    const body = { sellingPoints: linesOf(points.value) };
    for (const [name, input] of Object.entries(lines)) body[name] = input.value.trim();
    return product.productId
      ? api.put(at`account/products/${product.productId}`, body)
      : api.post("account/products", body);
  }

  return dialog(
    t(product.productId ? "editTitle" : "add"),
    (close) =>
      form(
        () => save().then(close),
        t("save"),
        pair(labelled("productName"), labelled("category")),
        field(t("sellingPoints"), points, t("sellingPointsHint")),
        pair(labelled("audience"), labelled("brandTone")),
      ),
    { wide: true },
  );
}
