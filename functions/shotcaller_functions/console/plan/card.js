// A priced plan, waiting for its confirmation.
import { batchItems, batchTitle } from "../batch/items.js";
import { available } from "../core/account.js";
import { on } from "../core/bus.js";
import { models } from "../core/catalogue.js";
import { h, slot } from "../core/dom.js";
import { credits } from "../core/format.js";
import t from "../phrases/plan.js";
import { button, iconButton } from "../ui/buttons.js";
import { badge, notice, warnings } from "../ui/display.js";
import { icon } from "../ui/icons.js";
import { pictures, player } from "../ui/media.js";
import { toastError } from "../ui/toast.js";
import { confirmButton, heldBack, returnButton, runRefusal } from "./confirming.js";
import { changeList, options } from "./options.js";
import { prompts, shape, summary, timeline } from "./timeline.js";

export function planCard(live, chat) {
  const { conversation, sender, shotsOf, onedited } = chat;
  const [top, previewed, foot] = [slot(), slot(), slot()];
  const element = h("article.card.stack.plan", { tabindex: -1 }, top, previewed, foot);
  let offered = [];
  let preview = null;
  let refusedEdits = 0;

  const edit = (changes) => live.edit(changes).then(onedited, refused);

  /** Drawing again puts the options back as they were. */
  function refused(error) {
    toastError(error);
    refusedEdits++;
    draw();
  }

  function offer(found) {
    offered = found;
    draw();
  }

  const showPreview = async () => {
    preview = await live.preview();
    draw();
    const video = previewed.querySelector("video");
    video?.focus();
    video?.play().catch(() => {});
  };

  function draw() {
    if (live.task) return;
    const { plan } = live.step;
    const open = live.waiting && conversation.foremost === live;
    const current = open && preview?.planHash === plan.planHash ? preview : null;
    element.classList.toggle("closed", !open);
    const shots = shotsOf(live);
    top.show([plan, open, live.waiting, shots, offered, refusedEdits], () => [
      heading(live),
      open && contents(live, shots, offered, edit),
      live.waiting && !open && h("div.row.end", returnButton(live, chat)),
    ]);
    previewed.show(current, () => current && previewFigure(current));
    const state = [heldBack(live, chat), live.confirming, live.refusal, live.warnings];
    foot.show([plan, open, state, available(), !current], () =>
      open ? footer(live, chat, !current && !plan.items && showPreview) : runRefusal(live),
    );
  }

  sender.watch(draw);
  conversation.watch(draw);
  on("account", draw, live.signal);
  if (live.waiting) models().then(offer, () => {});
  return element;
}

function heading(live) {
  const { plan, status } = live.step;
  const closed = live.expired ? "expired" : status === "cancelled" ? "discarded" : "replaced";
  return h(
    "header.plan-head",
    shape(plan),
    h(
      "div.grow",
      h("h2", plan.items ? batchTitle(plan) : t(isRedo(plan) ? "redo_title" : `${plan.kind}_title`)),
      h("p.hint.clipped", summary(plan)),
    ),
    live.waiting ? iconButton("trash", t("discard"), live.discard, { kind: "quiet small" }) : badge(t(closed)),
  );
}

const isRedo = (plan) => plan.redoes != null;

function contents(live, shots, offered, edit) {
  const { plan } = live.step;
  if (plan.items) return [batchItems(live), options(plan, offered, edit)];
  return [
    plan.kind === "video" && timeline(plan, shots),
    changeList(plan, !isRedo(plan) && edit),
    !isRedo(plan) && options(plan, offered, edit),
    prompts(plan),
  ];
}

const previewFigure = ({ videoUrl, imageUrls }) =>
  h(
    "figure.stack.tight",
    videoUrl ? player(videoUrl, t("preview")) : pictures(imageUrls),
    h("figcaption.hint", t("previewNote")),
  );

function footer(live, chat, showPreview) {
  const { plan } = live.step;
  const left = available() - plan.credits;
  return [
    plan.degraded && notice("warn", t("degraded")),
    plan.provider === "animatic" && h("p.hint", t("animatic")),
    warnings(live.warnings),
    runRefusal(live),
    h(
      "footer.plan-foot",
      h(
        "div.price",
        h("strong", credits(plan.credits)),
        h(
          "p.hint",
          { class: left < 0 && "short" },
          left < 0 ? t("short", { have: available(), n: -left }) : t("after", { have: available(), left }),
        ),
      ),
      h(
        "div.row",
        showPreview && button(t("preview"), showPreview, { kind: "large", icon: "play", name: "preview" }),
        confirmButton(live, chat, t("confirm", { credits: credits(plan.credits) })),
      ),
      h("p.hint.promise", icon("shield"), t("promise")),
    ),
  ];
}
