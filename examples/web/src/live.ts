import type { ApolloCache } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import type { Client as Socket } from "graphql-ws";
import { useEffect, useState } from "react";
import { defer, repeat, tap, timer } from "rxjs";
import { type Blog, FEED, FEED_UPDATED } from "./operations";

interface Live {
  isConnected: boolean;
  /** Returns a blog with its latest edit, or nothing if it was deleted. */
  current: (blog: Blog) => Blog | [];
}

/** Follows the feed from its first page's headCursor on, across lost connections. */
export function useLiveFeed(socket: Socket, headCursor: string | undefined, onReset: () => void): Live {
  const client = useApolloClient();
  const [isConnected, setConnected] = useState(true);
  // Edits and deletions are kept apart from the cache, where a slow page would overwrite them.
  const [changed, setChanged] = useState<Record<string, Blog | null>>({});

  // Later pages bring later cursors, and resuming from one of those could skip events.
  const [start, setStart] = useState(headCursor);
  if (!start && headCursor) setStart(headCursor);

  useEffect(() => socket.on("connected", () => setConnected(true)), [socket]);
  useEffect(() => {
    if (!start) return;
    let since = start;
    // Apollo completes a subscription that fails. The random wait keeps clients from all returning at once.
    const subscription = defer(() => client.subscribe({ query: FEED_UPDATED, variables: { since } }))
      .pipe(tap({ complete: () => setConnected(false) }), repeat({ delay: () => timer(500 + 1500 * Math.random()) }))
      .subscribe(({ data }) => {
        if (!data) return;
        const { kind, cursor, blogId, blog } = data.feedUpdated;
        since = cursor;
        if (kind === "RESET") onReset();
        if (kind === "PUBLISHED" && blog) prepend(client.cache, cursor, blog);
        if ((kind === "EDITED" || kind === "DELETED") && blogId) setChanged((old) => ({ ...old, [blogId]: blog }));
      });
    return () => subscription.unsubscribe();
  }, [client, start, onReset]);

  function current(blog: Blog): Blog | [] {
    const latest = changed[blog.id];
    if (latest === null) return [];
    return latest ? { ...blog, title: latest.title, content: latest.content } : blog;
  }
  return { isConnected, current };
}

function prepend(cache: ApolloCache, cursor: string, blog: Blog): void {
  cache.updateQuery({ query: FEED }, (cached) => {
    if (!cached) return;
    const others = cached.feed.edges.filter(({ node }) => node.id !== blog.id);
    const edge = { __typename: "BlogEdge", cursor, node: blog };
    return { ...cached, feed: { ...cached.feed, edges: [edge, ...others] } };
  });
}
