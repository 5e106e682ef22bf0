// Whom the page asks as. It is kept in sessionStorage, so each browser tab can be a different person.

import { ask } from "./api.js";
import { canBeAnyone } from "./server.js";

/** @typedef {{phone: string, isAdmin: boolean, user: {id: string, nickname: string}}} Viewer */

const currentKey = "tandian:authorization";
/** @param {string} phone */
const keyOf = (phone) => `${currentKey}:${phone.replace(/[\s()-]/g, "")}`;

const changes = new EventTarget();

/** Returns the Authorization header that the page adds to requests, or null for a guest. */
export const currentAuthorization = () => sessionStorage.getItem(currentKey);

/** @param {string | null} authorization */
export function setAuthorization(authorization) {
  if (authorization) sessionStorage.setItem(currentKey, authorization);
  else sessionStorage.removeItem(currentKey);
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function watchAuthorization(listener) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

/**
 * Keeps a person's session for all browser tabs, because a phone may get only one code a minute.
 * That is safe only where anyone can be anyone already.
 * @param {string} phone
 * @param {string} authorization
 */
export function remember(phone, authorization) {
  if (canBeAnyone) localStorage.setItem(keyOf(phone), authorization);
}

/**
 * Asks the server whom it takes the sender of a header for.
 * @param {string | null} authorization
 * @returns {Promise<Viewer | null>}
 */
export async function whoIs(authorization) {
  /** @type {Viewer | null} */
  const viewer = await ask(authorization, "{ viewer { phone isAdmin user { id nickname } } }");
  if (viewer && authorization) remember(viewer.phone, authorization);
  return viewer;
}

/**
 * Returns a header for a phone, signing it in unless its last session is alive. Call it only if canBeAnyone.
 * @param {string} phone
 * @returns {Promise<string>}
 */
export async function authorizationFor(phone) {
  const kept = localStorage.getItem(keyOf(phone));
  if (kept && (await whoIs(kept))) return kept;

  /** @type {{devCode: string}} */
  const { devCode } = await ask(
    null,
    "mutation ($phone: String!) { sendLoginCode(phone: $phone) { devCode userErrors { message } } }",
    { phone },
  );
  /** @type {{token: string}} */
  const { token } = await ask(
    null,
    "mutation ($phone: String!, $code: String!) { login(phone: $phone, code: $code) { token userErrors { message } } }",
    { phone, code: devCode },
  );
  remember(phone, `Bearer ${token}`);
  return `Bearer ${token}`;
}

/** @param {string} phone */
export async function become(phone) {
  setAuthorization(await authorizationFor(phone));
}

/** Forgets the session before ending it, so that signing out also works while the server is away. */
export async function signOut() {
  const authorization = currentAuthorization();
  setAuthorization(null);
  if (canBeAnyone) return; // The session is remembered, so that coming back needs no new code.
  await ask(authorization, "mutation { logout { userErrors { message } } }").catch(() => {
    // The session has ended already, or will when it has been idle for long enough.
  });
}
