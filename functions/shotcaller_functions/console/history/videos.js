import { api, at } from "../core/api.js";
import { h, slot } from "../core/dom.js";
import { POLL_MS } from "../core/followed.js";
import { credits, when } from "../core/format.js";
import { pause, persist } from "../core/timing.js";
import t from "../phrases/history.js";
import { downloadResult } from "../progress/actions.js";
import { isOpen } from "../progress/status.js";
import { tilePicture } from "../progress/tile.js";
import { iconButton, linkButton } from "../ui/buttons.js";
import { page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";

export default ({ signal }) =>
  page(
    { title: t("videos"), lead: t("videosLead") },
    pagedList({
      path: "long/history",
      key: "tasks",
      list: "ul.tiles",
      limit: 12,
      item: (task, answer) => tile(task, originOf(task, answer), signal),
      none: empty("film", t("noVideos"), t("noVideosText"), linkButton(t("start"), "#/", { kind: "primary" })),
      signal,
    }),
  );

/** Its conversation. The videos of a batch share one, so each goes by its own name. */
function originOf({ agentRunId, batchId, itemId }, { origins, batches }) {
  const origin = origins[agentRunId];
  const item = batches.find((batch) => batch.batchId === batchId)?.items.find((one) => one.itemId === itemId);
  return origin && { ...origin, title: item?.name || origin.title };
}

function tile(first, origin, signal) {
  const element = slot("li.tile");
  const read = () => api.get(at`long/status/${first.taskId}`, { signal });
  const freshUrl = async () => (await read()).videoUrl;

  async function follow(task) {
    element.show(task, () => [
      tilePicture(task, origin?.title ?? t("untitled"), freshUrl),
      caption(task, origin, read),
    ]);
    if (isOpen(task)) follow(await pause(POLL_MS, signal).then(() => persist(read, { signal }))).catch(() => {});
  }

  follow(first).catch(() => {});
  return element;
}

function caption(task, origin, read) {
  const saveAll = () => read().then(downloadResult);
  return h(
    "div.tile-caption",
    h(
      "div.grow",
      h(
        "h2.clipped",
        origin ? h("a", { href: `#/c/${origin.conversationId}?run=${task.agentRunId}` }, origin.title) : t("untitled"),
      ),
      h("p.hint", when(task.createdAt), task.creditsSpent > 0 && ` · ${credits(task.creditsSpent)}`),
    ),
    (task.videoUrl || task.imageUrls) && iconButton("download", t("download"), saveAll, { kind: "quiet small" }),
  );
}
