import type { TypedDocumentNode } from "@apollo/client";
import { connection } from "./client";
import { messageOf, Refusal, type UserError } from "./errors";
import { graphql } from "./generated";
import { notify } from "./notice";

graphql(`fragment Refusal on UserError { code message field }`);

type Payload = { userErrors: UserError[] };
/** Every mutation here names its one field `result`. */
type Mutation<P, V> = TypedDocumentNode<{ result?: P | null }, V>;
type Variables = Record<string, unknown>;

/** Runs a mutation, and throws its refusal if it has one. */
export async function run<P extends Payload, V extends Variables>(
  mutation: Mutation<P, V>,
  variables: NoInfer<V>,
): Promise<P> {
  const { data } = await connection().client.mutate({ mutation: mutation as Mutation<P, Variables>, variables });
  return accepted(data?.result);
}

export function accepted<P extends Payload>(payload: P | null | undefined): P {
  if (!payload) throw new Error("The answer has no payload.");
  if (payload.userErrors[0]) throw new Refusal(payload.userErrors[0]);
  return payload;
}

/** The places in the browser's history whose lists in the cache are still good. */
export const unchangedPlaces = new Set<string>();

/** Loads again what is on the screen. */
export async function refresh(): Promise<void> {
  unchangedPlaces.clear();
  await connection()
    .client.refetchQueries({ include: "active" })
    .catch(() => {}); // Each screen shows its own failure.
}

/** Is run for a mutation that adds to a list or takes from one, which the cache cannot work out by itself. */
export async function change<P extends Payload, V extends Variables>(
  mutation: Mutation<P, V>,
  variables: NoInfer<V>,
): Promise<P> {
  try {
    const payload = await run(mutation, variables);
    await refresh();
    return payload;
  } catch (error) {
    // Someone else came first. What asked may be gone once the screen is fresh, so the notice says it.
    if (error instanceof Refusal && (error.code === "WRONG_STATUS" || error.code === "NOT_FOUND")) {
      notify(messageOf(error), true);
      await refresh();
    }
    throw error;
  }
}

let lastTap: Promise<void> = Promise.resolve();
let taps = 0;

/** Shows some fields of an object as they will be, until the mutation has answered. Taps are sent in their order. */
export function tap<P extends Payload, V extends Variables>(
  object: { id: string; __typename?: string },
  expected: Record<string, boolean | number>,
  mutation: Mutation<P, V>,
  variables: NoInfer<V>,
): void {
  const tappedOn = connection();
  const { cache } = tappedOn.client;
  const layer = `tap ${taps++}`;
  const fields = Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, () => value]));
  cache.batch({ optimistic: layer, update: () => cache.modify({ id: cache.identify(object), fields }) });
  lastTap = lastTap.then(async () => {
    if (connection() !== tappedOn) return; // Someone else has signed in while it waited.
    await run(mutation, variables).catch((error: unknown) => notify(messageOf(error), true));
    cache.batch({ removeOptimistic: layer, update: () => {} });
  });
}

/** Takes a deleted thing out of every list. */
export function forget(object: { id: string; __typename?: string }): void {
  const { cache } = connection().client;
  cache.evict({ id: cache.identify(object) });
}

/** Returns an idempotency key. randomUUID would need HTTPS, which a phone on a developer's network lacks. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
