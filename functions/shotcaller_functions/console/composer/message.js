// What is sent for a draft: `{ text, skills, files }`.
import batchWord from "../phrases/batch.js";
import t from "../phrases/chat.js";
import { ALL } from "./attachments.js";

/** The words for files that are sent without any. */
export const impliedBy = (files) => {
  if (files.some((file) => file.chosen === ALL)) return batchWord("fromScripts");
  const kind = ["video", "script", "image"].find((one) => files.some((file) => file.kind === one));
  return kind ? t(`from_${kind}`) : "";
};

export function bodyOf({ text, skills, files }) {
  const sheet = files.find((file) => file.scripts);
  return {
    message: text,
    skills: skills.map(({ id }) => ({ id })),
    assets: files.filter((file) => file.assetId).map(({ assetId }) => ({ assetId })),
    script: sheet?.scripts[sheet.chosen]?.text,
    scripts: sheet?.chosen === ALL ? sheet.scripts.map(({ name, text: script }) => ({ name, script })) : undefined,
  };
}
