// Making one segment of a finished video again.
import { api, at } from "../core/api.js";
import t from "../phrases/progress.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { field, form, textArea } from "../ui/fields.js";
import { toastError } from "../ui/toast.js";
import { isOpen } from "./status.js";

export const canRedo = (task) => task.kind === "video" && !isOpen(task) && task.segments.every((one) => one.videoUrl);

export function redoButton(task, index, onoffer) {
  const title = task.segments.length > 1 ? t("redoSegment", { n: index + 1 }) : t("redoWhole");
  const open = () =>
    void dialog(title, (close) => {
      const note = textArea("", { maxlength: 10_000, autofocus: true, placeholder: t("redoExample") });
      const price = async () => {
        const offer = await api.post(at`long/tasks/${task.taskId}/segments/${index}/redo`, {
          note: note.value.trim() || null,
        });
        close();
        await onoffer(offer).catch(toastError);
      };
      return form(price, t("redoPrice"), field(t("redoNote"), note, t("redoHint")));
    });
  return button(t("redo"), open, { kind: "quiet small", icon: "redo", "aria-label": title });
}
