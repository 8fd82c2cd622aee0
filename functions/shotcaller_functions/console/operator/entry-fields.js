// The fields of a skill or a category.
import { h } from "../core/dom.js";
import t from "../phrases/library.js";
import inputName from "../phrases/skills.js";
import { checks, field, linesOf, pair, textArea, textInput } from "../ui/fields.js";
import { MODES, PRODUCT_FACTS, named, optionalChoice } from "./entries.js";

const LANGUAGES = ["en", "zh"];
const INPUTS = ["product", "selling_points", "audience", "image", "video", "script", "spoken_script"];
const VARIABLES = PRODUCT_FACTS.map((name) => `{{${name}}}`).join(" ");
const CHOICES = {
  videoType: ["voice_over", "multi_role_drama", "remake", "showcase", "personal_recommendation"],
  preferredMode: MODES,
  preferredWorkflow: ["story", "reference_video_remake", "script_to_video"],
  remakeRoute: ["ask", "original", "flexible", "script", "generate"],
};

/** Gives the form's `sections`, and `changes()`: only what was edited, so another operator's edits to the rest are kept. */
export function entryFields(kind, entry, library) {
  const skill = kind === "skills";
  const budgets = (entry || library[kind][0])?.budgets ?? {};
  const readers = [];
  const watch = (read, put) => readers.push({ read, put, first: JSON.stringify(read()) });
  const plain = (name, read) => watch(read, (body, value) => (body[name] = value));

  const bilingual = (name, make) =>
    pair(
      LANGUAGES.map((language) => {
        const control = make(entry?.[name]?.[language] ?? "", { lang: language });
        watch(
          () => control.value,
          (body, value) => (body[name] = { ...body[name], [language]: value }),
        );
        const label = t("inLanguage", { name: t(name), language: t(language) });
        return name in budgets ? budgeted(label, control, budgets[name].limit) : field(label, control);
      }),
    );
  const line = (name, maxlength, make = textInput) =>
    bilingual(name, (value, more) => make(value, { maxlength, ...more }));
  const text = (name) => bilingual(name, (value, more) => textArea(value, { rows: 6, ...more }));

  function identity() {
    const input = textInput("", {
      required: true,
      pattern: "[A-Za-z0-9][A-Za-z0-9_\\-]{0,63}",
      autocapitalize: "none",
    });
    plain("id", () => input.value);
    return field(t("id"), input, t("idHint"));
  }

  function one(name) {
    const control = optionalChoice(CHOICES[name], entry?.[name]);
    plain(name, () => control.value || null);
    return field(t(name), control);
  }

  function some(name, options, hint) {
    const chosen = entry?.[name] ?? [];
    const unlisted = chosen
      .filter((value) => !options.some(([listed]) => listed === value))
      .map((value) => [value, value]);
    const group = checks(t(name), [...options, ...unlisted], chosen, hint);
    plain(name, group.chosen);
    return group;
  }

  function words(name) {
    const control = textArea(entry?.[name]?.join("\n"), { rows: 6 });
    plain(name, () => linesOf(control.value));
    return field(t(name), control, t(`${name}Hint`));
  }

  const inputs = INPUTS.map((value) => [value, inputName(value)]);
  const section = (title, ...children) => h("section.card.stack", h("h2", title), children);
  const sections = [
    section(
      t("listing"),
      !entry && identity(),
      line("name", 80),
      skill && line("group", 80),
      line("description", 300, textArea),
    ),
    section(
      t("promptText"),
      h("p.hint", t("variables"), " ", h("code", VARIABLES)),
      text("systemFragment"),
      text("userFragment"),
      skill && text("promptTemplate"),
    ),
    skill
      ? section(
          t("behaviour"),
          pair(Object.keys(CHOICES).map(one)),
          some("requiredInputs", inputs),
          some("optionalInputs", inputs),
          some("appliesTo", named(library.categories), t("appliesToHint")),
        )
      : section(t("detection"), pair(words("aliases"), words("markers"))),
  ];

  function changes() {
    const body = {};
    for (const { read, put, first } of readers) if (JSON.stringify(read()) !== first) put(body, read());
    return body;
  }

  return { sections, changes };
}

/** Counts code points, as the server does. */
function budgeted(label, control, limit) {
  const counter = h("span.budget");
  function count() {
    const used = [...control.value.trim()].length;
    const over = used - limit;
    counter.textContent = over > 0 ? t("over", { used, limit, n: over }) : t("used", { used, limit });
    counter.classList.toggle("short", over > 0);
    counter.style.setProperty("--share", Math.min(1, used / limit));
    control.setCustomValidity(over > 0 ? counter.textContent : "");
    control.setAttribute("aria-invalid", over > 0);
  }
  control.addEventListener("input", count);
  count();
  return field(label, control, counter);
}
