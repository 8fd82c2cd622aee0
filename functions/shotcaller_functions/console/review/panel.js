// A review from its brief to its retrospective.
import { h, slot } from "../core/dom.js";
import t from "../phrases/review.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { badge, facts, folded, notice, stepper } from "../ui/display.js";
import { field, form, textArea, textInput } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/states.js";
import { LiveReview } from "./live-review.js";
import { report } from "./report.js";
import { retrospective } from "./retrospective.js";

const PHASES = ["brief", "research", "proposal", "retrospective"];
const TONES = { accepted: "good", reported: "good", proposal: "warn", brief: "warn", failed: "bad" };

export const reviewBadge = ({ phase, outcome }) => badge(t(`is_${outcome ?? phase}`), TONES[outcome ?? phase]);

/** `onaccepted` is called when the script has changed. `onread` is given the review at each read. */
export function reviewPanel(id, signal, { onaccepted, onread } = {}) {
  const live = new LiveReview(id, signal);
  const element = h("article.card.stack.review", { tabindex: -1 }, loaded(live.refresh, draw));
  // What was pressed is gone afterwards.
  const act = (action, body) =>
    live
      .act(action, body)
      .then(() => element.contains(document.activeElement) || element.focus({ preventScroll: true }));

  function draw() {
    const [head, work, said, found, next] = [slot(), slot(), slot(), slot(), slot()];
    const status = slot("div", { role: "status" });
    live.watch(() => {
      const { review, tools } = live;
      const { phase, outcome, brief, todos, interjections, reports, question, proposal } = review;
      status.show([phase, outcome], () => reviewBadge(review));
      head.show([phase, brief], () => [!outcome && phases(phase), briefFacts(brief)]);
      work.show([phase, todos, tools], () => phase === "research" && working(todos, tools));
      said.show(interjections, () => interjections.map(({ text }) => h("p.hint.prose", t("youSaid", { text }))));
      found.show([reports, phase], () => reportsOf(review));
      next.show([phase, question?.id, proposal?.id], () =>
        outcome ? retrospective(live.retrospective) : NEXT[phase](review, act, onaccepted),
      );
      onread?.(review);
    });
    return [
      h("header.review-head", h("div.grow", h("p.eyebrow", t("review")), h("h2.prose", live.review.request)), status),
      head,
      said,
      work,
      found,
      next,
    ];
  }

  return element;
}

function phases(phase) {
  const labels = PHASES.map((name) => t(name));
  return stepper(labels, PHASES.indexOf(phase), h(phase === "research" ? "i.spinner" : "i.waiting-mark"));
}

const briefFacts = ({ where, goal, acceptance }) =>
  (where || goal || acceptance) &&
  folded(
    t("understood"),
    facts([
      [t("where"), where],
      [t("goal"), goal],
      [t("acceptance"), acceptance],
    ]),
  );

const working = (todos, tools) =>
  h(
    "div.excerpt.stack.tight",
    todos.length > 0 &&
      h(
        "ul.todos",
        todos.map(({ text, status }) =>
          h("li", { class: status }, icon(status === "done" ? "check" : "clock"), h("span.unseen", t(status)), text),
        ),
      ),
    h("p.muted", tools.length ? t("lastTool", { tool: t(tools.at(-1).tool), n: tools.length }) : t("starting")),
  );

/** While it researches again, every report is an earlier one. */
function reportsOf({ reports, phase }) {
  const latest = phase !== "research" && reports.at(-1);
  const earlier = reports.filter((one) => one !== latest);
  return [
    earlier.map((one, at) => folded(t("earlier", { n: at + 1 }), h("div.stack", report(one)))),
    latest && report(latest),
  ];
}

const stopButton = (act) => button(t("stop"), () => act("cancel"), { kind: "quiet small" });

function remarkForm(act, label, submitLabel) {
  const text = textInput("", { required: true, maxlength: 2000, name: "remark" });
  const send = () => act("interject", { text: text.value }).then(() => (text.value = ""));
  return h("div.remark", form(send, submitLabel, field(label, text)));
}

const NEXT = {
  brief: ({ question }, act) => [remarkForm(act, question.question, t("answer")), h("div.row.end", stopButton(act))],
  research: (_, act) => [
    remarkForm(act, t("interject"), t("send")),
    h("div.row.apart", h("p.hint", t("free")), stopButton(act)),
  ],
  proposal: ({ proposal: { id: proposalId } }, act, onaccepted) =>
    h(
      "footer.row.apart.ruled",
      h("p.hint", t("nothingYet")),
      h(
        "div.row",
        button(t("reject"), () => act("reject", { proposalId, final: true }), { kind: "quiet" }),
        button(t("another"), () => void openReason((reason) => act("reject", { proposalId, reason }))),
        button(t("accept"), () => act("accept", { proposalId }).then(onaccepted), { kind: "primary", icon: "check" }),
      ),
    ),
};

function openReason(send) {
  const reason = textArea("", { required: true, maxlength: 2000, autofocus: true });
  return dialog(t("another"), (close) =>
    form(
      () => send(reason.value).then(close),
      t("send"),
      field(t("reason"), reason),
      notice("neutral", t("reasonHint")),
    ),
  );
}
