// A confirmed batch, kept current. It is polled, since one read gives every item.
import { refreshAccount } from "../core/account.js";
import { api, at } from "../core/api.js";
import { Followed } from "../core/followed.js";
import { coalesced, onReturn, pause } from "../core/timing.js";
import { confirmPlan } from "../progress/live-run.js";
import { isOpen } from "../progress/status.js";

const POLL_MS = 2000;

export class LiveBatch extends Followed {
  batch = null;

  constructor(id, signal) {
    super();
    Object.assign(this, { signal, path: at`long/batches/${id}` });
    onReturn(this.refresh, signal);
  }

  get moving() {
    return this.batch.items.some(isOpen);
  }

  item = (id) => this.batch.items.find(({ itemId }) => itemId === id);

  refresh = coalesced(async () => {
    const before = this.batch;
    this.batch = await api.get(this.path, { signal: this.signal });
    if (before && before.creditsHeld !== this.batch.creditsHeld) refreshAccount();
    this.changed();
    this.follow();
  });

  cancel = () => api.post(`${this.path}/cancel`).finally(this.refresh);

  /** A priced plan for one item. Nothing is spent. */
  offerRetry = (itemId, script) => api.post(this.path + at`/items/${itemId}/retry`, { script });

  confirm = ({ agentRunId, plan }, force) =>
    confirmPlan(agentRunId, plan, { force, signal: this.signal }).finally(this.refresh);

  /** The link to a zip of what is finished. A large one takes a while to pack. */
  async archive() {
    for (;;) {
      const { url } = await api.get(`${this.path}/download`, { signal: this.signal, accept: "application/json" });
      if (url) return url;
      await pause(5000, this.signal);
    }
  }

  news = () => pause(POLL_MS, this.signal);
}
