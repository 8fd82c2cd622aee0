// A conversation: the thread and the message box, and beside them the storyboard.
import { composer } from "../composer/composer.js";
import { acceptDrops } from "../composer/dropping.js";
import { h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { onReturn } from "../core/timing.js";
import t from "../phrases/chat.js";
import { Editor } from "../storyboard/editor.js";
import { storyboard } from "../storyboard/panel.js";
import { button, linkButton } from "../ui/buttons.js";
import { empty, loaded } from "../ui/states.js";
import { toastError } from "../ui/toast.js";
import { Conversation } from "./conversation.js";
import { Sender } from "./sender.js";
import { thread } from "./thread.js";
import { greeting, starters } from "./welcome.js";

const wide = matchMedia("(min-width: 1180px)");

export default function view({ params, query, signal }) {
  const conversation = new Conversation(params.id, signal);
  const draw = () => workspace(conversation, query.get("run"));
  return h(
    "div.chat-view",
    params.id
      ? loaded(
          () => conversation.open().then(() => true, unlessMissing),
          (found) => (found ? draw() : missing()),
        )
      : draw(),
  );
}

const unlessMissing = (error) => (error.status === 404 ? false : Promise.reject(error));
const missing = () => empty("chat", t("missing"), t("missingText"), linkButton(t("startAnother"), "#/"));

function workspace(conversation, shownFirst) {
  const sender = new Sender(conversation);
  const editor = new Editor(conversation);
  const box = composer(conversation, sender);
  const catchUp = async () => conversation.id && conversation.sync().catch(() => {});

  /** What the parts share. */
  const chat = {
    conversation,
    sender,
    editor,
    box,
    wide,
    onoffer: (offer) => conversation.addRun(offer.agentRunId, offer.warnings),
    onedited: catchUp,
    useScript,
    askPrice,
    shotsOf: (live) => (conversation.planned === live ? conversation.current.script.shots : []),
    askAgain,
    closeBoard: () => showBoard(false),
  };

  const title = h("h1.clipped.grow");
  const opener = button(t("storyboard"), () => showBoard(true), { kind: "small board-opener", icon: "board" });
  const board = storyboard(chat);
  const talk = h(
    "div.talk",
    h("header.pane-head", title, opener),
    greeting(),
    thread(chat, shownFirst),
    h("div.column.dock", box.element, starters(box)),
  );
  const element = h("div.workspace", talk, board);

  async function useScript(text) {
    if (text !== conversation.current.script?.text) await editor.replace(text);
    showBoard(true);
  }

  function askPrice() {
    showBoard(false);
    sender.send({ message: t("from_script"), skills: box.skills() });
  }

  /** The same request again, in place of the plan that it brought, and in another category if one is given. */
  async function askAgain({ message, agentRunId }, { understanding }, categoryId) {
    const before = conversation.liveRun(agentRunId);
    await sender.send({
      message,
      categoryId,
      topicId: understanding.topicId,
      skills: understanding.skills.map((id) => ({ id })),
    });
    if (before.waiting && conversation.planned && conversation.planned !== before)
      await before.withdraw().catch(toastError);
  }

  function showBoard(open) {
    element.classList.toggle("board-open", open);
    if (!wide.matches) (open ? board : opener).focus();
  }

  function arrange() {
    const streaming = sender.busy && sender.shown?.scripts.length > 0;
    // A batch's scripts are edited on its plan. The script in hand is only the first of them.
    const batched = conversation.runs.get(conversation.current?.planRunId)?.batched;
    element.classList.toggle("blank", !conversation.entries.length && !sender.turn);
    element.classList.toggle("with-board", (Boolean(conversation.current?.script) && !batched) || streaming);
    title.textContent = conversation.title || sender.turn?.request.draft.text;
    if (conversation.title) setTitle(conversation.title);
  }

  conversation.watch(arrange);
  sender.watch(arrange);
  acceptDrops(talk, box.add);
  onReturn(catchUp, conversation.signal);
  sender.resume();
  if (matchMedia("(pointer: fine)").matches) requestAnimationFrame(box.focus);
  return element;
}
