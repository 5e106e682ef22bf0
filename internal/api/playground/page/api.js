// Queries and mutations over HTTP.

/**
 * @typedef {Record<string, unknown>} Variables
 * @typedef {{query: string, operationName?: string, variables?: Variables}} Operation
 * @typedef {Record<string, any>} Answer The data of a query, which the user may have edited into any shape.
 * @typedef {{data?: Answer | null, errors?: {message: string}[]}} Result
 */

export const endpoint = new URL("graphql", location.href).href;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Sends an operation, and throws if no GraphQL answer comes back.
 * @param {Operation} operation
 * @param {Headers} headers
 * @returns {Promise<Result>}
 */
export async function post(operation, headers) {
  if (!headers.has("Content-Type")) headers.set("Content-Type", "application/json");
  const request = { method: "POST", headers, body: JSON.stringify(operation), signal: AbortSignal.timeout(35_000) };
  const response = await fetch(endpoint, request).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  return response.json().catch(() => {
    throw new Error(`The answer is not JSON, and has the status ${response.status}.`);
  });
}

/**
 * Runs one of the page's own operations and returns its one field, or throws why it was refused.
 * @template Field
 * @param {string | null} authorization
 * @param {string} query
 * @param {Variables} [variables]
 * @returns {Promise<Field>}
 */
export async function ask(authorization, query, variables) {
  const { data, errors } = await post({ query, variables }, new Headers(authorization ? { authorization } : {}));
  const [field] = Object.values(data ?? {});
  const refusal = errors?.[0] ?? field?.userErrors?.[0];
  if (refusal) throw new Error(refusal.message);
  return field;
}
