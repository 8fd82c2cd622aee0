// The message box, with its files and skills. Its draft survives a reload.
import { h, slot } from "../core/dom.js";
import { kept } from "../core/kept.js";
import t from "../phrases/chat.js";
import { productPicker } from "../products/picker.js";
import { busyWith, button, fileButton, iconButton } from "../ui/buttons.js";
import { growing } from "../ui/growing.js";
import { toast } from "../ui/toast.js";
import { attachmentList } from "./attachment-list.js";
import { ACCEPTED, Attachments } from "./attachments.js";
import { bodyOf, impliedBy } from "./message.js";
import { skillPicker } from "./skill-picker.js";

const LONGEST = 10_000;
// What Safari reports for the Enter that ends a composition, after `isComposing` is already false.
const COMPOSING = 229;

export function composer(conversation, sender) {
  const box = growing({ "aria-label": t("message"), placeholder: t("placeholder"), enterkeyhint: "send" });
  const attachments = new Attachments();
  const product = productPicker(conversation, sender);
  const [chips, action] = [slot(), slot()];
  const picker = skillPicker(box, (skill) => setSkills([...skills.filter(({ id }) => id !== skill.id), skill]));
  const sendButton = iconButton("send", t("send"), null, { kind: "primary", type: "submit", name: "act" });
  const submit = busyWith(sendButton, send);
  let skills = [];
  const saved = kept("draft", conversation);

  const draft = () => ({ text: box.input.value, skills, files: attachments.ready });
  const add = (files) => [...files].forEach((file) => attachments.add(file));
  const keep = () => saved.set(draft());

  function dropSkill(skill) {
    setSkills(skills.filter((one) => one !== skill));
    box.input.focus();
  }

  function restore({ text, skills: chosen = skills, files = attachments.items }) {
    box.set(text);
    attachments.set(files);
    setSkills(chosen);
  }

  function setSkills(chosen) {
    skills = chosen;
    const chip = (skill) =>
      button(`#${skill.name}`, () => dropSkill(skill), {
        kind: "small chip",
        icon: "close",
        "aria-label": t("remove", { name: skill.name }),
      });
    chips.show(skills, () => skills.map(chip));
    keep();
  }

  async function send() {
    if (sender.busy) return;
    if (!(await attachments.arrived())) return toast(t("failedFile"), "bad");
    const sent = draft();
    sent.text = sent.text.trim() || impliedBy(sent.files);
    if ([...sent.text].length > LONGEST) return toast(t("tooLong", { n: LONGEST }), "bad");
    if (!sent.text || sender.busy) return;
    picker.close();
    restore({ text: "", files: [] });
    sender.send({ ...bodyOf(sent), productId: product.chosen() }, sent);
  }

  box.input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    if (picker.takes(event)) event.preventDefault();
    else if (event.key === "Enter" && !event.shiftKey) submit(event);
  });
  // Cells copied from a spreadsheet come both as text and as a picture of it.
  box.input.addEventListener(
    "paste",
    ({ clipboardData }) => clipboardData.types.includes("text/plain") || add(clipboardData.files),
  );
  box.input.addEventListener("input", keep);
  restore(saved.get() ?? { text: "" });
  attachments.watch(keep);
  sender.watch(() => {
    const stop = () => sender.stop();
    action.show(sender.busy, () =>
      sender.busy ? iconButton("stop", t("stop"), stop, { kind: "primary stop", name: "act" }) : sendButton,
    );
    keep();
  });

  const element = h(
    "form.composer",
    { onsubmit: submit },
    picker.element,
    attachmentList(attachments),
    box.element,
    h(
      "div.composer-tools",
      h(
        "div.row.grow",
        fileButton(t("attach"), add, { accept: ACCEPTED, multiple: true, kind: "quiet small", icon: "clip" }),
        button(t("skills"), () => void picker.open(), { kind: "quiet small", icon: "hash" }),
        product,
        chips,
      ),
      action,
    ),
  );

  function edit(offered) {
    restore(offered);
    box.input.focus();
  }

  /** A sent draft again, ahead of whatever was written or attached since. */
  const takeBack = (sent) =>
    edit({
      ...sent,
      text: `${sent.text}\n${box.input.value}`.trim(),
      files: [...(sent.files ?? []).filter(({ kind }) => attachments.hasRoomFor(kind)), ...attachments.items],
    });

  return {
    element,
    add,
    skills: () => skills.map(({ id }) => ({ id })),
    focus: () => box.input.focus(),
    edit,
    takeBack,
  };
}
