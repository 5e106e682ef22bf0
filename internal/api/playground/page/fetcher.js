import { fillIn, learnFrom, recall } from "./memory.js";

/**
 * @typedef {{query: string, operationName?: string, variables?: Record<string, unknown>}} Operation
 * @typedef {{headers?: Record<string, string>}} Options
 * @typedef {{data?: import("./memory.js").Answer, errors?: {message: string}[]}} Result
 * @typedef {(operation: Operation, options?: Options) => Promise<Result>} Fetcher
 */

export const endpoint = new URL("graphql", location.href).href;

// It sends the headers in connection_init when the operation is a subscription.
const send = GraphiQL.createFetcher({
  url: endpoint,
  subscriptionUrl: endpoint.replace(/^http/, "ws"),
  enableIncrementalDelivery: false,
});

/**
 * Sends an operation with what earlier answers taught, and learns from its answer.
 * @type {Fetcher}
 */
export async function fetcher(operation, options) {
  const headers = { ...options?.headers };
  const token = recall("token");
  const hasOwnToken = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
  if (token && !hasOwnToken) headers["Authorization"] = `Bearer ${token}`;

  try {
    const filled = Object.entries(operation.variables ?? {}).map(([name, value]) => [name, fillIn(value)]);
    const result = await send({ ...operation, variables: Object.fromEntries(filled) }, { ...options, headers });
    if (result.data) learnFrom(result.data);
    return result;
  } catch (error) {
    // GraphiQL would print a thrown error with its stack.
    return { errors: [{ message: error instanceof Error ? error.message : String(error) }] };
  }
}
