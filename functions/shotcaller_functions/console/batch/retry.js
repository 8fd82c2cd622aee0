// One item again: why it failed, the price, and a way to change its script first.
import { available } from "../core/account.js";
import { fill, h } from "../core/dom.js";
import { credits, dotted } from "../core/format.js";
import t from "../phrases/batch.js";
import word from "../phrases/progress.js";
import { refusalNotice } from "../plan/confirming.js";
import { summary } from "../plan/timeline.js";
import { explained } from "../progress/status.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { warnings } from "../ui/display.js";
import { rewriting } from "./items.js";

export async function openRetry(live, item, name) {
  const body = h("div.contents");
  const needsChange = ["safety", "user_fixable"].includes(item.error?.class);
  let [offer, rewritten] = [await live.offerRetry(item.itemId), false];

  function showPrice(close, refusal) {
    const confirm = (force) => live.confirm(offer, force).then(close, (error) => showPrice(close, error));
    const price = credits(offer.plan.credits);
    const changeFirst = needsChange && !rewritten;
    return fill(
      body,
      !rewritten && item.error && explained(item.error),
      warnings(offer.warnings),
      h("div.price", h("strong", price), h("p.hint", dotted(summary(offer.plan), t("have", { n: available() })))),
      refusalNotice(refusal, () => confirm(true)),
      h(
        "div.row.end",
        button(t("changeScript"), () => showScript(close), { kind: changeFirst && "primary" }),
        button(word("retry", { credits: price }), () => confirm(false), { kind: !changeFirst && "primary" }),
      ),
    );
  }

  function showScript(close) {
    async function reprice(text) {
      [offer, rewritten] = [await live.offerRetry(item.itemId, text), true];
      showPrice(close);
    }
    fill(body, rewriting(offer.script, reprice));
  }

  dialog(t("retryNamed", { name }), showPrice, { wide: true });
}
