// Files to and from the bucket.
import t from "../phrases/common.js";
import { ApiError, api, noAnswer, reaching } from "./api.js";
import { h } from "./dom.js";

/** Gives the asset's id. `onprogress` is told the share that has been sent. */
export async function upload(file, { onprogress = () => {}, signal } = {}) {
  if (!file.size) throw new Error(t("emptyFile"));
  const slot = await api.post("upload", { filename: file.name, contentType: file.type, size: file.size }, { signal });
  const form = new FormData();
  for (const [name, value] of Object.entries(slot.upload.fields)) form.append(name, value);
  form.append("file", file, "upload");
  await new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    sending.onload = () => (sending.status < 300 ? resolve() : reject(refused(sending.status)));
    sending.onerror = () => reject(noAnswer());
    sending.onabort = () => reject(signal.reason);
    signal?.addEventListener("abort", () => sending.abort());
    sending.open("POST", slot.upload.url);
    sending.send(form);
  });
  return slot.assetId;
}

const refused = (status) => new ApiError(status, { code: "STORAGE", class: "temporary", message: t("storageRefused") });

export function save(blob, filename) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a signed link under the name that it carries. A browser would only open a link to another origin. */
export async function download(url) {
  const response = await reaching(fetch(url, { cache: "no-store" }));
  if (!response.ok) throw refused(response.status);
  const disposition = new URL(url).searchParams.get("response-content-disposition") ?? "";
  save(await reaching(response.blob()), decodeURIComponent(disposition.split("''")[1] ?? "shotcaller"));
}
