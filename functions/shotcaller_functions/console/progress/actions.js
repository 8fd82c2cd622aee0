// What can be done to a task, wherever it is shown.
import { download } from "../core/files.js";
import t from "../phrases/progress.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";

/** Saves its video, or each of its images. The task must be freshly read, since links expire. */
export async function downloadResult({ videoUrl, imageUrls = [videoUrl] }) {
  for (const url of imageUrls) await download(url);
}

/** Asks first, in the words `title` and `yes`. Once a cancellation is `requested`, it only says so. */
export function cancelButton(cancel, requested, { title, yes }) {
  const onclick = async () => (await ask(title, t("cancelText"), yes, "danger")) && cancel();
  return button(t(requested ? "cancelling" : "cancel"), onclick, {
    kind: "quiet small",
    name: "cancel",
    disabled: requested,
  });
}
