// One item again: why it failed, the price, and a way to change its script first.
import { available } from "../core/account.js";
import { api, at } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { credits } from "../core/format.js";
import t from "../phrases/batch.js";
import word from "../phrases/progress.js";
import { refusalNotice } from "../plan/confirming.js";
import { summary } from "../plan/timeline.js";
import { explained } from "../progress/status.js";
import { button, firstClick } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { warnings } from "../ui/display.js";
import { rewriting } from "./items.js";

export async function openRetry(live, item, name) {
  const first = await live.offerRetry(item.itemId);
  dialog(
    t("retryNamed", { name }),
    (close) => {
      const body = h("div.contents");

      function priced(offer, refusal) {
        const confirm = (_, { force = false } = {}) =>
          live.confirm(offer, force).then(close, (error) => priced(offer, error));
        const rewrite = async () =>
          fill(
            body,
            rewriting(await scriptOf(live, item.itemId), (script) => live.offerRetry(item.itemId, script).then(priced)),
          );
        return fill(
          body,
          warnings(offer.warnings),
          h(
            "div.price",
            h("strong", credits(offer.plan.credits)),
            h("p.hint", `${summary(offer.plan)} · ${t("have", { n: available() })}`),
          ),
          refusalNotice({ refusal, step: offer, confirm }),
          h(
            "div.row.end",
            button(t("changeScript"), rewrite),
            button(word("retry", { credits: credits(offer.plan.credits) }), firstClick(confirm), { kind: "primary" }),
          ),
        );
      }

      return [item.error && explained(item.error), priced(first)];
    },
    { wide: true },
  );
}

/** As the batch was confirmed. */
async function scriptOf({ batch, signal }, itemId) {
  const { steps } = await api.get(at`assistant/runs/${batch.agentRunId}`, { signal });
  return steps.find(({ id }) => id === batch.agentStepId).plan.items.find((item) => item.itemId === itemId).script;
}
