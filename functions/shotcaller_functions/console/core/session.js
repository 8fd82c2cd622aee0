// The bearer token: an API key, or whatever else the server accepts.
import { emit } from "./bus.js";
import { inBrowser } from "./storage.js";

export const session = { token: inBrowser.get("token"), refused: false };

export function signIn(token) {
  Object.assign(session, { token, refused: false });
  inBrowser.set("token", token);
  emit("session");
}

export function signOut({ refused = false } = {}) {
  // Another tab may have signed in since, with a token that is still good.
  if (!refused || inBrowser.get("token") === session.token) inBrowser.set("token", null);
  Object.assign(session, { token: null, refused });
  emit("session");
}

// Signing out in one tab signs out the others.
addEventListener("storage", () => session.token && !inBrowser.get("token") && signOut());

/** `#key=…` signs in. A fragment reaches no server, and is taken out of the address at once. */
export function signInFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", "#/");
  if (couldBeKey(key)) signIn(key);
  else signOut({ refused: true });
}

/** Anything else cannot be sent in a header. */
export const couldBeKey = (text) => /^[!-~]+$/.test(text);
