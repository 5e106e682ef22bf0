import { useMutation, useQuery } from "@apollo/client/react";
import type { Client as Socket } from "graphql-ws";
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from "react";
import { BlogCard } from "./BlogCard";
import { useLiveFeed } from "./live";
import { FEED, LOGOUT } from "./operations";
import { forgetToken } from "./token";

export function Feed({ token, socket, onReset }: { token: string; socket: Socket; onReset: () => void }): ReactElement {
  const { data, error, refetch, fetchMore } = useQuery(FEED);
  const { isConnected, current } = useLiveFeed(socket, data?.feed.headCursor, onReset);
  const blogs = data?.feed.edges.flatMap(({ node }) => current(node)) ?? [];
  const after = data?.feed.pageInfo.hasNextPage ? data.feed.pageInfo.endCursor : null;

  const end = useRef<HTMLDivElement>(null);
  const [pageError, setPageError] = useState<Error>();
  useEffect(() => {
    if (!after || pageError) return;
    const loadIfNear: IntersectionObserverCallback = (entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      fetchMore({ variables: { after } }).catch(setPageError);
    };
    // The margin also covers a scroll that stops short because the banner has made the page longer.
    const observer = new IntersectionObserver(loadIfNear, { rootMargin: "300px" });
    observer.observe(end.current!);
    return () => observer.disconnect();
  }, [after, pageError, fetchMore]);

  const [logout] = useMutation(LOGOUT);
  function signOut(): void {
    // The token goes even if the server is away. Its session then ends by being idle.
    void logout();
    forgetToken(token);
  }

  function footer(): ReactElement {
    if (error) return <Problem error={error} retry={() => void refetch()} />;
    if (pageError) return <Problem error={pageError} retry={() => setPageError(undefined)} />;
    if (!data || after) return <p>Loading…</p>;
    return <p>{blogs.length > 0 ? "That is all." : "Nothing yet. Blogs by the people you follow will appear here."}</p>;
  }

  return (
    <>
      <header>
        <span>{data?.viewer.user.nickname}</span>
        <button onClick={signOut}>Sign out</button>
      </header>
      {!isConnected && <p role="status" className="banner">Connection lost. Reconnecting…</p>}
      {blogs.map((blog) => <BlogCard key={blog.id} blog={blog} />)}
      <div ref={end}>{footer()}</div>
    </>
  );
}

/** Shows an error, and tries again when asked to or after five seconds. */
function Problem({ error, retry }: { error: { message: string }; retry: () => void }): ReactElement {
  const onTimeout = useEffectEvent(retry);
  useEffect(() => {
    const timeout = setTimeout(() => onTimeout(), 5000);
    return () => clearTimeout(timeout);
  }, [error]);
  return <p role="alert">{error.message} <button onClick={retry}>Try again</button></p>;
}
