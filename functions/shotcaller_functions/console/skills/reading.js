// A skill's text: its opening, or all of it once it is unlocked.
import { available, refreshAccount } from "../core/account.js";
import { api, at } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { credits } from "../core/format.js";
import { kept } from "../core/kept.js";
import { go } from "../core/router.js";
import t from "../phrases/skills.js";
import { topUpLink } from "../plan/confirming.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { folded, notice } from "../ui/display.js";
import { loaded } from "../ui/states.js";

export const useButton = (skill, kind) =>
  !skill.withdrawn &&
  button(t("use"), () => startWith(skill), { kind, icon: "hash", "aria-label": t("useNamed", skill) });

/** Adds it to a new conversation's draft. */
function startWith(skill) {
  const draft = kept("draft");
  draft.set({ text: "", ...draft.get(), skills: [skill] });
  go("/");
}

export function openSkill(skill, onunlocked) {
  const path = at`assistant/skills/${skill.id}`;
  const view = loaded(
    () => api.get(`${path}/content`),
    (content) => (content.unlocked ? whole(skill, content) : opening(skill, content, unlock)),
  );

  async function unlock() {
    const content = await api.post(`${path}/unlock`).finally(refreshAccount);
    fill(view, whole(skill, content)).firstChild.focus();
    onunlocked();
  }

  return dialog(skill.name, () => [h("p.muted", skill.description), view], { wide: true });
}

const whole = (skill, { text, boughtText }) => [
  h("p.excerpt.prose", { tabindex: -1 }, text),
  boughtText && folded(t("bought"), h("p.excerpt.prose", boughtText)),
  h("div.row.end", useButton(skill, "primary")),
];

function opening(skill, { text, previewChars, totalChars }, unlock) {
  const problem = h("div.contents");
  const refused = (error) => fill(problem, notice("bad", h("p", error.message), topUpLink(error)));
  return [
    h("div.excerpt", h("p.prose", text), h("div.withheld", h("i"), h("i"), h("i"))),
    h("p.hint", t("shown", { n: previewChars, total: totalChars }), " ", t("terms", { balance: credits(available()) })),
    problem,
    h(
      "div.row.end",
      useButton(skill, ""),
      button(t("unlock", { credits: credits(skill.price) }), () => unlock().catch(refused), { kind: "primary" }),
    ),
  ];
}
