// The scripts that a reply brought, as they were written. The storyboard has the one in hand.
import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import t from "../phrases/chat.js";
import { scriptBody, sizeOf } from "../storyboard/text.js";
import { button } from "../ui/buttons.js";
import { folded } from "../ui/display.js";

/** `use(text)` makes one the conversation's script. */
export function scriptList(scripts, { use, open }) {
  return scripts.map((script, at) => {
    const name = scripts.length > 1 ? t("scriptNumber", { n: at + 1 }) : t(script.shots.length ? "script" : "prompt");
    const action =
      use &&
      h(
        "div.row",
        button(t("useScript"), () => use(script.text), { kind: "small", icon: "board" }),
      );
    const body = h("div.stack.tight.written", scriptBody(script), action);
    return Object.assign(folded(dotted(name, sizeOf(script)), body), { open });
  });
}
