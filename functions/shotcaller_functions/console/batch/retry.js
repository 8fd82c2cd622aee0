// One item again: why it failed, the price, and a way to change its script first.
import { available } from "../core/account.js";
import { api, at } from "../core/api.js";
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
  let [offer, script] = [await live.offerRetry(item.itemId), null];

  function showPrice(close, refusal) {
    const confirm = (force) => live.confirm(offer, force).then(close, (error) => showPrice(close, error));
    const price = credits(offer.plan.credits);
    const changeFirst = needsChange && !script;
    return fill(
      body,
      !script && item.error && explained(item.error),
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

  async function showScript(close) {
    async function reprice(text) {
      [offer, script] = [await live.offerRetry(item.itemId, text), text];
      showPrice(close);
    }
    fill(body, rewriting(script ?? (await scriptOf(live, item.itemId)), reprice));
  }

  dialog(t("retryNamed", { name }), showPrice, { wide: true });
}

/** As the batch was confirmed. */
async function scriptOf({ batch, signal }, itemId) {
  const { steps } = await api.get(at`assistant/runs/${batch.agentRunId}`, { signal });
  return steps.find(({ id }) => id === batch.agentStepId).plan.items.find((item) => item.itemId === itemId).script;
}
