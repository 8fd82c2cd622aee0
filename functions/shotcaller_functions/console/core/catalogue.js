// The public lists, which rarely change.
import { api } from "./api.js";
import { language } from "./i18n.js";

const KEPT_MS = 60_000;
const kept = new Map();

async function whole(path, key, cursor) {
  const answer = await api.get(path, { query: { cursor, limit: 1000 } });
  return [...answer[key], ...(answer.nextCursor ? await whole(path, key, answer.nextCursor) : [])];
}

function listed(path, key) {
  const name = `${key}:${language}`;
  if (!kept.has(name)) {
    const forget = () => kept.delete(name);
    kept.set(name, whole(path, key));
    kept.get(name).then(() => setTimeout(forget, KEPT_MS), forget);
  }
  return kept.get(name);
}

export const models = () => listed("public/models", "models");
export const skills = () => listed("public/assistant-skills", "skills");
export const categories = () => listed("public/assistant-category-packs", "categories");

/** Whether a search finds the skill, by its name in either language among others. */
export const skillMatches = ({ id, name, group, names = {} }, words, more = "") =>
  [id, name, group, names.en, names.zh, more].join("\n").toLowerCase().includes(words.toLowerCase());

/** After an edit to the library. */
export const forgetCatalogue = () => kept.clear();
