// The library as an operator has it. A text is `{ en, zh }`, and either stands in for an empty other.
import { api } from "../core/api.js";
import { language } from "../core/i18n.js";
import t from "../phrases/library.js";
import { select } from "../ui/fields.js";

export const MODES = ["standard", "story", "conversation", "script"];
/** What a library's text can say of the product, as `{{productName}}`. */
export const PRODUCT_FACTS = ["productName", "category", "sellingPoints", "audience", "brandTone"];

/** For a setting that may be left unset. */
export const optionalChoice = (values, chosen) =>
  select([["", t("notSet")], ...values.map((value) => [value, t(`is_${value}`)])], chosen);

export const inWords = (words) => words[language] || words.en || words.zh;
export const named = (entries) => entries.map(({ id, name }) => [id, inWords(name)]);

export async function readLibrary(signal) {
  const [{ skills }, { categories }] = await Promise.all(
    ["skills", "categories"].map((kind) => api.get(`admin/${kind}`, { signal })),
  );
  return { skills, categories };
}
