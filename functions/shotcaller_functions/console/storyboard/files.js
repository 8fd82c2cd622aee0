// A script from a file, and back to one.
import { api, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { save, upload } from "../core/files.js";
import t from "../phrases/storyboard.js";
import { button, fileButton } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { warnings } from "../ui/display.js";
import { toast } from "../ui/toast.js";

export const SCRIPT_FILES = ".xlsx,.xls,.ods,.csv,.tsv,.txt,.md,.srt";

/** Gives `{ scripts: [{ name, text, shots }], warnings }`. */
export async function readScripts(file, options = {}) {
  const assetId = await upload(file, options);
  const read = await api.post("assistant/script/import", { assetId, filename: file.name }, { signal: options.signal });
  return {
    scripts: read.scripts.map(({ name, text, shots }) => ({ name, text, shots: shots.length })),
    warnings: read.warnings,
  };
}

export const importButton = (editor) =>
  fileButton(t("import"), ([file]) => bringIn(file, editor), {
    accept: SCRIPT_FILES,
    kind: "quiet small",
    icon: "upload",
  });

async function bringIn(file, editor) {
  const read = await readScripts(file);
  const plain = read.scripts.length === 1 && !read.warnings.length;
  const chosen = plain
    ? read.scripts[0]
    : await dialog(file.name, (close) => [
        warnings(read.warnings),
        read.scripts.map((script, at) =>
          button(t("useImported", { name: script.name || at + 1, n: script.shots }), () => close(script)),
        ),
      ]);
  if (!chosen) return;
  await editor.replace(chosen.text);
  toast(t("imported"));
}

export const openExport = (conversation) =>
  dialog(t("export"), (close) =>
    h(
      "div.options",
      ["xlsx", "csv", "srt", "txt"].map((format) =>
        button(t(format), () => exportAs(format, conversation).then(close), { icon: "download" }),
      ),
    ),
  );

async function exportAs(format, { id, title }) {
  const response = await request("POST", "assistant/script/export", { body: { format, conversationId: id } });
  save(await response.blob(), `${title}.${format}`);
  for (const warning of JSON.parse(response.headers.get("X-Warnings") ?? "[]")) setTimeout(toast, 0, warning);
}
