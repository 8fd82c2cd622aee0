import { h } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/storyboard.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { badge, foldedLazily } from "../ui/display.js";
import { pagedList } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { scriptBody } from "./text.js";

export const openRevisions = (editor) =>
  dialog(
    t("revisions"),
    (close) => {
      const { path, current, signal } = editor.conversation;
      const item = ({ revision, at, cause }) => {
        const summary = [h("strong", t("revision", { n: revision })), `${t(cause)} · ${when(at)}`];
        const body = () =>
          loaded(
            () => editor.revision(revision),
            ({ script }) => scriptBody(script),
          );
        const restore = () => editor.restore(revision).then(close);
        return h(
          "li.revision",
          foldedLazily(summary, body),
          revision === current.revision
            ? badge(t("current"), "good")
            : button(t("restore"), restore, { kind: "small", "aria-label": t("restoreNumber", { n: revision }) }),
        );
      };
      return pagedList({ path: `${path}/script/revisions`, key: "revisions", item, signal });
    },
    { wide: true },
  );
