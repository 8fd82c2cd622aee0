// Adding or editing one skill or category, above the prompt that it compiles to.
import { api, at } from "../core/api.js";
import { forgetCatalogue } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { rename } from "../core/router.js";
import t from "../phrases/library.js";
import { linkButton } from "../ui/buttons.js";
import { notice, warnings } from "../ui/display.js";
import { form } from "../ui/fields.js";
import { guardLeaving } from "../ui/leaving.js";
import { page } from "../ui/page.js";
import { empty, loaded } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { compiledPrompt } from "./compiled-prompt.js";
import { inWords, readLibrary } from "./entries.js";
import { entryFields } from "./entry-fields.js";

export default function view({ params: { kind, id }, signal }) {
  const back = { label: t(kind), href: `#/admin/library?tab=${kind}` };
  const element = loaded(() => readLibrary(signal), draw);
  let stripped = 0;

  function draw(library) {
    const entry = id && library[kind]?.find((one) => one.id === id);
    if (!Object.hasOwn(library, kind) || (id && !entry))
      return empty("hash", t("gone"), t("goneText"), linkButton(t("library"), "#/admin/library"));
    const fields = entryFields(kind, entry, library);
    guardLeaving(() => Object.keys(fields.changes()).length > 0, signal);
    const chosen = kind === "skills" ? { skills: [id] } : { skills: [], categoryId: id };
    return page(
      { back, title: entry ? inWords(entry.name) : t(`add_${kind}`), lead: id },
      stripped > 0 && notice("warn", t("stripped", { n: stripped })),
      entry && warnings(entry.warnings.map(({ message }) => message)),
      h(
        "div.entry-form",
        form(() => save(fields.changes()), t("save"), fields.sections),
      ),
      entry &&
        h(
          "section.stack",
          h("div", h("h2", t("compiled")), h("p.muted", t("asSaved"))),
          compiledPrompt(library, chosen, signal),
        ),
    );
  }

  async function save(changes) {
    const saved = await (id ? api.patch(at`admin/${kind}/${id}`, changes) : api.post(`admin/${kind}`, changes));
    guardLeaving(() => false, signal);
    forgetCatalogue();
    ({ stripped } = saved);
    id = (saved.skill ?? saved.category).id;
    rename(`/admin/library/${kind}/${id}`);
    await element.reload();
    toast(stripped ? t("stripped", { n: stripped }) : t("saved"));
    element.querySelector("[type=submit]")?.focus({ preventScroll: true });
  }

  return element;
}
