// A confirmed plan: its progress, then its result or what went wrong.
import { h, slot } from "../core/dom.js";
import { download } from "../core/files.js";
import { credits } from "../core/format.js";
import t from "../phrases/progress.js";
import { confirmButton, heldBack, returnButton, runRefusal } from "../plan/confirming.js";
import { summary } from "../plan/timeline.js";
import { button } from "../ui/buttons.js";
import { warnings } from "../ui/display.js";
import { pictures, player } from "../ui/media.js";
import { cancelButton, downloadResult } from "./actions.js";
import { canRedo, redoButton } from "./redo.js";
import { segmentList } from "./segments.js";
import { cost, explained, isOpen, progressBar, statusBadge, uncertainty } from "./status.js";
import { steps } from "./steps.js";

export function taskCard(live, chat) {
  const [head, result, body] = [slot("header.row.apart"), slot(), slot()];
  const freshUrl = () => live.refresh().then(() => live.task.videoUrl);
  function draw() {
    const { task, step, confirming, refusal } = live;
    head.show([task.status, step.plan.planHash], () => [
      h("div.grow", h("h2", t(`${task.kind}_title`)), h("p.hint.clipped", summary(step.plan))),
      statusBadge(task.status, Boolean(task.imageUrls)),
    ]);
    result.show([task.videoUrl, task.imageUrls], () => [
      task.videoUrl && player(task.videoUrl, t("video_title"), freshUrl),
      task.imageUrls && pictures(task.imageUrls),
    ]);
    const state = [heldBack(live, chat), chat.conversation.foremost === live, confirming];
    body.show([task, step.plan.planHash, refusal, live.retriable && state], () => details(live, chat));
  }
  chat.conversation.watch(draw);
  chat.sender.watch(draw);
  return h("article.card.stack.task", { tabindex: -1 }, head, result, body);
}

function details(live, chat) {
  const { task } = live;
  const delay = isOpen(task) && task.segments.length === 1 && task.status !== "uncertain" && task.segments[0].error;
  const listed = task.segments.length > 1 && (task.kind === "video" || task.status !== "succeeded");
  const unjoined = task.status === "failed" && task.kind === "video" && task.segments[0].videoUrl;
  const saidBelow = listed && task.segments.some((one) => one.error?.message === task.error?.message);
  return [
    isOpen(task) && [steps(task), progressBar(task)],
    delay && h("p.hint", delay.message),
    task.status === "uncertain" ? uncertainty(task) : task.error && explained(task.error, { worded: !saidBelow }),
    warnings([...task.warnings, ...(live.editable ? live.warnings : [])]),
    (listed || unjoined) && segmentList(live, chat.onoffer),
    runRefusal(live),
    h("footer.row.apart", h("p.hint", cost(task)), h("div.row", isOpen(task) ? whileOpen(live) : afterEnd(live, chat))),
  ];
}

const whileOpen = ({ task, cancelTask }) =>
  !task.stitching && cancelButton(cancelTask, task.cancelRequested, { title: t("cancelTitle"), yes: t("cancelYes") });

function afterEnd(live, chat) {
  const { task, retriable } = live;
  const saver = (name, save, kind = "quiet small") =>
    button(t(name), () => live.refresh().then(() => save(live.task)), { kind, icon: "download" });

  const retry = () =>
    chat.conversation.foremost === live ? confirmButton(live, chat, retryLabel(live), "") : returnButton(live, chat);
  return [
    task.status === "succeeded" && task.segments.length === 1 && canRedo(task) && redoButton(task, 0, chat.onoffer),
    task.subtitlesUrl && saver("subtitles", (fresh) => download(fresh.subtitlesUrl)),
    task.timelineUrl && saver("timeline", (fresh) => download(fresh.timelineUrl)),
    (task.videoUrl || task.imageUrls) && saver("download", downloadResult, retriable ? "" : "primary"),
    retriable && retry(),
  ];
}

/** A plan that was edited since the failure may have to be made in full. */
const retryLabel = ({ task, step: { plan } }) =>
  plan.planHash === task.planHash
    ? t("retry", { credits: credits(task.creditsToRetry) })
    : t("retryEdited", { credits: credits(plan.credits) });
