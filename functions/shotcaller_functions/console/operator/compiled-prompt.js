// What a model would be told for a choice of skills, category and product.
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { coalesced, debounced } from "../core/timing.js";
import t from "../phrases/library.js";
import productWord from "../phrases/products.js";
import { badge, folded, warnings } from "../ui/display.js";
import { checks, field, pair, select, textInput } from "../ui/fields.js";
import { failure, loading } from "../ui/states.js";
import { MODES, PRODUCT_FACTS, named, optionalChoice } from "./entries.js";

export function compiledPrompt(library, chosen, signal) {
  const mode = optionalChoice(MODES);
  const category = select(
    [["", t("detect")], ["none", t("noCategory")], ...named(library.categories)],
    chosen.categoryId,
  );
  const skills = checks(t("skills"), named(library.skills), chosen.skills);
  const facts = Object.fromEntries(
    PRODUCT_FACTS.map((name) => [name, textInput(productWord(`${name}_example`), { maxlength: 500 })]),
  );
  const result = h("div.stack", loading(2));

  // The library's text follows the platform's long rules.
  function show(preview) {
    const system = fill(result, shown(preview)).querySelector("pre");
    system.scrollTop = system.scrollHeight;
  }

  const compile = coalesced(async () => {
    const filled = Object.entries(facts).filter(([, input]) => input.value);
    const productContext = Object.fromEntries(
      filled.map(([name, { value }]) => [name, name === "sellingPoints" ? [value] : value]),
    );
    const body = {
      mode: mode.value || null,
      categoryId: category.value || null,
      skills: skills.chosen(),
      productContext,
    };
    await api
      .post("admin/prompts/preview", body, { signal })
      .then(show, (error) => fill(result, failure(error, compile)));
  });

  compile();
  return h(
    "div.card.stack",
    h(
      "div.stack",
      { oninput: debounced(300, compile) },
      pair(field(t("mode"), mode), field(t("category"), category)),
      folded(t("chooseSkills"), skills),
      folded(t("sampleProduct"), pair(Object.entries(facts).map(([name, input]) => field(productWord(name), input)))),
    ),
    result,
  );
}

function shown({ system, guidance, layers, conflict, warnings: noted }) {
  const side = (name, text) =>
    h(
      "div.stack.tight",
      h(
        "div.row",
        h("h3", t(name)),
        layers
          .filter((layer) => layer.side === name)
          .map(({ kind, id, chars }) =>
            badge(
              `${id} · ${t("characters", { n: chars })}`,
              ["skill", "category"].includes(kind) ? "good" : "neutral",
            ),
          ),
      ),
      h("pre.excerpt.compiled", { tabindex: 0, role: "region", "aria-label": t(name) }, text),
    );
  return [
    warnings([
      ...noted.map(({ message }) => message),
      ...(conflict.length ? [t("conflict", { ids: conflict.join(", ") })] : []),
    ]),
    side("system", system),
    side("user", JSON.stringify(guidance, null, 2)),
  ];
}
