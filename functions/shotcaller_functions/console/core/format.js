import t from "../phrases/common.js";
import { language } from "./i18n.js";

export const credits = (n) => t("credits", { n });
export const seconds = (n) => t("seconds", { n });
/** The parts that are there, with a dot between them. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const clock = (time) => `${Math.floor(Math.round(time) / 60)}:${String(Math.round(time) % 60).padStart(2, "0")}`;

/** The time of day, after the date unless that is today. */
export function when(iso) {
  const [date, now] = [new Date(iso), new Date()];
  const day = date.toDateString() === now.toDateString() ? {} : { month: "short", day: "numeric" };
  const year = date.getFullYear() === now.getFullYear() ? {} : { year: "numeric" };
  return date.toLocaleString(language, { ...year, ...day, hour: "numeric", minute: "2-digit" });
}
