import { useMutation, useQuery } from "@apollo/client/react";
import { type ReactElement, useEffect, useRef } from "react";
import { setToken } from "./client";
import { followFeed } from "./live";
import { type Blog, FEED, LIKE, LOGOUT, UNLIKE } from "./operations";

export function Feed(): ReactElement {
  const { data, error, fetchMore } = useQuery(FEED);
  const [logout] = useMutation(LOGOUT, { onCompleted: () => setToken(null) });
  const feed = data?.feed;
  const after = feed?.pageInfo.hasNextPage ? feed.pageInfo.endCursor : null;

  const since = useRef<string>(undefined);
  since.current ??= feed?.headCursor;
  useEffect(() => (since.current ? followFeed(since.current) : undefined), [since.current]);

  const end = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (!after) return;
    const observer = new IntersectionObserver(([entry]) => {
      if (entry?.isIntersecting) void fetchMore({ variables: { after } });
    });
    observer.observe(end.current!);
    return () => observer.disconnect();
  }, [after, fetchMore]);

  return (
    <>
      <button onClick={() => void logout()}>Sign out</button>
      {error && <p role="alert">{error.message}</p>}
      {feed?.edges.map(({ node }) => <BlogCard key={node.id} blog={node} />)}
      <p ref={end}>{feed && !after ? "That is all." : "Loading…"}</p>
    </>
  );
}

function BlogCard({ blog }: { blog: Blog }): ReactElement {
  const [click, { data, error }] = useMutation(blog.isLiked ? UNLIKE : LIKE, { variables: { id: blog.id } });
  const problem = error ?? data?.payload.userErrors[0];
  return (
    <article>
      <h2>{blog.title}</h2>
      <small>{blog.author.nickname}</small>
      <p>{blog.content}</p>
      <button aria-pressed={blog.isLiked} onClick={() => void click()}>♥ {blog.likeCount}</button>
      {problem && <span role="alert"> {problem.message}</span>}
    </article>
  );
}
