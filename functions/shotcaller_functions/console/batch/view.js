// Every batch, or one of them.
import { h } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/batch.js";
import { linkButton } from "../ui/buttons.js";
import { linkRow, page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";
import { batchBadge, batchGrid, tally } from "./grid.js";
import { itemName } from "./items.js";

export default ({ params, signal }) => (params.id ? one(params.id, signal) : all(signal));

const one = (id, signal) =>
  page({ title: t("batch"), back: { label: t("allBatches"), href: "#/batches" } }, batchGrid(id, signal));

const all = (signal) =>
  page(
    { title: t("batches"), lead: t("lead") },
    pagedList({
      path: "long/batches",
      key: "batches",
      limit: 10,
      item: batchRow,
      none: empty("board", t("none"), t("noneText"), linkButton(t("start"), "#/", { kind: "primary" })),
      signal,
    }),
  );

const batchRow = (batch) =>
  linkRow(
    `/batches/${batch.batchId}`,
    h(
      "div.grow",
      h("p.clipped", batch.items.map(itemName).join(" · ")),
      h("p.hint", `${when(batch.createdAt)} · ${tally(batch)}`),
    ),
    batchBadge(batch),
  );
