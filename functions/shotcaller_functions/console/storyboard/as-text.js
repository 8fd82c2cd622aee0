// Editing the whole script as text: for its notes, and for adding or moving shots.
import t from "../phrases/storyboard.js";
import { dialog } from "../ui/dialog.js";
import { field, form, textArea } from "../ui/fields.js";

export const openAsText = (editor) =>
  dialog(
    t("asText"),
    (close) => {
      const text = textArea(editor.conversation.current.script.text, { rows: 18, required: true });
      return form(
        () => editor.replace(text.value).then(close),
        t("save"),
        field(t("wholeScript"), text, t("asTextHint")),
      );
    },
    { wide: true },
  );
