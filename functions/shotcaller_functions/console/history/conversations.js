import { h } from "../core/dom.js";
import { when } from "../core/format.js";
import t from "../phrases/history.js";
import { linkButton } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";
import { linkRow, page, pagedList } from "../ui/page.js";
import { empty } from "../ui/states.js";

const row = ({ id, title, updatedAt }) =>
  linkRow(`/c/${id}`, icon("chat"), h("span.grow.clipped", title), h("time", { datetime: updatedAt }, when(updatedAt)));

export default ({ signal }) =>
  page(
    { title: t("conversations"), lead: t("conversationsLead") },
    pagedList({
      path: "assistant/conversations",
      key: "conversations",
      item: row,
      none: empty(
        "chat",
        t("noConversations"),
        t("noConversationsText"),
        linkButton(t("start"), "#/", { kind: "primary" }),
      ),
      signal,
    }),
  );
