// The one button that spends, and why the server may refuse it.
import { h } from "../core/dom.js";
import t from "../phrases/plan.js";
import { button, linkButton } from "../ui/buttons.js";
import { notice } from "../ui/display.js";

/** The plan may be about to change, by an edit or by a message. */
export const heldBack = (live, { sender }) => live.editing || sender.busy;

export function confirmButton(live, chat, label, size = "large") {
  const { plan } = live.step;
  return button(label, () => void live.confirm(plan), {
    kind: `primary ${size}`,
    name: "confirm",
    disabled: heldBack(live, chat),
    "aria-busy": live.confirming || null,
  });
}

/** What an earlier plan has in place of Confirm. */
export function returnButton(live, { conversation }) {
  function open({ target }) {
    const card = target.closest("article");
    conversation.returnTo(live);
    card.focus();
  }
  return button(t("returnTo"), open, { kind: "small" });
}

/** Of a plan whose lines are too long, it offers to `force()` the confirmation. */
export function refusalNotice(refusal, force, disabled = false) {
  if (!refusal) return null;
  const late = refusal.code === "DIALOGUE_TOO_LONG";
  return notice(
    "bad",
    h("p", late ? t("late", { shots: refusal.facts.shots.join(", ") }) : refusal.message),
    topUpLink(refusal),
    late && button(t("force"), force, { kind: "small", disabled }),
  );
}

export function runRefusal(live) {
  const { plan } = live.step;
  return refusalNotice(live.refusal, () => void live.confirm(plan, { force: true }), live.editing);
}

export const topUpLink = ({ facts }) =>
  facts?.topUpUrl && linkButton(t("topUp"), facts.topUpUrl, { kind: "small", target: "_blank", rel: "noopener" });
