// The turn under way, or the one that did not arrive.
import { FILE_ICONS } from "../composer/attachment-list.js";
import { h, slot } from "../core/dom.js";
import t from "../phrases/chat.js";
import { button } from "../ui/buttons.js";
import { notice, warnings } from "../ui/display.js";
import { icon } from "../ui/icons.js";
import { bubble } from "./exchange.js";

export function liveEntry(turn, { sender, box }) {
  const { draft } = turn.request;
  const [reply, scripts, state] = [h("p.prose.reply"), slot(), slot()];
  const files = (draft.files ?? []).map(({ kind, name }) =>
    h("span.badge.neutral", icon(FILE_ICONS[kind]), h("span.clipped", name)),
  );
  const element = h(
    "li.exchange.live",
    h("div.said", h("div.row.end", files), bubble(draft.text)),
    reply,
    scripts,
    state,
  );

  function takeBack() {
    sender.dismiss();
    box.takeBack(draft);
  }

  const actions = () =>
    h(
      "div.row",
      button(t("again"), () => void sender.again(), { kind: "small", icon: "redo" }),
      !turn.request.answerPath && button(t("edit"), takeBack, { kind: "small" }),
    );

  const STATES = {
    running: () =>
      h(
        "p.working",
        h("i.spinner"),
        turn.reconnecting ? t("reconnecting") : turn.note || t(turn.scripts.length ? "writing" : "thinking"),
      ),
    stopped: () => notice("neutral", h("p", t("stopped")), !turn.request.answerPath && actions()),
    failed: () => notice("bad", h("p", turn.error.message), h("p.muted", t("nothingSpent")), actions()),
    unsaved: () => [warnings(turn.result.warnings), actions()],
  };

  return () => {
    const texts = turn.result?.scripts.map(({ text }) => text) ?? turn.scripts;
    element.setAttribute("aria-busy", turn.state === "running");
    reply.textContent = turn.reply;
    scripts.show(texts, () => texts.map((text) => h("p.excerpt.prose", text.trim())));
    state.show([turn.state, turn.note, turn.reconnecting, turn.scripts.length], STATES[turn.state]);
    return element;
  };
}
