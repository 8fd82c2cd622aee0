// A review, kept current, and what the user can say to it.
import { api, at } from "../core/api.js";
import { Followed } from "../core/followed.js";
import { coalesced, onReturn } from "../core/timing.js";

export class LiveReview extends Followed {
  review = null;
  /** The run's tool calls, while it researches. */
  tools = [];
  /** Once it has ended. */
  retrospective = null;

  constructor(id, signal) {
    super();
    Object.assign(this, { id, signal, path: at`assistant/reviews/${id}`, runPath: at`assistant/runs/${id}` });
    onReturn(this.refresh, signal);
  }

  get moving() {
    return this.review.phase === "research";
  }

  refresh = coalesced(async () => {
    const { signal } = this;
    const review = await api.get(this.path, { signal });
    const run = review.phase === "research" && (await api.get(this.runPath, { signal }));
    const retrospective = review.outcome && (await api.get(`${this.path}/retrospective`, { signal }));
    Object.assign(this, { review, retrospective, tools: run ? run.steps.filter((step) => step.tool) : [] }).changed();
    this.follow();
  });

  /** `action` is interject, accept, reject or cancel. A refusal may mean that the review has moved on, so it is read either way. */
  act = (action, body = {}) => api.post(`${this.path}/${action}`, body).finally(this.refresh);

  news = () => this.listen(this.id, this.review.lastEventSeq);
}
