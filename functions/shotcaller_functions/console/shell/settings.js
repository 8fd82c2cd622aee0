// What this browser remembers.
import { account } from "../core/account.js";
import { emit } from "../core/bus.js";
import { h } from "../core/dom.js";
import { language, setLanguage } from "../core/i18n.js";
import { signOut } from "../core/session.js";
import { inBrowser } from "../core/storage.js";
import { setTheme, theme } from "../core/theme.js";
import t from "../phrases/shell.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { field, select } from "../ui/fields.js";
import { mayLeave } from "../ui/leaving.js";

export function languageChoice(attributes) {
  const element = select(
    [
      ["en", "English"],
      ["zh", "中文"],
    ],
    language,
    change,
    attributes,
  );
  // Another language draws the view anew.
  async function change(chosen) {
    if (await mayLeave()) setLanguage(chosen);
    else element.value = language;
  }
  return element;
}

export const debugging = () => inBrowser.get("debug") === true;

function setDebugging(event) {
  inBrowser.set("debug", event.target.checked);
  emit("debug");
}

async function leave() {
  if (!(await mayLeave())) return;
  history.replaceState(null, "", "#/");
  signOut();
}

export const openSettings = () =>
  dialog(t("settings"), () => [
    field(t("language"), languageChoice()),
    field(
      t("theme"),
      select(
        ["system", "light", "dark"].map((name) => [name, t(name)]),
        theme(),
        setTheme,
      ),
    ),
    h("label.check", h("input", { type: "checkbox", checked: debugging(), onchange: setDebugging }), t("debug")),
    h("div.row.apart.ruled", h("code.muted", account.userId), button(t("signOut"), leave)),
  ]);
