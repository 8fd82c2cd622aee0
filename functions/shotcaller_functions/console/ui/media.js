import { h } from "../core/dom.js";
import t from "../phrases/common.js";
import { notice } from "./display.js";

/** Links last an hour. When one fails, `freshUrl()` is asked for another, and playing goes on where it was. */
export function player(url, label, freshUrl) {
  const video = h("video", { src: url, controls: true, playsinline: true, preload: "metadata", "aria-label": label });
  const element = h("div.screen", video);
  let renewed = false;
  video.addEventListener("loadeddata", () => (renewed = false));
  video.addEventListener("error", async () => {
    const fresh = !renewed && (await freshUrl?.().catch(() => null));
    renewed = true;
    if (!fresh) return element.replaceChildren(notice("warn", t("cannotPlay")));
    Object.assign(video, { src: fresh, currentTime: video.currentTime });
  });
  return element;
}

export const pictures = (urls) =>
  h(
    "div.pictures",
    urls.map((src, at) =>
      h(
        "a",
        { href: src, target: "_blank", rel: "noopener" },
        h("img", { src, alt: t("image", { n: at + 1 }), loading: "lazy" }),
      ),
    ),
  );
