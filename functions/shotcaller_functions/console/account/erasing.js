import { api } from "../core/api.js";
import { emit } from "../core/bus.js";
import { fill, h } from "../core/dom.js";
import { pause } from "../core/timing.js";
import t from "../phrases/account.js";
import { button, linkButton } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { notice } from "../ui/display.js";
import { field, textInput } from "../ui/fields.js";

export function erasing(signal) {
  const outcome = h("div.contents", { role: "status" });

  async function erase() {
    if (!(await dialog(t("eraseTitle"), lastWord))) return;
    fill(outcome, notice("neutral", t("erasing")));
    try {
      fill(outcome, notice("good", t("erased", await eraseAll(signal))));
    } catch (error) {
      const live = error.code === "TASK_STILL_LIVE";
      fill(
        outcome,
        notice(
          "bad",
          h("p", live ? t("stillLive") : error.message),
          live && linkButton(t("seeVideos"), "#/videos", { kind: "small" }),
        ),
      );
    }
    emit("conversations");
  }

  return h(
    "section.card.stack.narrow",
    h("h2", t("erase")),
    h("div", h("h3", t("goes")), h("p.muted", t("goesText"))),
    h("div", h("h3", t("stays")), h("p.muted", t("staysText"))),
    outcome,
    h("div.row.ruled", button(t("erase"), erase, { kind: "danger", icon: "trash" })),
  );
}

function lastWord(close) {
  const yes = button(t("eraseYes"), () => close(true), { kind: "danger", disabled: true });
  const typed = textInput("", { oninput: () => (yes.disabled = typed.value.trim().toLowerCase() !== t("word")) });
  return [
    h("p", t("eraseText")),
    field(t("typeWord", { word: t("word") }), typed),
    h(
      "div.row.end",
      button(t("keep"), () => close(false)),
      yes,
    ),
  ];
}

/** One call may not be enough. */
async function eraseAll(signal) {
  const total = { records: 0, files: 0 };
  for (let cursor; ; await pause(1000, signal)) {
    const answer = await api.delete("account/data", { query: { cursor } });
    total.records += answer.records;
    total.files += answer.files;
    if (answer.done) return total;
    cursor = answer.nextCursor;
  }
}
