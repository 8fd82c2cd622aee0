// A message, its reply, and all that came with the reply.
import { h, slot } from "../core/dom.js";
import t from "../phrases/chat.js";
import { runCard } from "../progress/run-card.js";
import { reviewPanel } from "../review/panel.js";
import { debugging } from "../shell/settings.js";
import { button } from "../ui/buttons.js";
import { notice, warnings } from "../ui/display.js";
import { icon } from "../ui/icons.js";
import { pictures } from "../ui/media.js";
import { debugButton } from "./debug.js";
import { scriptList } from "./scripts.js";
import { sourceStrip } from "./source-strip.js";
import { understanding } from "./understanding.js";

export const bubble = (text) => h("p.bubble.prose", text);

/** Gives the function that brings the entry up to date and returns it. `chat` is the view's parts. */
export function exchangeEntry(exchange, chat) {
  const { conversation, sender } = chat;
  const live = conversation.runs.get(exchange.agentRunId);
  const [images, source, notes, scripts, choices, line, card] = Array.from({ length: 7 }, () => slot());
  const element = h(
    "li.exchange",
    h("div.said", images, bubble(exchange.message)),
    source,
    h("p.prose.reply", exchange.reply),
    notes,
    scripts,
    choices,
    line,
    card,
  );

  return () => {
    const step = conversation.replyStep(exchange);
    const result = step?.result;
    if (!result) {
      notes.show(
        live.error?.message,
        () =>
          live.error && notice("warn", h("p", live.error.message), button(t("again"), live.refresh, { kind: "small" })),
      );
      return element;
    }
    const last = exchange.seq === conversation.lastSeq;
    const given = newlyGiven(exchange, conversation);
    const question = live.run.interrupts.find(({ id, status }) => id === result.clarification?.id && status === "open");
    const askAgain =
      last &&
      !sender.busy &&
      !live.task &&
      !result.plan?.items &&
      ((categoryId) => chat.askAgain(exchange, result, categoryId));
    images.show(given.imageUrls, () => given.imageUrls.length > 0 && pictures(given.imageUrls));
    source.show(given.videoId, () => given.videoId && sourceStrip(given.videoId, conversation.signal));
    const onBoard = chat.wide.matches && !result.plan?.items ? conversation.current.warnings : [];
    const cautions = cautionsOf(result, live).filter((text) => !onBoard.includes(text));
    const brokenOff = Boolean(result.incomplete && askAgain);
    notes.show([cautions, brokenOff], () =>
      warnings(cautions, brokenOff && button(t("again"), () => void askAgain(), { kind: "small", icon: "redo" })),
    );
    // A batch that waits lists its own scripts, as they are now.
    const onPlan = Boolean(result.plan?.items) && live.waiting;
    scripts.show(
      onPlan,
      () =>
        !onPlan &&
        scriptList(result.scripts, {
          use: !result.incomplete && !result.plan?.items && chat.useScript,
          open: last && !live.task && showsInThread(result, chat),
        }),
    );
    choices.show([question, sender.busy], () => question && !sender.busy && optionCards(question, exchange, sender));
    const open = !result.plan || live.waiting;
    line.show([open, Boolean(askAgain), debugging()], () =>
      h("div.row.apart", open && understanding(result, askAgain), debugging() && debugButton(live.run, step)),
    );
    card.show(Boolean(result.plan), () => [
      result.plan && runCard(live, chat),
      result.reviewRunId && reviewPanel(result.reviewRunId, conversation.signal, { onaccepted: chat.onedited }),
    ]);
    return element;
  };
}

/** A run that no message began. */
export function runEntry({ agentRunId }, chat) {
  const element = h("li.exchange", runCard(chat.conversation.runs.get(agentRunId), chat));
  return () => element;
}

/** Once the plan was edited, the storyboard says which lines fit. */
function cautionsOf({ plan, scripts, warnings: texts, differences }, live) {
  const edited = plan && plan.planHash !== live.step?.plan.planHash;
  const outdated = edited ? scripts.flatMap(({ issues }) => issues.map(({ message }) => message)) : [];
  return [...new Set([...texts, ...differences.map(({ message }) => message)])].filter(
    (text) => !outdated.includes(text),
  );
}

const showsInThread = (result, chat) =>
  !result.plan?.items && (!chat.wide.matches || result.scripts.length > 1 || result.incomplete);

/** The answer to a question inherits the files of the message that raised it, which are already shown there. */
function newlyGiven(exchange, conversation) {
  const givenTo = (one) => (one && conversation.replyStep(one)?.given) ?? { imageUrls: [] };
  const asking = conversation.exchanges.find(({ seq, action }) => seq === exchange.seq - 1 && action === "clarify");
  const [now, before] = [givenTo(exchange), givenTo(asking)];
  const file = (url) => new URL(url).pathname;
  return {
    imageUrls: now.imageUrls.filter((url) => !before.imageUrls.map(file).includes(file(url))),
    videoId: now.videoId !== before.videoId && now.videoId,
  };
}

const optionCards = (question, exchange, sender) =>
  h(
    "div.stack.tight",
    { role: "group", "aria-label": question.question },
    !exchange.reply.includes(question.question) && h("p.prose", question.question),
    h(
      "div.options",
      question.options.map((option) =>
        h(
          "button.option",
          { type: "button", onclick: () => sender.answer(exchange.agentRunId, question, option) },
          h("span.grow", option.label),
          icon("next"),
        ),
      ),
    ),
  );
