// A reference video's shots, as a strip of frames.
import { api, at } from "../core/api.js";
import { h } from "../core/dom.js";
import { clock, seconds } from "../core/format.js";
import t from "../phrases/chat.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/states.js";

export const sourceStrip = (assetId, signal) =>
  loaded(
    () => api.get(at`assistant/videos/${assetId}`, { signal }),
    ({ analysis }) => analysis && strip(analysis),
  );

const strip = ({ shots, frames, durationSec, styleSummary }) =>
  h(
    "figure.stack.tight",
    h(
      "figcaption.hint",
      `${t("source")} · ${t("shots", { n: shots.length })} · ${seconds(durationSec)}`,
      styleSummary && ` · ${styleSummary}`,
    ),
    h(
      "ol.strip",
      { tabindex: 0, "aria-label": t("source") },
      shots.map((shot) => still(shot, frames)),
    ),
  );

function still({ start, duration, title, description }, frames) {
  const within = frames.filter(({ time }) => time >= start && time < start + duration);
  const frame = within[Math.floor(within.length / 2)];
  return h(
    "li",
    { title: description },
    frame
      ? h("img", { src: frame.url, alt: description || t("frameAt", { time: clock(frame.time) }) })
      : h("span.no-frame", icon("film")),
    h("p.clipped", h("span.muted", `${clock(start)} · `), title || seconds(duration)),
  );
}
