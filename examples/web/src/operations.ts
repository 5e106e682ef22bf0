// In a larger app, generate these types from docs/schema.graphql.

import { gql, type TypedDocumentNode } from "@apollo/client";

export interface Blog {
  id: string;
  title: string;
  content: string;
  likeCount: number;
  isLiked: boolean;
  author: { id: string; nickname: string };
}

interface Payload {
  userErrors: { message: string }[];
}

const BLOG = gql`
  fragment BlogCard on Blog { id title content likeCount isLiked author { id nickname } }
`;

export const SEND_CODE: TypedDocumentNode<{ sendLoginCode: Payload & { devCode: string | null } }, { phone: string }> = gql`
  mutation SendCode($phone: String!) {
    sendLoginCode(phone: $phone) { devCode userErrors { message } }
  }
`;

export const LOGIN: TypedDocumentNode<{ login: Payload & { token: string | null } }, { phone: string; code: string }> = gql`
  mutation Login($phone: String!, $code: String!) {
    login(phone: $phone, code: $code) { token userErrors { message } }
  }
`;

export const LOGOUT: TypedDocumentNode<{ logout: Payload }, Record<string, never>> = gql`
  mutation Logout { logout { userErrors { message } } }
`;

interface FeedPage {
  headCursor: string;
  edges: { cursor: string; node: Blog }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface Viewer {
  user: { nickname: string };
}

export const FEED: TypedDocumentNode<{ viewer: Viewer; feed: FeedPage }, { after?: string | null }> = gql`
  query Feed($after: String) {
    viewer { id user { id nickname } }
    feed(first: 10, after: $after) {
      headCursor
      edges { cursor node { ...BlogCard } }
      pageInfo { hasNextPage endCursor }
    }
  }
  ${BLOG}
`;

interface FeedEvent {
  kind: "PUBLISHED" | "EDITED" | "DELETED" | "RESET";
  cursor: string;
  blogId: string | null;
  blog: Blog | null;
}

export const FEED_UPDATED: TypedDocumentNode<{ feedUpdated: FeedEvent }, { since: string }> = gql`
  subscription FeedUpdated($since: String) {
    feedUpdated(since: $since, withEdits: true) { kind cursor blogId blog { ...BlogCard } }
  }
  ${BLOG}
`;

type LikeMutation = TypedDocumentNode<{ payload: Payload }, { id: string }>;

// Each returns the blog's id, so the cache updates the blog wherever it is shown.
export const LIKE: LikeMutation = gql`
  mutation Like($id: ID!) {
    payload: likeBlog(id: $id) { blog { id likeCount isLiked } userErrors { message } }
  }
`;

export const UNLIKE: LikeMutation = gql`
  mutation Unlike($id: ID!) {
    payload: unlikeBlog(id: $id) { blog { id likeCount isLiked } userErrors { message } }
  }
`;
