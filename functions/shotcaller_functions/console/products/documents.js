// The documents that a review can search and cite.
import { api, at } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { upload } from "../core/files.js";
import { when } from "../core/format.js";
import t from "../phrases/products.js";
import { button, fileButton } from "../ui/buttons.js";
import { ask, deleteButton, dialog } from "../ui/dialog.js";
import { bar, notice, warnings } from "../ui/display.js";
import { field, form, textArea, textInput } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { empty, loaded } from "../ui/states.js";
import { documentSearch } from "./search.js";

const PATH = "account/documents";
const READABLE = ".txt,.md,.csv,.tsv,.xlsx,.xls,.ods";

export function documents(signal) {
  const news = h("div.stack.tight");
  const shelf = loaded(() => api.get(PATH, { signal }), draw);
  let names = [];

  const mayTake = (name) =>
    !names.includes(name) || ask(t("replaceTitle", { name }), t("replaceText"), t("replaceYes"));

  async function addFiles(files) {
    fill(news);
    for (const file of files)
      if (await mayTake(file.name)) await addFile(file, news.appendChild(h("div.contents")), signal);
    await shelf.reload();
  }

  const remove = ({ id }) => api.delete(at`account/documents/${id}`).then(shelf.reload);

  function draw({ documents: held, limits }) {
    names = held.map(({ name }) => name);
    if (!held.length) return empty("file", t("noDocuments"), t("noDocumentsText"));
    return [
      h(
        "ul.list",
        held.map((one) => documentRow(one, remove)),
      ),
      h("p.hint", t("room", { n: held.length, most: limits.documents })),
      documentSearch(signal),
    ];
  }

  return h(
    "div.stack",
    h(
      "div.row.apart",
      h("p.muted", t("formats")),
      h(
        "div.row",
        button(t("paste"), () => void openPasting(mayTake).then((added) => added && shelf.reload())),
        fileButton(t("addFiles"), addFiles, { accept: READABLE, multiple: true, kind: "primary", icon: "upload" }),
      ),
    ),
    news,
    shelf,
  );
}

async function addFile(file, place, signal) {
  const { name } = file;
  const onprogress = (share) => fill(place, h("p.hint", name), bar(share, name));
  try {
    if (!READABLE.split(",").some((ending) => name.toLowerCase().endsWith(ending))) throw new Error(t("unreadable"));
    onprogress(0);
    const added = await api.post(PATH, { name, assetId: await upload(file, { onprogress, signal }) });
    fill(place, warnings(added.warnings.map((text) => `${name}: ${text}`)));
  } catch (error) {
    fill(place, notice("bad", h("strong", name), h("p", error.message)));
  }
}

const documentRow = (one, remove) =>
  h(
    "li.list-row",
    icon("file"),
    h("div.grow", h("p", one.name), h("p.hint", `${t("passages", { n: one.passages })} · ${when(one.addedAt)}`)),
    deleteButton(one.name, t("deleteDocumentText"), () => remove(one)),
  );

function openPasting(mayTake) {
  const name = textInput("", { required: true, maxlength: 200, autofocus: true });
  const text = textArea("", { required: true, rows: 10 });
  const add = async () => (await mayTake(name.value.trim())) && api.post(PATH, { name: name.value, text: text.value });
  return dialog(
    t("paste"),
    (close) =>
      form(
        () => add().then((added) => added && close(added)),
        t("save"),
        field(t("documentName"), name),
        field(t("documentText"), text),
      ),
    { wide: true },
  );
}
