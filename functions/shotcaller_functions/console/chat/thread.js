// The conversation's entries. It follows the newest unless the user has scrolled away.
import { on } from "../core/bus.js";
import { fill, h } from "../core/dom.js";
import t from "../phrases/chat.js";
import { button } from "../ui/buttons.js";
import { exchangeEntry, runEntry } from "./exchange.js";
import { liveEntry } from "./live-turn.js";

const NEAR_END = 60;

/** `shownFirst` is the id of a run to open at. */
export function thread(chat, shownFirst) {
  const { conversation, sender } = chat;
  const list = h("ol");
  const earlier = button(t("earlier"), () => conversation.earlier(), { kind: "quiet small more" });
  const column = h("div.column", earlier, h("div", { role: "log", "aria-label": t("thread") }, list));
  const element = h("div.thread", { tabindex: 0, role: "region", "aria-label": t("thread") }, column);
  const drawn = new WeakMap();
  let following = true;
  let anchor = null;

  function entry(source, make) {
    if (!drawn.has(source)) {
      drawn.set(source, make(source, chat));
      if (make !== exchangeEntry) [following, anchor] = [true, null];
    }
    return drawn.get(source)();
  }

  function draw() {
    const { entries } = conversation;
    const items = entries.map((one) => entry(one, one.seq ? exchangeEntry : runEntry));
    earlier.hidden = !conversation.earlierCursor;
    fill(list, items, sender.shown && entry(sender.shown, liveEntry));
    anchor ??= items[entries.findLastIndex((one) => one.agentRunId === shownFirst)];
    shownFirst = null;
  }

  const follow = () =>
    anchor ? anchor.scrollIntoView({ block: "end" }) : following && (element.scrollTop = element.scrollHeight);
  const resizes = new ResizeObserver(follow);
  [column, element].forEach((one) => resizes.observe(one));
  conversation.signal.addEventListener("abort", () => resizes.disconnect());

  // Content that shrinks also scrolls, which is not the user's doing.
  let [top, height] = [0, 0];
  element.addEventListener("scroll", () => {
    if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END) following = true;
    else if (element.scrollTop < top && element.scrollHeight >= height) following = false;
    [top, height] = [element.scrollTop, element.scrollHeight];
  });
  for (const name of ["wheel", "pointerdown", "keydown"])
    element.addEventListener(name, () => (anchor = null), { passive: true });
  // What the user unfolds stays under their eyes.
  element.addEventListener("click", (event) => event.target.closest("summary") && (following = false));

  chat.wide.addEventListener("change", draw, { signal: conversation.signal });
  on("debug", draw, conversation.signal);
  conversation.watch(draw);
  sender.watch(draw);
  return element;
}
