import { account, available } from "../core/account.js";
import { on } from "../core/bus.js";
import { fill, h } from "../core/dom.js";
import { credits } from "../core/format.js";
import t from "../phrases/shell.js";
import { icon } from "../ui/icons.js";

export function balance(signal) {
  const element = h("p.balance");
  const draw = () => {
    const { held } = account.credits;
    fill(
      element,
      icon("coin"),
      h("span", h("strong", credits(available())), held > 0 && h("small", t("held", { n: held }))),
    );
  };
  on("account", draw, signal);
  draw();
  return element;
}
