// The turn under way. It is kept in the tab's storage until it has ended, so a reload takes it up again.
import { api, at, requestId } from "../core/api.js";
import { emit } from "../core/bus.js";
import { kept } from "../core/kept.js";
import { rename } from "../core/router.js";
import { persist } from "../core/timing.js";
import { Watched } from "../core/watched.js";
import t from "../phrases/chat.js";
import { toast } from "../ui/toast.js";
import { play } from "./transport.js";

export class Sender extends Watched {
  /** `{ request, state, reply, scripts, note, runId, error, result }`; the state is running, stopped, failed or unsaved. */
  turn = null;
  #stop = null;
  #kept;

  constructor(conversation) {
    super();
    this.conversation = conversation;
    this.#kept = kept("turn", conversation);
  }

  get busy() {
    return this.turn?.state === "running";
  }

  /** The turn, unless the conversation already has its exchange. */
  get shown() {
    const { turn, conversation } = this;
    const landed = (one) => one.seq > turn.request.after && one.agentRunId === turn.runId;
    return turn && !conversation.exchanges.some(landed) ? turn : null;
  }

  /** `draft` is what the composer held, for showing and for taking back. */
  send(body, draft = { text: body.message }) {
    return this.#begin({ body: { ...body, conversationId: this.conversation.id, clientTurnId: requestId() }, draft });
  }

  answer(runId, question, option) {
    const answerPath = at`assistant/runs/${runId}/interrupts/${question.id}/resolve`;
    return this.#begin({ answerPath, runId, body: { optionId: option.id }, draft: { text: option.label } });
  }

  again() {
    const { request } = this.turn;
    return request.answerPath ? this.#begin(request) : this.send(request.body, request.draft);
  }

  resume() {
    const request = this.#kept.get();
    if (request) this.#play(request);
  }

  stop() {
    this.#stop.abort();
  }

  dismiss() {
    this.turn = null;
    this.changed();
  }

  #begin(request) {
    const { lastSeq, foremost } = this.conversation;
    const onScreen = foremost && { agentRunId: foremost.id, planHash: foremost.step.plan.planHash };
    if (!this.busy) return this.#play({ ...request, after: lastSeq, onScreen });
  }

  async #play(request) {
    const { conversation } = this;
    const turn = (this.turn = { request, state: "running", reply: "", scripts: [], note: "", runId: request.runId });
    const stop = (this.#stop = new AbortController());
    conversation.signal.addEventListener("abort", () => stop.abort());
    this.#kept.set(request);
    this.changed();
    try {
      await this.#finish(turn, await play(request, (event) => this.#heard(turn, event), stop.signal), stop.signal);
    } catch (error) {
      // Leaving the view is not stopping: the turn is taken up again on return.
      if (conversation.signal.aborted) return;
      Object.assign(turn, { state: stop.signal.aborted ? "stopped" : "failed", error });
      if (stop.signal.aborted && !turn.result) this.#cancel(turn);
    }
    this.#kept.set(null);
    this.changed();
  }

  #heard(turn, event) {
    turn.note = event.type === "media_status" ? event.message : "";
    turn.reconnecting = event.type === "reconnecting";
    if (event.type === "agent_run") this.#began(turn, event);
    if (event.type === "delta") turn.reply += event.text;
    if (event.type === "script_delta")
      turn.scripts[event.scriptIndex] = (turn.scripts[event.scriptIndex] ?? "") + event.text;
    this.changed();
  }

  #began(turn, { agentRunId, conversationId }) {
    turn.runId = agentRunId;
    if (conversationId && !this.conversation.id) {
      this.conversation.id = conversationId;
      rename(`/c/${conversationId}`);
      emit("conversations");
    }
    this.#kept.set({ ...turn.request, runId: agentRunId });
  }

  async #finish(turn, result, signal) {
    const { conversation } = this;
    Object.assign(turn, { result, reply: result.reply });
    if (!result.agentRunId) {
      turn.state = "unsaved";
      return;
    }
    this.#began(turn, result);
    await persist(conversation.sync, { signal });
    if (result.confirm) await this.#confirm(result.confirm, turn.request.onScreen);
    this.turn = null;
  }

  /**
   * A typed "confirm" spends nothing by itself. The server answers with the plan that waits, which may have been
   * changed in another tab, or not be the one that the user returned to. Only the plan that was on screen is bought.
   */
  async #confirm(plan, onScreen) {
    if (plan.agentRunId === onScreen?.agentRunId && plan.planHash === onScreen.planHash)
      await this.conversation.liveRun(plan.agentRunId).confirm(plan);
    else toast(t("otherPlan"), "bad");
  }

  /** On AWS, the server may not see that the connection was closed. */
  async #cancel({ runId }) {
    if (runId) await api.post(at`assistant/runs/${runId}/cancel`).catch(() => {});
    if (this.conversation.id) await this.conversation.sync().catch(() => {});
  }
}
