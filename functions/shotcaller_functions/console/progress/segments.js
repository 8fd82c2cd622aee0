// A row for each segment of a task.
import { h } from "../core/dom.js";
import { download } from "../core/files.js";
import t from "../phrases/progress.js";
import { span } from "../plan/timeline.js";
import { iconButton } from "../ui/buttons.js";
import { canRedo, redoButton } from "./redo.js";
import { statusBadge } from "./status.js";

export function segmentList(live, onoffer) {
  const { task } = live;
  const { plan } = live.step;
  const row = ({ index, status, error, videoUrl }) => {
    const n = index + 1;
    const planned = task.kind === "video" && plan.planHash === task.planHash && plan.segments[index];
    const saveClip = () => live.refresh().then(() => download(live.task.segments[index].videoUrl));
    return h(
      "li",
      h(
        "div.row",
        h(
          "span.grow",
          t(task.kind === "video" ? "segment" : "picture", { n }),
          planned && h("span.hint", span(planned)),
        ),

        videoUrl &&
          iconButton("download", t("downloadSegment", { n }), saveClip, { kind: "quiet small", name: `clip-${n}` }),
        canRedo(task) && redoButton(task, index, onoffer),
        task.status !== "succeeded" && statusBadge(status),
      ),
      error && task.segments.length > 1 && status !== "uncertain" && h("p.hint", error.message),
    );
  };
  // A delivered image is shown above.
  const listed = task.segments.filter(({ status }) => task.kind === "video" || status !== "delivered");
  return h("ul.segments", listed.map(row));
}
