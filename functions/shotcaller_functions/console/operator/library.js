// Skills and categories, in the order in which users see them.
import { api, at } from "../core/api.js";
import { forgetCatalogue } from "../core/catalogue.js";
import { h, slot } from "../core/dom.js";
import { dotted, when } from "../core/format.js";
import t from "../phrases/library.js";
import { busyWith, iconButton, linkButton } from "../ui/buttons.js";
import { deleteButton } from "../ui/dialog.js";
import { badge } from "../ui/display.js";
import { page, pagedList } from "../ui/page.js";
import { empty, loaded } from "../ui/states.js";
import { tabs } from "../ui/tabs.js";
import { compiledPrompt } from "./compiled-prompt.js";
import { inWords, readLibrary } from "./entries.js";

export default ({ query, signal }) =>
  page(
    { title: t("library"), lead: t("lead") },
    tabs("/admin/library", query, t("library"), {
      skills: [t("skills"), () => entryList("skills", signal)],
      categories: [t("categories"), () => entryList("categories", signal)],
      prompt: [t("compiled"), () => anyPrompt(signal)],
      warnings: [t("warnings"), () => turnWarnings(signal)],
    }),
  );

const anyPrompt = (signal) => [
  h("h2.unseen", t("compiled")),
  loaded(
    () => readLibrary(signal),
    (library) => compiledPrompt(library, { skills: [] }, signal),
  ),
];

function entryList(kind, signal) {
  const list = slot();
  const read = async () => (await api.get(`admin/${kind}`, { signal }))[kind];
  const add = () => linkButton(t(`add_${kind}`), `#/admin/library/${kind}`, { kind: "primary", icon: "plus" });

  /** The list is read again even after a refusal, since another operator may have changed it. */
  async function change(request) {
    try {
      await request;
    } finally {
      forgetCatalogue();
      draw(await read(), true);
    }
  }

  let drawn = 0;
  const draw = (entries, changed) =>
    list.show(changed && ++drawn, () =>
      entries.length
        ? [
            h("div.row.apart", h("p.muted", t(`about_${kind}`)), add()),
            h(
              "ol.list",
              entries.map((entry) => entryRow(kind, entry, entries, change)),
            ),
          ]
        : empty("hash", t(`no_${kind}`), t(`about_${kind}`), add()),
    );
  return loaded(read, draw);
}

function entryRow(kind, entry, entries, change) {
  const { id, enabled } = entry;
  const name = inWords(entry.name);
  const path = at`admin/${kind}/${id}`;
  const place = entries.indexOf(entry);

  function mover(way, step) {
    const ids = entries
      .filter((one) => one !== entry)
      .map((one) => one.id)
      .toSpliced(place + step, 0, id);
    return iconButton("back", t(way, { name }), () => change(api.post(`admin/${kind}/reorder`, { ids })), {
      kind: `quiet small ${way}`,
      name: `${way} ${id}`,
      disabled: !entries[place + step],
    });
  }

  const toggle = h("input.switch", {
    type: "checkbox",
    role: "switch",
    checked: enabled,
    name: `enabled ${id}`,
    "aria-label": t("offer", { name }),
  });
  toggle.addEventListener(
    "change",
    busyWith(toggle, () => change(api.patch(path, { enabled: toggle.checked }))),
  );
  return h(
    "li.list-row.wrapping",
    h(
      "div.grow",
      h(
        "p.row",
        h("a.entry-name", { href: `#/admin/library/${kind}/${id}` }, name),
        !enabled && badge(t("disabled")),
        entry.warnings.length > 0 && badge(t("warningCount", { n: entry.warnings.length }), "warn"),
      ),
      h("p.hint.clipped", dotted(entry.group && inWords(entry.group), inWords(entry.description)) || id),
    ),
    h(
      "div.row.tools",
      toggle,
      mover("up", -1),
      mover("down", 1),
      deleteButton(name, t(`delete_${kind}`), () => change(api.delete(path))),
    ),
  );
}

const turnWarnings = (signal) =>
  pagedList({
    path: "admin/prompt-warnings",
    key: "warnings",
    item: ({ message, id, lastAt }) =>
      h("li.list-row", h("div.grow", h("p", message), h("p.hint", id)), h("time", when(lastAt))),
    none: empty("check", t("noWarnings"), t("noWarningsText")),
    signal,
  });
