/** Waits, but no longer than until the browser is online again. Rejects when `signal` aborts. */
export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const waiting = new AbortController();
    const timer = setTimeout(end, ms);
    function end() {
      clearTimeout(timer);
      waiting.abort();
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    }
    addEventListener("online", end, { signal: waiting.signal });
    signal?.addEventListener("abort", end, { signal: waiting.signal });
  });
}

/** Repeats a request that is safe to repeat, for as long as `passing(error)` and `tries` allow. */
export async function persist(
  send,
  { signal, tries = Infinity, passing = (error) => error.lost || error.status >= 500 } = {},
) {
  for (let tried = 1; ; tried++) {
    try {
      return await send();
    } catch (error) {
      if (tried >= tries || !passing(error)) throw error;
      await pause(Math.min(500 * 2 ** tried, 10_000), signal);
    }
  }
}

export function debounced(ms, act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, ms);
  };
}

/** Gives `inTurn(work)`, which begins `work` once all that was given to it before has ended. */
export function queue() {
  let last = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

/** `read`, one call at a time. Calls that arrive during one share the next, so each sees what preceded it. */
export function coalesced(read) {
  const inTurn = queue();
  let next = null;
  return () =>
    (next ??= inTurn(() => {
      next = null;
      return read();
    }));
}

/** Calls `catchUp` when the user or the connection comes back, since things may have changed in another tab. */
export function onReturn(catchUp, signal) {
  for (const name of ["focus", "online"]) addEventListener(name, () => catchUp().catch(() => {}), { signal });
}
