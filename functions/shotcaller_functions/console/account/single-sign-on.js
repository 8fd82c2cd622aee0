// The sign-in page's way in by OIDC. It is empty where none is configured.
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { session } from "../core/session.js";
import { persist } from "../core/timing.js";
import t from "../phrases/account.js";
import { button } from "../ui/buttons.js";
import { notice } from "../ui/display.js";
import { loading } from "../ui/states.js";
import { endedWithIssuer, leaveForIssuer, returnFromIssuer } from "./oidc.js";

export function singleSignOn() {
  const expired = endedWithIssuer() && session.refused;
  // No key was refused.
  if (expired) session.refused = false;
  const problem = h("div.contents", expired && notice("neutral", t("signInExpired")));
  const element = h("div.stack", location.search && loading(1));
  const tell = (error) => fill(problem, notice("bad", error.message));

  async function offer() {
    await returnFromIssuer().catch(tell);
    const { oidc } = await persist(() => api.get("public/auth"), { tries: 5 });
    const leave = () => leaveForIssuer(oidc).catch(tell);
    fill(
      element,
      oidc && [
        problem,
        button(t("singleSignOn"), leave, { kind: "primary large", icon: "shield" }),
        h("p.hint.or", t("or")),
      ],
    );
  }

  offer().catch(() => fill(element));
  return element;
}
