import { singleSignOn } from "../account/single-sign-on.js";
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { couldBeKey, session, signIn } from "../core/session.js";
import t from "../phrases/shell.js";
import { notice } from "../ui/display.js";
import { field, form, textInput } from "../ui/fields.js";
import { brand } from "./brand.js";
import { languageChoice } from "./settings.js";

export function signInPage() {
  setTitle(t("signIn"));
  return h(
    "main.sign-in",
    h(
      "div.card.stack",
      brand(),
      h("div", h("h1", t("signInTitle")), h("p.muted", t("signInLead"))),
      singleSignOn(),
      keyForm(),
    ),
    languageChoice({ "aria-label": t("language"), class: "bare" }),
  );
}

function keyForm() {
  const key = textInput("", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    placeholder: "sc_…",
  });
  const problem = h("div.contents", session.refused && notice("bad", t("keyRefused")));

  async function submit() {
    const token = key.value.trim();
    try {
      if (!couldBeKey(token)) throw new Error(t("keyRefused"));
      await api.get("account", { token });
      signIn(token);
    } catch (error) {
      fill(problem, notice("bad", error.status === 401 ? t("keyRefused") : error.message));
    }
  }

  return form(submit, t("signIn"), field(t("apiKey"), key, t("apiKeyHint")), problem);
}
