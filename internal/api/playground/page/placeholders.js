// A variable whose value is "{{name}}" is filled in from an earlier answer, so that nobody copies codes or IDs.

import { tour } from "./tour.js";

/** @import { Result, Variables } from "./api.js" */
/** @import { Tab } from "./tour.js" */

/**
 * The latest value of each name or, if a tab looked for one in vain, the reason why there is none.
 * @type {Map<string, {value: unknown, reason: string}>}
 */
const values = new Map();

/**
 * Takes from a tab's answer what later tabs need. An answer that lacks a value drops the earlier one,
 * unless it is an error: a code stays good when a second is refused, and a cursor when a connection is lost.
 * @param {Tab | undefined} tab
 * @param {Result} result
 * @param {Variables} variables
 */
export function learn(tab, { data, errors }, variables) {
  for (const [name, { find, otherwise }] of Object.entries(tab?.provides ?? {})) {
    if (errors && values.get(name)?.value) continue;
    values.set(name, { value: find(data ?? {}, variables), reason: `${tab?.name} ${otherwise}` });
  }
}

/**
 * Returns the variables with their placeholders filled in, or throws what the user must do first.
 * @param {Variables} variables
 * @returns {Variables}
 */
export function fillIn(variables) {
  return JSON.parse(JSON.stringify(variables), (_, value) => {
    const name = typeof value === "string" && /^\{\{(\w+)\}\}$/.exec(value)?.[1];
    const source = name && tour.find(({ provides = {} }) => Object.hasOwn(provides, name));
    if (!source) return value;
    const known = values.get(name);
    if (!known) throw new Error(`Run the ${source.name} tab first, or type a value over ${value}.`);
    if (known.value === null || known.value === undefined) throw new Error(known.reason);
    return known.value;
  });
}
