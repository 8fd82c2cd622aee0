// Orders that may or may not have reached a provider, and an operator's decision on each.
import { api, at } from "../core/api.js";
import { h, uniqueId } from "../core/dom.js";
import { credits, dotted, seconds, when } from "../core/format.js";
import { go } from "../core/router.js";
import t from "../phrases/operator.js";
import { statusBadge } from "../progress/status.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { facts, notice } from "../ui/display.js";
import { field, form, textInput } from "../ui/fields.js";
import { page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";
import { tabs } from "../ui/tabs.js";
import { toast } from "../ui/toast.js";

const PATH = "/admin/uncertain";

export default function view({ query, signal }) {
  const list = (path, none) => () =>
    pagedList({ path, key: "segments", list: "ul.stack", item: lostOrder, none, signal });
  return page(
    { title: t("uncertain"), lead: t("uncertainLead"), actions: button(t("lookNow"), lookNow, { icon: "redo" }) },
    tabs(PATH, query, t("uncertain"), {
      open: [t("waiting"), list("admin/uncertain", empty("check", t("noUncertain"), t("noUncertainText")))],
      settled: [t("settled"), list("admin/uncertain/resolved", empty("clock", t("noSettled"), t("noSettledText")))],
    }),
  );
}

/** The operator may have gone elsewhere while the server worked. */
const redraw = () => location.hash.startsWith(`#${PATH}`) && go(location.hash.slice(1));

async function lookNow() {
  const pass = await api.post("admin/reconcile");
  redraw();
  toast(t(pass.failures ? "lookedBadly" : "looked", pass), pass.failures ? "bad" : "neutral");
}

function decided() {
  redraw();
  toast(t("decided"));
}

function lostOrder(lost) {
  const { order, candidates } = lost;
  const open = lost.status === "uncertain";
  const decider = (draw, title) => () =>
    void dialog(title, (close) => draw(lost, close)).then((done) => done && decided());
  return h(
    "li.card.stack",
    h(
      "header.row.apart",
      h("div", h("h2", t("segment", { n: lost.index + 1, provider: lost.provider })), h("code.muted", lost.taskId)),
      statusBadge(lost.status),
    ),
    facts([
      [t("sent"), when(lost.sentAt ?? lost.since)],
      [t("price"), credits(lost.credits)],
      [
        t("ordered"),
        order && dotted(order.model, order.seconds > 0 && seconds(order.seconds), order.ratio, order.resolution),
      ],
      [t("endUser"), order?.endUser],
      [t("user"), h("a", { href: `#/admin/users/${lost.userId}` }, lost.userId)],
    ]),
    open &&
      notice(
        "neutral",
        h("p", t(lost.finding)),
        candidates.map((id) => h("code", id)),
      ),
    lost.resolutions.map(resolution),
    h(
      "footer.row.end",
      open && button(t("release"), decider(releaseForm, t("release"))),
      !["accepted", "delivered"].includes(lost.status) &&
        button(t("attach"), decider(attachForm, t("attach")), { kind: open ? "primary" : "small" }),
    ),
  );
}

const resolution = ({ by, at: time, providerId, operator, note }) =>
  h(
    "div.excerpt",
    h("p", providerId ? t("matched", { id: providerId }) : t("released")),
    note && h("p.prose", note),
    h("p.hint", dotted(when(time), t(`by_${by}`), operator)),
  );

function ruling({ taskId, index }, close, label, decision, ...fields) {
  const note = textInput("", { maxlength: 500 });
  const send = () =>
    api.post(at`admin/uncertain/${taskId}/segments/${index}/resolve`, { ...decision(), note: note.value }).then(close);
  return form(send, label, fields, field(t("note"), note, t("noteHint")));
}

const releaseForm = (lost, close) =>
  ruling(
    lost,
    close,
    t("releaseYes", { credits: credits(lost.credits) }),
    () => ({ release: true }),
    h("p", t("releaseText")),
  );

function attachForm(lost, close) {
  const list = h(
    "datalist",
    { id: uniqueId() },
    lost.candidates.map((value) => h("option", { value })),
  );
  const id = textInput("", { required: true, maxlength: 200, list: list.id, autofocus: true });
  return ruling(
    lost,
    close,
    t("attachYes"),
    () => ({ providerId: id.value.trim() }),
    h("p", t("attachText")),
    field(t("providerId"), id),
    list,
  );
}
