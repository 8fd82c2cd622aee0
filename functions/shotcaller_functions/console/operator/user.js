// One user: credits, keys and statement.
import { balances, statement } from "../account/statement.js";
import { refreshAccount } from "../core/account.js";
import { api, at, requestId } from "../core/api.js";
import { h } from "../core/dom.js";
import t from "../phrases/operator.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { countInput, field, form, pair, textInput } from "../ui/fields.js";
import { page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { keys } from "./keys.js";

export default function view({ params, signal }) {
  const path = at`admin/users/${params.id}`;
  const opener = (open) => () =>
    void open().then((changed) => changed && Promise.all([element.reload(), refreshAccount()]));
  const element = loaded(
    () => api.get(path, { signal }),
    (user) => {
      const actions = [
        button(
          t("edit"),
          opener(() => openDetails(path, user)),
        ),
        button(
          t("grant"),
          opener(() => openGrant(path)),
          { kind: "primary", icon: "plus" },
        ),
      ];
      const back = { label: t("users"), href: "#/admin/users" };
      return page(
        { back, title: user.name || t("unnamed"), lead: `${t(user.role)} · ${user.userId}`, actions },
        balances(user),
        keys(path, signal),
        statement(`${path}/entries`, signal),
      );
    },
  );
  return element;
}

/** The reference is made once, so sending the form again after a lost answer cannot count twice. */
function openGrant(path) {
  const [gift, paid] = [countInput("0", { autofocus: true }), countInput("0")];
  const reference = textInput(`console-${requestId()}`, { required: true });
  async function grant(close) {
    const amounts = { gift: Number(gift.value), paid: Number(paid.value) };
    if (!amounts.gift && !amounts.paid) return toast(t("noAmount"), "bad");
    const { idempotent } = await api.post(`${path}/credits`, { grantId: reference.value.trim(), ...amounts });
    close(true);
    toast(t(idempotent ? "grantedBefore" : "granted"));
  }
  return dialog(t("grant"), (close) =>
    form(
      () => grant(close),
      t("add"),
      h("p.muted", t("grantText")),
      pair(field(t("gift"), gift), field(t("paid"), paid)),
      field(t("reference"), reference, t("referenceHint")),
    ),
  );
}

/** The cap that is shown may be the stack's, which must not become the user's own by being sent back. */
function openDetails(path, user) {
  const shown = String(user.dailyCap?.credits ?? "");
  const [name, cap] = [textInput(user.name, { maxlength: 200, autofocus: true }), countInput(shown)];
  const save = () =>
    api.patch(path, {
      name: name.value.trim(),
      ...(cap.value !== shown && { dailyCap: cap.value ? Number(cap.value) : null }),
    });
  return dialog(t("edit"), (close) =>
    form(() => save().then(close), t("save"), field(t("name"), name), field(t("cap"), cap, t("capHint"))),
  );
}
