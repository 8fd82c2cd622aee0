// One shot, edited in place. A field is saved when the user leaves it, or after a reload that came first.
import { h, slot } from "../core/dom.js";
import { kept } from "../core/kept.js";
import { debounced } from "../core/timing.js";
import t from "../phrases/storyboard.js";
import { button, iconButton } from "../ui/buttons.js";
import { bar, notice } from "../ui/display.js";
import { growing } from "../ui/growing.js";

const LONGEST = 4000;

/** Gives `{ element, update(script) }` for shot `n`, counted from 1. */
export function shotCard(n, editor) {
  const named = (name) => ({ "aria-label": t("ofShot", { part: t(name), n }), placeholder: t(`${name}_empty`) });
  const line = (input) => ({ input, set: (value) => (input.value = value) });
  const parts = {
    title: line(h("input.shot-title", { ...named("title"), maxlength: 200 })),
    seconds: line(
      h("input.shot-seconds", { ...named("seconds"), type: "number", min: 0.1, step: "any", inputmode: "decimal" }),
    ),
    visual: growing({ ...named("visual"), maxlength: LONGEST }),
    dialogue: growing({ ...named("dialogue"), maxlength: LONGEST }),
  };
  const [extras, meter, problem] = [slot(), slot("div.meter"), slot()];
  const remove = iconButton("trash", t("removeShot", { n }), () => editor.removeShot(n), { kind: "quiet small" });
  /** What was typed and is not saved yet. */
  const typed = new Map();
  const saved = kept(`shot-${n}`, editor.conversation);
  let script;

  const keep = () => saved.set(typed.size ? { edit: Object.fromEntries(typed), on: script.shots[n - 1] } : null);

  const showMeter = (shown) => meter.show(shown.speech[n - 1], () => fitMeter(shown.speech[n - 1]));

  const measure = debounced(150, async () => {
    const asked = JSON.stringify([...typed]);
    const tried = typed.size && (await editor.tryShot(n, Object.fromEntries(typed)).catch(() => null));
    if (tried && asked === JSON.stringify([...typed])) showMeter(tried);
  });

  async function save() {
    const edit = Object.fromEntries(typed);
    if (!typed.size) return update(script);
    try {
      await editor.editShot(n, edit);
      for (const [name, value] of Object.entries(edit)) if (typed.get(name) === value) typed.delete(name);
      problem.show(null, () => null);
      update(script);
    } catch (error) {
      notSaved(error.message);
    }
  }

  function notSaved(why) {
    const actions = [button(t("saveAgain"), save, { kind: "small" }), button(t("revert"), revert, { kind: "small" })];
    problem.show(why, () => notice("bad", h("p", t("notSaved"), " ", why), h("div.row", actions)));
  }

  /** It is saved at once, or Confirm would buy something else than is shown. On a shot that has changed, the user decides. */
  function resume({ edit, on }) {
    const shot = script.shots[n - 1];
    for (const [name, value] of Object.entries(edit)) {
      if (same(value, shot[name])) continue;
      typed.set(name, value);
      if (name === "fields") extras.show(value, () => extraRows(value));
      else parts[name].set(value);
    }
    if (!typed.size) return;
    // Saving redraws the storyboard, which is being drawn.
    if (same(on, shot)) queueMicrotask(save);
    else notSaved(t("changedSince"));
  }

  function revert() {
    typed.clear();
    problem.show(null, () => null);
    extras.show(null, () => null);
    update(script);
  }

  /** `read` gives undefined for what cannot be saved, and the field then goes back to what it was. */
  function bind(input, name, read) {
    input.addEventListener("input", () => {
      if (read() === undefined) typed.delete(name);
      else typed.set(name, read());
      keep();
      measure();
    });
    input.addEventListener("change", save);
  }

  function extraRows(fields) {
    const boxes = fields.map(({ label }, at) =>
      growing({ name: `field-${at}`, "aria-label": t("ofShot", { part: label, n }), maxlength: LONGEST }),
    );
    const read = () =>
      fields.map(({ label }, at) => ({ label, text: boxes[at].input.value.trim() })).filter(({ text }) => text);
    return fields.map(({ label, text }, at) => {
      boxes[at].set(text);
      bind(boxes[at].input, "fields", read);
      return row(label, boxes[at]);
    });
  }

  function update(latest) {
    const interrupted = !script && saved.get();
    script = latest;
    const shot = script.shots[n - 1];
    if (!shot) return;
    for (const [name, part] of Object.entries(parts)) {
      const value = String(shot[name] ?? "");
      if (!typed.has(name) && part.input.value !== value) part.set(value);
    }
    if (!typed.has("fields")) extras.show(shot.fields, () => extraRows(shot.fields));
    if (interrupted) resume(interrupted);
    if (!typed.size) showMeter(script);
    keep();
    remove.hidden = script.shots.length === 1;
  }

  const length = ({ valueAsNumber }) => (valueAsNumber >= 0.1 ? valueAsNumber : undefined);
  for (const [name, { input }] of Object.entries(parts)) {
    bind(input, name, () => (name === "seconds" ? length(input) : input.value));
  }
  const element = h(
    "li.shot",
    h("div.shot-head", h("span.ordinal", n), parts.title.input, parts.seconds.input, h("span.hint", t("unit")), remove),
    row(t("visual"), parts.visual),
    row(t("dialogue"), parts.dialogue),
    extras,
    meter,
    problem,
  );
  return { element, update };
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

const row = (label, box) => h("div.shot-row", h("span.eyebrow", label), box.element);

/** A silent shot has none. */
function fitMeter({ count, limit, unit } = {}) {
  if (!count) return null;
  const over = count > limit;
  return [
    bar(count / limit, t("fit"), over ? "bad" : "good"),
    h("span.hint", { class: over && "short" }, t(unit, { count, limit }), over && ` · ${t("over")}`),
  ];
}
