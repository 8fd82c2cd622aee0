// The files beside a message: uploaded as soon as they are added, and a script file also read.
import { upload } from "../core/files.js";
import { Watched } from "../core/watched.js";
import t from "../phrases/chat.js";
import { SCRIPT_FILES, readScripts } from "../storyboard/files.js";
import { toast } from "../ui/toast.js";

export const ACCEPTED = `image/jpeg,image/png,image/webp,video/*,.mkv,.mov,${SCRIPT_FILES}`;
/** As `chosen`: every script of the file, as a batch. */
export const ALL = -1;

function kindOf({ type, name }) {
  if (type.startsWith("image/")) return "image";
  return type.startsWith("video/") || /\.(mp4|m4v|mov|webm|mkv|3gp)$/i.test(name) ? "video" : "script";
}

export class Attachments extends Watched {
  /** `{ kind, name }`, and `share` while it is sent; then `assetId`, or `scripts` and `chosen`, or `error`. */
  items = [];

  /** What can be stored, and sent. */
  get ready() {
    return this.items
      .filter((item) => item.assetId || item.scripts)
      .map(({ kind, name, assetId, scripts, chosen, warnings }) => ({
        kind,
        name,
        assetId,
        scripts,
        chosen,
        warnings,
      }));
  }

  set(items) {
    this.items.filter((item) => !items.includes(item)).forEach((item) => item.release?.());
    this.items = items;
    this.changed();
  }

  /** A message has any number of images, but one video and one script file. */
  hasRoomFor = (kind) => kind === "image" || !this.items.some((item) => item.kind === kind && !item.error);

  add(file) {
    const kind = kindOf(file);
    if (!this.hasRoomFor(kind)) return toast(t(`one_${kind}`), "bad");
    const sending = new AbortController();
    const thumbnail = kind === "image" && URL.createObjectURL(file);
    const item = { kind, name: file.name, share: 0, thumbnail };
    item.release = () => {
      sending.abort();
      URL.revokeObjectURL(thumbnail);
    };
    const update = (facts) => this.update(item, facts);
    const options = { signal: sending.signal, onprogress: (share) => update({ share }) };
    const read =
      kind === "script" ? readScripts(file, options) : upload(file, options).then((assetId) => ({ assetId }));
    item.settled = read.then(
      (facts) => update({ ...facts, chosen: facts.scripts?.length > 1 ? ALL : 0, share: null }),
      (error) => update({ error: error.message, share: null }),
    );
    this.set([...this.items, item]);
  }

  update(item, facts) {
    Object.assign(item, facts);
    this.changed();
  }

  /** Waits for the uploads. False if one failed. */
  async arrived() {
    while (this.items.some((item) => item.share != null)) await Promise.all(this.items.map((item) => item.settled));
    return !this.items.some((item) => item.error);
  }
}
