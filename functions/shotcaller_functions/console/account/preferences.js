// What a video is given when a request does not say.
import { api } from "../core/api.js";
import { models } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import t from "../phrases/account.js";
import { button } from "../ui/buttons.js";
import { field, form, pair, select } from "../ui/fields.js";
import { loaded } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const PATH = "account/preferences";

export function preferences(signal) {
  const done = (text) => view.reload().then(() => toast(text));
  const view = loaded(
    () => Promise.all([api.get(PATH, { signal }), models()]),
    ([held, offered]) => preferenceCard(held, offered, done),
  );
  return view;
}

function preferenceCard({ preferences: usual, chosen }, offered, done) {
  const ratios = new Set(
    [...offered.filter(({ kind }) => kind === "video").flatMap((model) => model.ratios), chosen.ratio].filter(Boolean),
  );
  const ratio = select([["", t("automatic")], ...[...ratios].map((one) => [one, one])], chosen.ratio);
  const audio = select(
    [
      ["", t("automatic")],
      ["true", t("true")],
      ["false", t("false")],
    ],
    chosen.audio,
  );
  const learnt = (name) =>
    usual[name] != null && chosen[name] == null && t("learnt", { value: t(String(usual[name])) });
  const save = () =>
    api
      .put(PATH, { ratio: ratio.value || null, audio: JSON.parse(audio.value || "null") })
      .then(() => done(t("saved")));
  const forget = () => api.delete(PATH).then(() => done(t("forgotten")));
  return h(
    "section.card.stack.narrow",
    h("div", h("h2", t("usual")), h("p.muted", t("usualText"))),
    form(save, t("save"), pair(field(t("ratio"), ratio, learnt("ratio")), field(t("audio"), audio, learnt("audio")))),
    h("div.row.apart.ruled", h("p.hint", t("forgetText")), button(t("forget"), forget, { kind: "small" })),
  );
}
