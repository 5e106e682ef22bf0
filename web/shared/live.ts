import type { TypedDocumentNode } from "@apollo/client";
import { defer, EMPTY, mergeMap, type Observable, of, repeat, tap, timer } from "rxjs";
import { connection } from "./client";

type Variables = Record<string, unknown>;

/**
 * Keeps a subscription going across lost connections. variables is asked again at each attempt, so that it can give the
 * last cursor. Nothing goes into the cache, where a late event would overwrite newer values.
 */
export function keepSubscribed<D, V extends Variables>(
  query: TypedDocumentNode<D, V>,
  variables: () => NoInfer<V>,
  onLost?: () => void,
): Observable<D> {
  const { client } = connection();
  const subscribe = () =>
    client.subscribe({
      query: query as TypedDocumentNode<D, Variables>,
      variables: variables(),
      fetchPolicy: "no-cache",
    });
  // Apollo completes a subscription that fails. The random wait keeps clients from all returning at once.
  return defer(subscribe).pipe(
    tap({ complete: onLost }),
    repeat({ delay: () => timer(500 + 1500 * Math.random()) }),
    mergeMap(({ data }) => (data ? of(data as D) : EMPTY)),
  );
}
