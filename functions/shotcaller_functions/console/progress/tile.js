// A task in a grid: its result, or else how it stands.
import { h } from "../core/dom.js";
import t from "../phrases/progress.js";
import { icon } from "../ui/icons.js";
import { pictures, player } from "../ui/media.js";
import { isOpen, progressBar, statusBadge } from "./status.js";

/** `freshUrl` is as for `player`. */
export function tilePicture(task, label, freshUrl) {
  if (task.videoUrl) return player(task.videoUrl, label, freshUrl);
  if (task.imageUrls) return pictures(task.imageUrls);
  const why = task.status === "failed" && task.error && h("p.hint", t(`${task.error.class}_title`));
  const open = isOpen(task);
  return h(
    "div.tile-blank",
    icon(open ? "clock" : "alert"),
    statusBadge(task.status),
    open ? progressBar(task, label) : why,
  );
}
