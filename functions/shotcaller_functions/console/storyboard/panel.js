// The script in hand, a card for each shot. While a new one streams in, that is shown instead.
import { fill, h, slot } from "../core/dom.js";
import t from "../phrases/storyboard.js";
import { reviewButton } from "../review/start.js";
import { button, iconButton } from "../ui/buttons.js";
import { folded, notice, warnings } from "../ui/display.js";
import { openAsText } from "./as-text.js";
import { importButton, openExport } from "./files.js";
import { openRevisions } from "./revisions.js";
import { shotCard } from "./shot-card.js";
import { lengthOf, sizeOf } from "./text.js";

export function storyboard({ conversation, sender, editor, askPrice, closeBoard }) {
  const [about, advice, notes, foot] = [h("p.hint.grow", { role: "status" }), slot(), slot(), slot()];
  const [shots, arriving] = [h("ol.shots"), h("ol.shots")];
  const undo = iconButton("undo", t("undo"), () => editor.undo(), { kind: "quiet small" });
  const tools = h(
    "div.row.board-tools",
    importButton(editor),
    button(t("export"), () => void openExport(conversation), { kind: "quiet small", icon: "download" }),
    button(t("asText"), () => void openAsText(editor), { kind: "quiet small", icon: "file" }),
    reviewButton(conversation),
  );
  const history = h(
    "div.row",
    undo,
    iconButton("clock", t("revisions"), () => void openRevisions(editor), { kind: "quiet small" }),
  );
  const body = h("div.board-body.stack");
  const [cards, drafts] = [[], []];

  function draw() {
    const streamed = sender.busy && sender.shown?.scripts[0];
    const script = conversation.current?.script;
    history.hidden = Boolean(streamed) || !script;
    if (streamed) drawArriving(streamed);
    else if (script) drawScript(script);
    const unpriced =
      script && !sender.busy && !conversation.planned && !conversation.runs.get(conversation.current.planRunId)?.task;
    foot.show(
      [unpriced, unpriced && editor.saving],
      () =>
        unpriced &&
        h(
          "footer.board-foot",
          h("p.hint.grow", t("priceHint")),
          button(t("price"), askPrice, { kind: "primary", disabled: editor.saving > 0 }),
        ),
    );
  }

  function drawArriving(text) {
    about.textContent = t("writing");
    const blocks = text.trim().split(/\n\s*\n/);
    while (drafts.length < blocks.length) drafts.push(slot("li.shot.arriving"));
    const shown = blocks.map((block, at) => drafts[at].show(block, () => draftCard(block)));
    fill(body, fill(arriving, shown));
  }

  function drawScript(script) {
    const status = editor.saving ? t("saving") : sizeOf(script);
    if (about.textContent !== status) about.textContent = status;
    // A card knows its shot by number, so an edit made now could reach another shot.
    shots.inert = editor.renumbering > 0;
    undo.disabled = editor.undoTarget < 1;
    cards.length = Math.min(cards.length, script.shots.length);
    while (cards.length < script.shots.length) cards.push(shotCard(cards.length + 1, editor));
    for (const card of cards) card.update(script);
    fill(
      shots,
      cards.map((card) => card.element),
    );
    advice.show([script.retiming, script.issues.length, conversation.current.warnings], () => [
      overrun(script, editor),
      warnings(conversation.current.warnings),
    ]);
    notes.show([script.notes, !script.shots.length], () => notesOf(script));
    fill(body, tools, notes, shots, advice);
  }

  for (const source of [conversation, sender, editor]) source.watch(draw);
  return h(
    "section.board",
    { "aria-label": t("storyboard"), tabindex: -1 },
    h(
      "header.pane-head",
      iconButton("back", t("back"), closeBoard, { kind: "quiet small board-back" }),
      h("h2", t("storyboard")),
      about,
      history,
    ),
    body,
    foot,
  );
}

function draftCard(block) {
  const [first, ...rest] = block.split("\n");
  return [h("p", rest.length ? h("strong", first) : first), h("p.prose.muted", rest.join("\n"))];
}

function notesOf({ notes, shots }) {
  const text = h("p.excerpt.prose", notes);
  return notes && (shots.length ? folded(t("notes"), text) : text);
}

function overrun(script, editor) {
  const { issues, retiming } = script;
  if (!issues.length) return null;
  const longer = retiming?.seconds > lengthOf(script) + 0.05;
  return h(
    "div.overrun",
    notice(
      "warn",
      h("p", t("overrun", { n: issues.length })),
      retiming &&
        button(longer ? t("lengthen", { n: retiming.seconds }) : t("retime"), () => editor.replace(retiming.text), {
          kind: "small",
        }),
    ),
  );
}
