import { defer, repeat, retry } from "rxjs";
import { client } from "./client";
import { FEED, FEED_UPDATED, type FeedEvent } from "./operations";

/** Keeps the cached feed current from a cursor on, across lost connections. Returns how to stop. */
export function followFeed(since: string): () => void {
  const subscription = defer(() => client.subscribe({ query: FEED_UPDATED, variables: { since } }))
    .pipe(retry({ delay: 1000 }), repeat({ delay: 1000 }))
    .subscribe(({ data }) => {
      if (!data) return;
      since = data.feedUpdated.cursor;
      apply(data.feedUpdated);
    });
  return () => subscription.unsubscribe();
}

// An edit needs nothing here: the cache updates the blog by its id.
function apply({ kind, cursor, blogId, blog }: FeedEvent): void {
  if (kind === "RESET") void client.refetchQueries({ include: [FEED] });
  if (kind === "DELETED") client.cache.evict({ id: client.cache.identify({ __typename: "Blog", id: blogId }) });
  if (kind !== "PUBLISHED" || !blog) return;
  client.cache.updateQuery({ query: FEED }, (cached) => {
    if (!cached) return;
    const others = cached.feed.edges.filter(({ node }) => node.id !== blog.id);
    const edge = { __typename: "BlogEdge", cursor, node: blog };
    return { feed: { ...cached.feed, edges: [edge, ...others] } };
  });
}
