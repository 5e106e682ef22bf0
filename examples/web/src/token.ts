// The token lives in localStorage alone, so all tabs agree on who is signed in.

import { useSyncExternalStore } from "react";

const read = (): string | null => localStorage.getItem("token");

function watch(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

/** The browser tells the other tabs of a change, but not the one that made it. */
const tellThisTab = (): void => void dispatchEvent(new StorageEvent("storage"));

export const useToken = (): string | null => useSyncExternalStore(watch, read);

export function storeToken(token: string): void {
  localStorage.setItem("token", token);
  tellThisTab();
}

/** Does nothing if another tab has stored a newer token meanwhile. */
export function forgetToken(token: string | null): void {
  if (read() === token) localStorage.removeItem("token");
  tellThisTab();
}
