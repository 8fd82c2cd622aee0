// The line under a reply: what the message was taken to be, and whether anything will be spent.
import { categories } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import t from "../phrases/chat.js";
import { select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";

const FILMED = ["execution_video", "execution_image", "prompt_only"];

/** With `oncategory`, the category can be changed. */
export function understanding({ understanding: seen, action, scripts }, oncategory) {
  const what = takenAs(action, seen);
  const changeable = oncategory && scripts.length > 0 && FILMED.includes(seen.taskType) && !seen.remakeRoute;
  return h(
    "div.understood",
    h("p", icon(seen.willExecute ? "coin" : "check"), h("span", what && `${t(`as_${what}`)} · `, seen.reason)),
    changeable ? categoryChoice(seen.category, oncategory) : seen.category && h("p", icon("tag"), seen.category.name),
  );
}

function takenAs(action, { taskMode, taskType }) {
  if (action === "video_edit") return "remake";
  if (action === "batch") return "batch";
  return ["confirm", "cancel", "revise"].includes(taskMode) ? taskMode : taskType;
}

function categoryChoice(category, oncategory) {
  const element = h("div");
  const draw = (listed) => {
    const names = new Map([
      ["none", t("noCategory")],
      ...[category, ...listed].filter(Boolean).map(({ id, name }) => [id, name]),
    ]);
    fill(
      element,
      icon("tag"),
      select([...names], category?.id ?? "none", oncategory, { class: "bare", "aria-label": t("category") }),
    );
  };
  draw([]);
  categories().then(draw, () => {});
  return element;
}
