import { usable } from "../core/account.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { credits, when } from "../core/format.js";
import { go } from "../core/router.js";
import t from "../phrases/operator.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { badge } from "../ui/display.js";
import { countInput, field, form, pair, select, textInput } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { linkRow, page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";
import { showKey } from "./keys.js";

export default ({ signal }) =>
  page(
    {
      title: t("users"),
      lead: t("usersLead"),
      actions: button(t("addUser"), () => void addUser(), { kind: "primary", icon: "plus" }),
    },
    finder(),
    pagedList({
      path: "admin/users",
      key: "users",
      limit: 50,
      item: userRow,
      none: empty("info", t("noUsers")),
      signal,
    }),
  );

function finder() {
  const id = textInput("", {
    type: "search",
    required: true,
    pattern: "\\s*[\\w\\-]+\\s*",
    placeholder: t("userId"),
    "aria-label": t("userId"),
  });
  function onsubmit(event) {
    event.preventDefault();
    go(`/admin/users/${id.value.trim()}`);
  }
  return h("form.search", { role: "search", onsubmit }, id, button(t("open"), null, { type: "submit" }));
}

const userRow = ({ userId, name, role, createdAt, credits: balance }) =>
  linkRow(
    `/admin/users/${userId}`,
    h(
      "div.grow",
      h("p.row", h("span.clipped", name || t("unnamed")), role === "operator" && badge(t("operator"), "good")),
      h("p.hint.clipped", `${when(createdAt)} · ${userId}`),
    ),
    h("span.amount", credits(usable(balance))),
    icon("next"),
  );

async function addUser() {
  const [name, gift, paid] = [textInput("", { maxlength: 200, autofocus: true }), countInput("0"), countInput("0")];
  const role = select(
    [
      ["user", t("user")],
      ["operator", t("operator")],
    ],
    "user",
  );
  const add = () =>
    api.post("admin/users", {
      name: name.value.trim(),
      role: role.value,
      gift: Number(gift.value),
      paid: Number(paid.value),
    });
  const made = await dialog(t("addUser"), (close) =>
    form(
      () => add().then(close),
      t("add"),
      field(t("name"), name),
      field(t("role"), role),
      pair(field(t("gift"), gift), field(t("paid"), paid)),
    ),
  );
  if (!made) return;
  await showKey(made.apiKey);
  go(`/admin/users/${made.userId}`);
}
