// How a review ended, who decided, and what it cost.
import { h } from "../core/dom.js";
import { credits, dotted, seconds, when } from "../core/format.js";
import t from "../phrases/review.js";
import { facts, folded } from "../ui/display.js";

export const retrospective = ({ result, decision, cost, phases, policy }) =>
  h(
    "section.stack.tight.ruled",
    h("h3", t("retrospective")),
    h("p", result),
    facts([
      [t("decidedBy"), t(`by_${decision.by}`)],
      [t("decidedAt"), when(decision.at)],
      [t("cost"), credits(cost.credits)],
      [t("modelCalls"), cost.modelCalls],
      [t("toolCalls"), cost.toolCalls],
    ]),
    folded(
      t("byPhase"),
      h(
        "ul.phase-costs",
        phases.map(({ phase, seconds: length, inputTokens, outputTokens, models }) =>
          h(
            "li",
            h("span.grow", t(phase), models.length > 0 && ` · ${models.join(", ")}`),
            h(
              "span.muted",
              dotted(models.length > 0 && t("tokens", { n: inputTokens + outputTokens }), seconds(length)),
            ),
          ),
        ),
      ),
      h("p.hint", t("policy", { version: policy.version })),
    ),
  );
