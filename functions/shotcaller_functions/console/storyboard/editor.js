// Changes to the conversation's script, one at a time.
// The script's own routes withdraw a waiting plan, so while there is one, the change goes through it and it is priced again.
import { api } from "../core/api.js";
import { queue } from "../core/timing.js";
import { Watched } from "../core/watched.js";

export class Editor extends Watched {
  saving = 0;
  /** How many of those changes may give the shots other numbers. */
  renumbering = 0;
  #inTurn = queue();
  #undone = null;

  constructor(conversation) {
    super();
    this.conversation = conversation;
  }

  get #path() {
    return `${this.conversation.path}/script`;
  }

  /** Undoing again goes further back. 0 when there is nothing earlier. */
  get undoTarget() {
    const { revision } = this.conversation.current;
    return (this.#undone?.as === revision ? this.#undone.restored : revision) - 1;
  }

  /** The script as this edit would leave it. Nothing is stored. */
  tryShot = async (n, edit) => (await api.patch(`${this.#path}/shots/${n}`, edit, { query: { dryRun: true } })).script;

  editShot = (n, edit) =>
    this.#change(
      () => this.tryShot(n, edit),
      (revision) => api.patch(`${this.#path}/shots/${n}`, { ...edit, revision }),
    );

  removeShot(n) {
    const remove = (query) => api.delete(`${this.#path}/shots/${n}`, { query });
    return this.#renumber(
      async () => (await remove({ dryRun: true })).script,
      (revision) => remove({ revision }),
    );
  }

  replace = (text) =>
    this.#renumber(
      () => ({ text }),
      (revision) => api.put(this.#path, { script: text, revision }),
    );

  revision = (n) => api.get(`${this.#path}/revisions/${n}`);

  async restore(n) {
    // A remake's revision also holds its changes, which the script's text does not carry.
    const script = !this.conversation.planned?.step.plan.remakeRoute && (async () => (await this.revision(n)).script);
    await this.#renumber(script, (revision) => api.post(`${this.#path}/undo`, { to: n, revision }));
    this.#undone = { restored: n, as: this.conversation.current.revision };
    this.changed();
  }

  async undo() {
    // A field that was just left is still being saved.
    await this.#inTurn(() => {});
    await this.restore(this.undoTarget);
  }

  /** `outcome()` gives the changed script, for the plan. `store(revision)` changes it where there is no plan. */
  #change(outcome, store) {
    const { conversation } = this;
    const apply = async () => {
      const live = outcome && conversation.planned;
      try {
        await (live ? live.edit({ script: (await outcome()).text }) : store(conversation.current.revision));
      } finally {
        await conversation.sync();
      }
    };
    const applied = this.#inTurn(apply);
    this.#count("saving", 1);
    return (conversation.planned?.whileEditing(() => applied) ?? applied).finally(() => this.#count("saving", -1));
  }

  #renumber(outcome, store) {
    this.#count("renumbering", 1);
    return this.#change(outcome, store).finally(() => this.#count("renumbering", -1));
  }

  #count(what, by) {
    this[what] += by;
    this.changed();
  }
}
