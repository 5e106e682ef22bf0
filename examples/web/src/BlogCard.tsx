import { useMutation } from "@apollo/client/react";
import type { ReactElement } from "react";
import { type Blog, LIKE, UNLIKE } from "./operations";

export function BlogCard({ blog }: { blog: Blog }): ReactElement {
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
