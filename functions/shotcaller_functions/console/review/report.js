// What a review found, on what evidence, and the changes that it proposes.
import { h } from "../core/dom.js";
import { seconds } from "../core/format.js";
import t from "../phrases/review.js";
import { badge, warnings } from "../ui/display.js";
import { marked } from "./diff.js";

export const report = ({ summary, ruleBased, evidence, warnings: noted, proposal }) => [
  ruleBased && h("p", badge(t("ruleBased"))),
  h("p.prose", summary),
  warnings(noted),
  proposal &&
    h(
      "section.stack.tight",
      h(
        "h3",
        t(
          proposal.status === "accepted" ? "changesMade" : proposal.status === "waiting" ? "changes" : "changesNotMade",
        ),
      ),
      h("ol.stack.tight", proposal.changes.map(shotChange)),
      warnings([...proposal.differences.map(({ message }) => message), ...proposal.warnings]),
      proposal.decision?.reason && h("p.hint.prose", t("youSaid", { text: proposal.decision.reason })),
    ),
  evidence.length > 0 && h("section.stack.tight", h("h3", t("evidence")), h("ul.evidence", evidence.map(finding))),
];

const finding = ({ text, citations }) =>
  h(
    "li",
    h("p.prose", text),
    citations.map(({ title, quote }) =>
      h("figure.citation", h("blockquote.prose", quote), h("figcaption.hint", title)),
    ),
  );

const PARTS = {
  shotTitle: (shot) => shot.title,
  length: (shot) => (shot.seconds ? seconds(shot.seconds) : ""),
  picture: (shot) => shot.visual,
  lines: (shot) => shot.dialogue,
  more: (shot) => shot.fields.map(({ label, text }) => `${label}: ${text}`).join("\n"),
};

/** Only the parts that differ. */
function shotChange({ action, shot, reason, before, after }) {
  const parts = Object.entries(PARTS)
    .map(([name, read]) => [name, before ? read(before) : "", after ? read(after) : ""])
    .filter(([, was, now]) => was !== now);
  return h(
    "li.shot-change",
    h("p.row", h("strong", t(shot ? action : "insert_first", { n: shot })), before && h("span.muted", before.title)),
    reason && h("p.hint", reason),
    h(
      "dl",
      parts.map(([name, was, now]) => [
        h("dt.hint", t(name)),
        h("dd.prose", name === "length" ? replaced(was, now) : marked(was, now)),
      ]),
    ),
  );
}

const replaced = (was, now) => [was && h("del", was), was && now && " → ", now && h("ins", now)];
