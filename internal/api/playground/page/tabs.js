// GraphiQL saves its tabs in localStorage, and the open tab's text once more beside them. Left to
// itself it opens the first tab without its variables, and never shows a changed tour.

import { tour } from "./tour.js";

/** @import { Tab } from "./tour.js" */

/**
 * @typedef {{id: string, title: string, query: string | null, variables: string | null}} SavedTab
 * @typedef {{activeTabIndex: number, tabs: SavedTab[]}} TabState
 */

/**
 * @template T
 * @param {string} key
 * @returns {T | null}
 */
const read = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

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

  if (!state || JSON.stringify(texts) !== JSON.stringify(lastTexts)) {
    /** @param {SavedTab} tab */
    const isFromTour = (tab) =>
      lastTexts ? lastTexts.some(({ query }) => query === tab.query) : tour.some(({ name }) => name === tab.title);
    const own = state?.tabs.filter((tab) => !isFromTour(tab)) ?? [];
    state = { activeTabIndex: 0, tabs: [...fresh, ...own] };
  }
  const open = state.tabs[state.activeTabIndex];
  localStorage.setItem("tandian:tour", JSON.stringify(texts));
  localStorage.setItem("graphiql:tabState", JSON.stringify(state));
  localStorage.setItem("graphiql:query", open.query ?? "");
  localStorage.setItem("graphiql:variables", open.variables ?? "");
}
