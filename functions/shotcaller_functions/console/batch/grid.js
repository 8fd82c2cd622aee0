// A confirmed batch: a tile for each of its videos.
import { h, slot } from "../core/dom.js";
import { download } from "../core/files.js";
import { dotted } from "../core/format.js";
import t from "../phrases/batch.js";
import { cancelButton } from "../progress/actions.js";
import { cost, isOpen, progressBar, statusBadge, uncertainty } from "../progress/status.js";
import { tilePicture } from "../progress/tile.js";
import { button, iconButton } from "../ui/buttons.js";
import { warnings } from "../ui/display.js";
import { loaded } from "../ui/states.js";
import { itemName } from "./items.js";
import { LiveBatch } from "./live-batch.js";
import { openRetry } from "./retry.js";

export function batchGrid(batchId, signal) {
  const live = new LiveBatch(batchId, signal);
  return h(
    "article.card.stack.batch",
    { tabindex: -1 },
    loaded(live.refresh, () => grid(live)),
  );
}

export const tally = ({ counts, items }) =>
  dotted(
    t("ready", { n: counts.succeeded ?? 0, total: items.length }),
    ...["failed", "cancelled"].map((status) => counts[status] && t(status, { n: counts[status] })),
  );

export const batchBadge = ({ status, counts }) => statusBadge(status, counts.succeeded > 0);

function grid(live) {
  const [notes, foot, progress] = [slot(), slot("footer.row.apart"), slot()];
  const [count, status] = [slot("p.hint", { role: "status" }), slot()];
  live.watch(() => {
    const { batch, moving } = live;
    const lost = batch.items.find((item) => item.status === "uncertain");
    const noted = batch.items.flatMap((item, at) => item.warnings.map((text) => `${itemName(item, at)}: ${text}`));
    count.show(tally(batch), () => tally(batch));
    status.show([batch.status, batch.counts], () => batchBadge(batch));
    progress.show([moving, batch.progress], () => moving && progressBar(batch));
    notes.show([lost?.stalled, noted], () => [lost && uncertainty(lost), warnings(noted)]);
    foot.show(
      [batch.creditsHeld, batch.creditsSpent, batch.counts, batch.items.map((item) => item.cancelRequested)],
      () => footer(live),
    );
  });
  return [
    h("header.row.apart", h("div", h("h2", t("title")), count), status),
    progress,
    h(
      "ul.batch-grid",
      live.batch.items.map(({ itemId }, at) => tile(live, itemId, at)),
    ),
    notes,
    foot,
  ];
}

function tile(live, itemId, at) {
  const [picture, caption] = [slot(), slot("div.tile-caption")];
  const name = itemName(live.item(itemId), at);
  const freshUrl = () => live.refresh().then(() => live.item(itemId).videoUrl);
  live.watch(() => {
    const item = live.item(itemId);
    picture.show(item.videoUrl ?? [item.status, item.progress, item.error], () => tilePicture(item, name, freshUrl));
    caption.show([item.taskId, item.status], () => [
      h("h3.grow.clipped", { title: name }, name),
      item.videoUrl &&
        iconButton("download", t("downloadNamed", { name }), () => freshUrl().then(download), { kind: "quiet small" }),
      item.creditsToRetry != null &&
        button(t("retry"), () => openRetry(live, item, name), {
          kind: "small",
          "aria-label": t("retryNamed", { name }),
        }),
    ]);
  });
  return h("li.tile", picture, caption);
}

function footer(live) {
  const { counts, items } = live.batch;
  const cancelling = items.filter(isOpen).every((item) => item.cancelRequested);
  const saveLabel = counts.succeeded === items.length ? t("downloadAll") : t("downloadSome", { n: counts.succeeded });
  return [
    h("p.hint", cost(live.batch) || t("nothingSpent")),
    h(
      "div.row",
      live.moving && cancelButton(live.cancel, cancelling, { title: t("cancelTitle"), yes: t("cancelYes") }),
      counts.succeeded > 0 &&
        button(saveLabel, () => live.archive().then(download), {
          kind: live.moving ? "" : "primary",
          icon: "download",
          name: "all",
        }),
    ),
  ];
}
