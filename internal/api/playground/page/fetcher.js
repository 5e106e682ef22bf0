// Runs what is in the editor, adding the session and the values of earlier answers.

import { messageOf, post } from "./api.js";
import { fillIn, learn } from "./placeholders.js";
import { currentAuthorization, remember, setAuthorization } from "./session.js";
import { subscribe } from "./socket.js";
import { tour } from "./tour.js";

/** @import { Operation, Result } from "./api.js" */

/**
 * @typedef {{next: (result: Result) => void, complete: () => void}} Observer
 * @typedef {{subscribe: (observer: Observer) => {unsubscribe: () => void}}} Stream
 * @typedef {(operation: Operation, options?: {headers?: Record<string, string>}) => Promise<Result | Stream>} Fetcher
 */

/**
 * Finds the operation to run. For a moment after a change of tab, GraphiQL still names the last tab's.
 * @param {Operation} operation
 */
function definitionOf({ query, operationName }) {
  const { parse, getOperationAST } = GraphiQL.GraphQL;
  try {
    const document = parse(query);
    return getOperationAST(document, operationName) ?? getOperationAST(document);
  } catch {
    return null; // The server will say what is wrong with the text.
  }
}

/** @type {Fetcher} */
export async function fetcher(typed, options) {
  try {
    const headers = new Headers(options?.headers);
    const authorization = headers.get("Authorization") ?? currentAuthorization();
    if (authorization) headers.set("Authorization", authorization);

    const definition = definitionOf(typed);
    const operationName = definition?.name?.value;
    const variables = fillIn(typed.variables ?? {});
    const operation = { query: typed.query, operationName, variables };
    const tab = tour.find(({ name }) => name === operationName);

    if (definition?.operation === "subscription") {
      return {
        subscribe(observer) {
          /** @param {Result} result */
          const onResult = (result) => {
            learn(tab, result, variables);
            observer.next(result);
          };
          return { unsubscribe: subscribe(operation, authorization, onResult, observer.complete) };
        },
      };
    }
    const result = await post(operation, headers);
    learn(tab, result, variables);
    const token = result.data?.login?.token;
    if (token) setAuthorization(`Bearer ${token}`);
    if (token && typeof variables.phone === "string") remember(variables.phone, `Bearer ${token}`);
    return result;
  } catch (error) {
    // GraphiQL would print a thrown error with its stack.
    return { errors: [{ message: messageOf(error) }] };
  }
}
