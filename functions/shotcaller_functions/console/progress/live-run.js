// A run and its task, kept current, and what the user can do to them.
import { refreshAccount } from "../core/account.js";
import { api, at } from "../core/api.js";
import { Followed } from "../core/followed.js";
import { coalesced, persist, queue } from "../core/timing.js";
import { isOpen } from "./status.js";

// About 15 seconds. After that, spending needs another click.
const CONFIRM_TRIES = 5;

/** Spends. The server takes a repeat for the same confirmation, so a lost answer is asked for again. */
export function confirmPlan(agentRunId, { agentStepId, planHash, attempt }, { force, signal }) {
  const body = { agentRunId, agentStepId, planHash, attempt, force };
  return persist(() => api.post("canvas/seedance-node/create", body), { signal, tries: CONFIRM_TRIES });
}

export class LiveRun extends Followed {
  run = null;
  task = null;
  /** Why the run could not be read. */
  error = null;
  /** Why the last confirmation was refused. */
  refusal = null;
  /** Those of the plan's last edit. */
  warnings = [];
  confirming = false;
  #edits = 0;
  #inTurn = queue();

  constructor(id, signal) {
    super();
    Object.assign(this, { id, signal, path: at`assistant/runs/${id}` });
  }

  /** The step that holds the plan. */
  get step() {
    return this.run?.steps.findLast((step) => step.plan);
  }

  get expired() {
    return this.step?.status === "waiting_input" && new Date(this.step.plan.expiresAt) < new Date();
  }

  get waiting() {
    return this.step?.status === "waiting_input" && !this.expired;
  }

  get retriable() {
    return this.task?.creditsToRetry != null;
  }

  get batched() {
    return this.run?.steps.some((step) => step.kind === "batch");
  }

  /** A plan may also be changed between attempts, and what was delivered is then not bought again. */
  get editable() {
    return (this.waiting || this.retriable) && !this.batched;
  }

  /** The plan on the screen is about to change, so it must not be confirmed. */
  get editing() {
    return this.#edits > 0;
  }

  /** Nothing can change it, not even a retry in another tab. */
  get settled() {
    return ["succeeded", "failed", "cancelled"].includes(this.run?.status) && !this.retriable;
  }

  refresh = coalesced(async () => {
    const { signal, run: seen, task: before } = this;
    try {
      const run = await api.get(this.path, { signal });
      const taskId = run.steps.findLast((step) => step.taskId)?.taskId;
      const task = taskId ? await api.get(at`long/status/${taskId}`, { signal }) : null;
      Object.assign(this, { run, task, error: null });
    } catch (error) {
      this.error = error;
      throw error;
    } finally {
      this.changed();
    }
    if (seen && before?.creditsHeld !== this.task?.creditsHeld) refreshAccount();
    this.follow();
  });

  /** `plan` is the one that the user saw. */
  async confirm(plan, { force = false } = {}) {
    if (this.confirming || this.editing) return;
    Object.assign(this, { confirming: true, refusal: null }).changed();
    try {
      await confirmPlan(this.id, plan, { force, signal: this.signal });
    } catch (error) {
      this.refusal = error;
    }
    await persist(this.refresh, { signal: this.signal }).catch(() => {});
    refreshAccount();
    if (this.task?.attempt >= plan.attempt) this.refusal = null;
    Object.assign(this, { confirming: false }).changed();
  }

  /** Holds confirmation back until `work` has ended and the plan was read again. */
  async whileEditing(work) {
    this.#edits++;
    this.changed();
    try {
      return await work();
    } finally {
      await this.refresh().catch(() => {});
      this.#edits--;
      this.changed();
    }
  }

  /** `changes` are `params`, `script` or `removeChanges`. Each edit names the plan that the one before it left. */
  edit = (changes) => this.#inTurn(() => this.whileEditing(() => this.#send(changes)));

  async #send(changes) {
    const { id, plan } = this.step;
    const offer = await api.patch(this.path + at`/steps/${id}/plan`, { planHash: plan.planHash, ...changes });
    Object.assign(this, { warnings: offer.warnings, refusal: null });
  }

  /** Of a batch, `item` is `{ itemId }`. */
  preview = (item) => api.post(this.path + at`/steps/${this.step.id}/preview`, item, { signal: this.signal });

  discard = () => api.post(`${this.path}/cancel`).finally(this.refresh);

  /** For a plan that another has replaced. */
  withdraw = () => api.post(`${this.path}/complete`).finally(this.refresh);

  cancelTask = () => api.post(at`long/tasks/${this.task.taskId}/cancel`).finally(this.refresh);

  get moving() {
    return this.task && (isOpen(this.task) || this.run.status === "running");
  }

  news = () => this.listen(this.id, this.run.lastEventSeq);
}
