// A conversation as the server has it: its exchanges, their runs, and its script.
import { api, at } from "../core/api.js";
import { coalesced } from "../core/timing.js";
import { Watched } from "../core/watched.js";
import { LiveRun } from "../progress/live-run.js";

const PAGE = 20;

export class Conversation extends Watched {
  title = "";
  /** Oldest first. */
  exchanges = [];
  earlierCursor = null;
  /** The answer of `GET …/script`. */
  current = null;
  runs = new Map();
  /** The runs that no message began, such as redos: `{ agentRunId, at }`. */
  #others = [];
  /** An earlier run that the user has returned to, and the newest at that time. */
  #returned = null;

  /** A new conversation has no `id` until its first turn begins. */
  constructor(id, signal) {
    super();
    Object.assign(this, { id, signal });
  }

  get path() {
    return at`assistant/conversations/${this.id}`;
  }

  get lastSeq() {
    return this.exchanges.at(-1)?.seq ?? 0;
  }

  /** What the thread shows, in order. */
  get entries() {
    const since = this.earlierCursor ? new Date(this.exchanges[0].at) : 0;
    return [...this.exchanges, ...this.#others.filter((one) => new Date(one.at) > since)].sort(
      (a, b) => new Date(a.at) - new Date(b.at),
    );
  }

  /** The run whose plan was made from the script in hand, while that plan can still be changed. */
  get planned() {
    const live = this.runs.get(this.current?.planRunId);
    return live?.editable ? live : null;
  }

  /** The one run that shows Confirm, so that there is no doubt which plan it buys. */
  get foremost() {
    return this.#returned?.from === this.#newest ? this.#returned?.to : this.#newest;
  }

  get #newest() {
    return this.entries.map(({ agentRunId }) => this.runs.get(agentRunId)).findLast((live) => live.step);
  }

  returnTo(live) {
    this.#returned = { from: this.#newest, to: live };
    this.changed();
  }

  /** The step that wrote an exchange's reply, in the same transaction. A run has one more for each answered question. */
  replyStep({ agentRunId, at: time }) {
    const written = this.runs.get(agentRunId).run?.steps.filter((step) => step.result) ?? [];
    return written.find((step) => step.finishedAt === time) ?? written[0];
  }

  async open() {
    const [{ runs }] = await Promise.all([
      api.get("assistant/runs", { query: { limit: 50 }, signal: this.signal }),
      this.sync(),
    ]);
    const others = runs.filter((run) => run.conversationId === this.id && run.steps[0]?.kind === "generate");
    await Promise.all(others.map((run) => this.addRun(run.id)));
  }

  sync = coalesced(async () => {
    const { signal } = this;
    const [page, current] = await Promise.all([
      api.get(this.path, { query: { limit: PAGE }, signal }),
      api.get(`${this.path}/script`, { signal }),
    ]);
    const fresh = page.turns.filter((turn) => turn.seq > this.lastSeq);
    const unsettled = [...this.runs.values()].filter((live) => !live.settled).map((live) => live.id);
    await this.#read([...fresh.map((turn) => turn.agentRunId), ...unsettled]);
    // With no overlap, turns in between are missing.
    if (fresh.length === page.turns.length) Object.assign(this, { exchanges: [], earlierCursor: page.nextCursor });
    Object.assign(this, { title: page.title, current, exchanges: [...this.exchanges, ...fresh] }).changed();
  });

  async earlier() {
    const page = await api.get(this.path, { query: { limit: PAGE, cursor: this.earlierCursor }, signal: this.signal });
    await this.#read(page.turns.map((turn) => turn.agentRunId));
    Object.assign(this, { exchanges: [...page.turns, ...this.exchanges], earlierCursor: page.nextCursor }).changed();
  }

  async addRun(id, warnings = []) {
    const live = Object.assign(this.liveRun(id), { warnings });
    await live.refresh();
    this.#others.push({ agentRunId: id, at: live.run.createdAt });
    this.changed();
  }

  liveRun(id) {
    if (!this.runs.has(id)) {
      const live = new LiveRun(id, this.signal);
      live.addEventListener("change", () => this.changed());
      this.runs.set(id, live);
    }
    return this.runs.get(id);
  }

  /** A run that cannot be read keeps its `error`, and its exchange is shown without it. */
  #read = (ids) => Promise.allSettled([...new Set(ids)].map((id) => this.liveRun(id).refresh()));
}
