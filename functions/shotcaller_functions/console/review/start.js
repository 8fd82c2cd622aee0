// Asking for a review of a conversation's script.
import { api, requestId } from "../core/api.js";
import { h } from "../core/dom.js";
import { go } from "../core/router.js";
import t from "../phrases/review.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { folded } from "../ui/display.js";
import { field, form, textArea, textInput } from "../ui/fields.js";

export const reviewButton = (conversation) =>
  button(t("review"), () => void openStart(conversation), { kind: "quiet small", icon: "spark" });

function openStart(conversation) {
  const request = textArea("", { required: true, maxlength: 2000, autofocus: true });
  const parts = ["where", "goal", "acceptance"].map((name) => [
    name,
    textInput("", { maxlength: 2000, placeholder: t(`${name}_example`) }),
  ]);
  const example = (name) => button(t(name), () => suggest(name), { kind: "small" });

  function suggest(name) {
    request.value = t(`${name}_request`);
    request.focus();
  }

  // Sending the same form again, after a lost answer, gives the same review.
  let asked, clientReviewId;

  async function start() {
    const brief = Object.fromEntries(parts.map(([name, input]) => [name, input.value.trim() || null]));
    const body = { conversationId: conversation.id, request: request.value, brief };
    if (asked !== JSON.stringify(body)) clientReviewId = requestId();
    asked = JSON.stringify(body);
    const { agentRunId } = await api.post("assistant/reviews", { ...body, clientReviewId });
    go(`/reviews/${agentRunId}`);
  }

  return dialog(t("startTitle"), () =>
    form(
      start,
      t("start"),
      field(t("request"), request, t("free")),
      h("div.row", ["opening", "claims", "sheet"].map(example)),
      folded(
        t("moreExact"),
        h(
          "div.stack",
          parts.map(([name, input]) => field(t(name), input)),
        ),
      ),
    ),
  );
}
