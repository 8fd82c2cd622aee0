// Every review, or one of them.
import { h, slot } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/review.js";
import { linkButton } from "../ui/buttons.js";
import { linkRow, page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";
import { reviewBadge, reviewPanel } from "./panel.js";

export default ({ params, signal }) => (params.id ? one(params.id, signal) : all(signal));

function one(id, signal) {
  const back = slot();
  const onread = ({ conversationId }) =>
    back.show(conversationId, () => linkButton(t("toConversation"), `#/c/${conversationId}`, { icon: "chat" }));
  const element = page({ title: t("review"), actions: back }, reviewPanel(id, signal, { onread }));
  element.classList.add("review-page");
  return element;
}

const all = (signal) =>
  page(
    { title: t("reviews"), lead: t("lead") },
    pagedList({
      path: "assistant/reviews",
      key: "reviews",
      item: reviewRow,
      none: empty("spark", t("none"), t("noneText")),
      signal,
    }),
  );

const reviewRow = (review) =>
  linkRow(
    `/reviews/${review.agentRunId}`,
    h("div.grow", h("p.clipped", review.request), h("p.hint", when(review.createdAt))),
    reviewBadge(review),
  );
