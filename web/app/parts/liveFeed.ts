import type { ApolloCache, ApolloClient } from "@apollo/client";
import { connection } from "@shared/client";
import { graphql } from "@shared/generated";
import type { BlogCardFragment, FeedUpdatedSubscription } from "@shared/generated/graphql";
import { keepSubscribed } from "@shared/live";
import { useEffect, useEffectEvent, useState } from "react";
import { bufferTime, filter } from "rxjs";

export const FEED = graphql(`
  query Feed($after: String) {
    feed(first: 20, after: $after) { headCursor edges { cursor node { ...BlogCard } } pageInfo { ...More } }
    suggestedUsers(first: 6) { ...PersonCard }
  }
`);

const FEED_UPDATED = graphql(`
  subscription FeedUpdated($since: String) {
    feedUpdated(since: $since, withEdits: true) { kind cursor blogId blog { ...BlogCard } }
  }
`);

type Event = FeedUpdatedSubscription["feedUpdated"];

/** What a person's feed has heard. It outlives the screen, as the list in the cache does. */
interface Heard {
  /** Later pages bring later head cursors, and resuming from one of those could skip events. */
  since: string;
  /** Edits and deletions are kept apart from the cache, where a slow page would overwrite them. */
  changed: Map<string, BlogCardFragment | null>;
}

const heardBy = new WeakMap<ApolloClient, Heard>();

/** Adds many blogs in one write. One that the cache has keeps its likes, which may be newer than the event's. */
function prepend(cache: ApolloCache, events: Event[]): void {
  const edges = events.toReversed().flatMap(({ kind, cursor, blog }) => {
    if (kind !== "PUBLISHED" || !blog) return [];
    const known = cache.readFragment({ id: cache.identify(blog), fragment: LIKES });
    return { __typename: "BlogEdge" as const, cursor, node: { ...blog, ...known } };
  });
  if (edges.length === 0) return;
  const added = new Set(edges.map(({ node }) => node.id));
  cache.updateQuery({ query: FEED }, (cached) => {
    if (!cached?.feed) return;
    return {
      ...cached,
      feed: { ...cached.feed, edges: [...edges, ...cached.feed.edges.filter(({ node }) => !added.has(node.id))] },
    };
  });
}

const LIKES = graphql(`fragment Likes on Blog { id isLiked likeCount }`);

interface Live {
  isConnected: boolean;
  /** Returns a blog with its latest edit, or nothing if it was deleted. */
  current: (blog: BlogCardFragment) => BlogCardFragment | null;
}

/** Follows the feed from its first page's headCursor on, across lost connections and visits to other screens. */
export function useLiveFeed(headCursor: string | undefined, reload: () => void): Live {
  const { client, socket } = connection();
  const [isConnected, setConnected] = useState(true);
  const [, setRevision] = useState(0);
  if (headCursor && !heardBy.has(client)) heardBy.set(client, { since: headCursor, changed: new Map() });
  const heard = heardBy.get(client);
  const onReset = useEffectEvent(reload);

  useEffect(() => socket.on("connected", () => setConnected(true)), [socket]);
  useEffect(() => {
    if (!heard) return;
    // A catch-up of hundreds of blogs is drawn a few times, and not once for each.
    const subscription = keepSubscribed(
      FEED_UPDATED,
      () => ({ since: heard.since }),
      () => setConnected(false),
    )
      .pipe(
        bufferTime(150),
        filter((batch) => batch.length > 0),
      )
      .subscribe((batch) => {
        const events = batch.map(({ feedUpdated }) => feedUpdated);
        for (const { kind, cursor, blogId, blog } of events) {
          heard.since = cursor;
          if (blogId && kind !== "PUBLISHED") heard.changed.set(blogId, blog);
        }
        prepend(client.cache, events);
        setRevision((revision) => revision + 1);
        if (events.some(({ kind }) => kind === "RESET")) onReset();
      });
    return () => subscription.unsubscribe();
  }, [client, heard]);

  function current(blog: BlogCardFragment): BlogCardFragment | null {
    const edited = heard?.changed.get(blog.id);
    return edited === undefined ? blog : edited && { ...edited, isLiked: blog.isLiked, likeCount: blog.likeCount };
  }
  return { isConnected, current };
}
