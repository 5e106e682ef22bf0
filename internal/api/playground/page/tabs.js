// GraphiQL saves its tabs in localStorage, and the open tab's text once more beside them. Left to
// itself it opens the first tab without its variables, and never shows a changed tour.

import { tour } from "./tour.js";

/** @import { Tab } from "./tour.js" */

/**
 * @typedef {{id: string, title: string, query: string | null, variables: string | null}} SavedTab
 * @typedef {{activeTabIndex: number, tabs: SavedTab[]}} TabState
 */

/**
 * Each browser tab reads back what it wrote itself, so that another cannot overwrite its queries. A new one begins with
 * what any of them wrote last.
 */
export const tabStorage = {
  /** @param {string} key */
  getItem: (key) => sessionStorage.getItem(key) ?? localStorage.getItem(key),
  /** @type {(key: string, value: string) => void} */
  setItem(key, value) {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, value);
  },
  /** @param {string} key */
  removeItem(key) {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(key);
  },
  clear() {
    const keys = [...Object.keys(sessionStorage), ...Object.keys(localStorage)];
    for (const key of keys.filter((name) => name.startsWith("graphiql:"))) this.removeItem(key);
  },
  get length() {
    return localStorage.length;
  },
};

/** Brings back the tour's tabs as they were, and keeps the user's own. */
export function restoreTour() {
  sessionStorage.setItem("tandian:restore", "yes");
  location.reload();
}

/**
 * @template T
 * @param {string} key
 * @returns {T | null}
 */
const read = (key) => JSON.parse(tabStorage.getItem(key) ?? "null");

/** @param {Tab} tab */
const toSaved = ({ name, query, variables }) => ({
  id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
  title: name,
  operationName: name,
  query: query.trimStart(),
  variables: variables ? JSON.stringify(variables, null, 2) : null,
  headers: null,
  response: null,
});

/**
 * Stores the tabs that GraphiQL will open on. If the tour is not the one that this browser saw last, they
 * are the tour, followed by the tabs that the user wrote or changed.
 */
export function prepareTabs() {
  const fresh = tour.map(toSaved);
  const texts = fresh.map(({ query, variables }) => ({ query, variables }));
  /** @type {typeof texts | null} */
  const lastTexts = read("tandian:tour");
  /** @type {TabState | null} */
  let state = read("graphiql:tabState");

  const isAsked = sessionStorage.getItem("tandian:restore");
  sessionStorage.removeItem("tandian:restore");
  if (!state || isAsked || JSON.stringify(texts) !== JSON.stringify(lastTexts)) {
    /** @param {SavedTab} tab */
    const isFromTour = (tab) =>
      lastTexts ? lastTexts.some(({ query }) => query === tab.query) : tour.some(({ name }) => name === tab.title);
    const own = state?.tabs.filter((tab) => !isFromTour(tab)) ?? [];
    state = { activeTabIndex: 0, tabs: [...fresh, ...own] };
  }
  const open = state.tabs[state.activeTabIndex];
  tabStorage.setItem("tandian:tour", JSON.stringify(texts));
  tabStorage.setItem("graphiql:tabState", JSON.stringify(state));
  tabStorage.setItem("graphiql:query", open.query ?? "");
  tabStorage.setItem("graphiql:variables", open.variables ?? "");
}
