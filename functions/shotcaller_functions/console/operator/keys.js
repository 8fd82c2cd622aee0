import { api, at } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/operator.js";
import { button } from "../ui/buttons.js";
import { ask, dialog } from "../ui/dialog.js";
import { badge, notice } from "../ui/display.js";
import { field, form, textInput } from "../ui/fields.js";
import { pagedList } from "../ui/page.js";
import { toast } from "../ui/toast.js";

export function keys(userPath, signal) {
  const list = h("div.contents");
  const draw = () =>
    fill(
      list,
      pagedList({
        path: `${userPath}/keys`,
        key: "keys",
        item: (key) => keyRow(key, draw),
        none: h("p.muted", t("noKeys")),
        signal,
      }),
    );

  async function issue() {
    const name = textInput("", { maxlength: 200, autofocus: true });
    const made = await dialog(t("issue"), (close) =>
      form(
        () => api.post(`${userPath}/keys`, { name: name.value.trim() }).then(close),
        t("add"),
        field(t("keyName"), name),
      ),
    );
    if (made) showKey(made.apiKey).then(draw);
  }

  return h(
    "section.stack",
    h(
      "div.row.apart",
      h("h2", t("keys")),
      button(t("issue"), () => void issue(), { kind: "small", icon: "plus" }),
    ),
    draw(),
  );
}

function keyRow({ keyId, name, createdAt, revokedAt }, onrevoked) {
  const short = keyId.slice(0, 12);
  async function revoke() {
    if (await ask(t("revokeTitle"), t("revokeText"), t("revoke"), "danger"))
      await api.delete(at`admin/keys/${keyId}`).then(onrevoked);
  }
  return h(
    "li.list-row",
    h("div.grow", h("p", name || t("unnamed")), h("p.hint", when(createdAt), " · ", h("code", short))),
    revokedAt
      ? badge(t("revoked"))
      : button(t("revoke"), revoke, { kind: "small danger", "aria-label": t("revokeNamed", { name: name || short }) }),
  );
}

export function showKey(apiKey) {
  const shown = textInput(apiKey, { readonly: true, class: "secret", onfocus: () => shown.select() });
  // The clipboard needs HTTPS. Without it the key is left selected.
  async function copy() {
    shown.focus();
    await navigator.clipboard?.writeText(apiKey).then(() => toast(t("copied")));
  }
  return dialog(t("newKey"), (close) => [
    notice("warn", t("onlyOnce")),
    field(t("apiKey"), shown),
    h(
      "div.row.end",
      button(t("copy"), copy),
      button(t("done"), () => close(), { kind: "primary" }),
    ),
  ]);
}
