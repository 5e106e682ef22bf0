import { Store } from "./store";

interface Notice {
  text: string;
  isProblem: boolean;
}

/** The one line at the foot of the page, for news that has no place of its own. */
export const notice = new Store<Notice | null>(null);

let timer: number | undefined;

export function notify(text: string, isProblem = false): void {
  notice.set({ text, isProblem });
  clearTimeout(timer);
  timer = window.setTimeout(() => notice.set(null), 6000);
}

/** False from a request that got no answer until one that does. */
export const isReachable = new Store(navigator.onLine);

addEventListener("offline", () => isReachable.set(false));
addEventListener("online", () => isReachable.set(true));
isReachable.subscribe(() => {
  if (isReachable.get() && notice.get()?.isProblem) notice.set(null);
});

export function setReachable(now: boolean): void {
  if (now !== isReachable.get()) isReachable.set(now);
}
