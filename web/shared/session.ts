import { t } from "./i18n";
import { isReachable, notify } from "./notice";
import { Store } from "./store";

const tokenKey = "tandian:token";
const endingPrefix = "tandian:ending:";
export const draftPrefix = "tandian:draft:";

/** The bearer token. The app and the console share it, in all of a browser's tabs. */
export const token = new Store(localStorage.getItem(tokenKey));

function readToken(): void {
  const stored = localStorage.getItem(tokenKey);
  if (stored !== token.get()) token.set(stored);
}

addEventListener("storage", readToken);
addEventListener("pageshow", readToken); // A page that Back wakes up may have slept through a change.

export function signIn(given: string): void {
  localStorage.setItem(tokenKey, given);
  token.set(given);
}

const keysWith = (prefix: string): string[] => Object.keys(localStorage).filter((key) => key.startsWith(prefix));

function forgetToken(): void {
  localStorage.removeItem(tokenKey);
  token.set(null);
}

/** Takes effect here at once. The server is told as soon as it can be reached, also after a reload. */
export function signOut(): void {
  localStorage.setItem(endingPrefix + token.get(), "");
  for (const key of keysWith(draftPrefix)) localStorage.removeItem(key);
  forgetToken();
  void endSessions();
}

/** Is called when the server no longer knows a token. A late answer for an earlier one changes nothing. */
export function sessionEnded(dead: string | null): void {
  if (!dead || dead !== token.get()) return;
  forgetToken();
  notify(t("Your session has ended. Please sign in again."));
}

async function endSessions(): Promise<void> {
  for (const key of keysWith(endingPrefix)) {
    try {
      const response = await fetch("/graphql", {
        method: "POST",
        headers: { "Content-Type": "application/json", Authorization: `Bearer ${key.slice(endingPrefix.length)}` },
        body: JSON.stringify({ query: "mutation { logout { userErrors { code } } }" }),
      });
      const { errors } = await response.json();
      if (!errors || errors[0].extensions.code === "UNAUTHENTICATED") localStorage.removeItem(key);
    } catch {
      return; // The next change of isReachable, or the next visit, tries again.
    }
  }
}

isReachable.subscribe(endSessions);
void endSessions();
