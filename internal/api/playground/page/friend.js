// GraphiQL ends a subscription when its tab is left, so a newcomer alone would
// never see an event arrive. This plays a second person, through the public API.

import { endpoint } from "./fetcher.js";
import { forget, keep, recall } from "./memory.js";

const phone = "13800000002";

/**
 * Runs one mutation and returns its payload, or throws why it was refused.
 * @template Payload
 * @param {string | null} token
 * @param {string} query
 * @param {Record<string, unknown>} variables
 * @returns {Promise<Payload>}
 */
async function mutate(token, query, variables) {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ query, variables }),
  });
  /** @type {{data: {payload: Payload & {userErrors: {message: string}[]}}, errors?: {message: string}[]}} */
  const { data, errors } = await response.json();
  const refusal = errors?.[0] ?? data.payload.userErrors[0];
  if (refusal) throw new Error(refusal.message);
  return data.payload;
}

async function signInFriend() {
  /** @type {{devCode: string}} */
  const { devCode } = await mutate(
    null,
    `mutation ($phone: String!) {
      payload: sendLoginCode(phone: $phone) { devCode userErrors { message } }
    }`,
    { phone },
  );
  /** @type {{token: string}} */
  const { token } = await mutate(
    null,
    `mutation ($phone: String!, $code: String!) {
      payload: login(phone: $phone, code: $code) { token userErrors { message } }
    }`,
    { phone, code: devCode },
  );
  keep("friendToken", token);
  return token;
}

/** Publishes a blog as the demo account that the tour's user follows, and says so. */
export async function publishAsFriend() {
  const input = {
    title: "No queue at the noodle counter",
    content: `Walked straight in at ${new Date().toLocaleTimeString()}. Come now, I am saving you a stool.`,
  };
  try {
    /** @type {{blog: {author: {nickname: string}}}} */
    const { blog } = await mutate(
      recall("friendToken") ?? (await signInFriend()),
      `mutation ($input: PublishBlogInput!) {
        payload: publishBlog(input: $input) { blog { author { nickname } } userErrors { message } }
      }`,
      { input },
    );
    return `${blog.author.nickname} (${phone}) published a blog for their followers.`;
  } catch (error) {
    forget("friendToken");
    return `The friend could not publish: ${error instanceof Error ? error.message : error}`;
  }
}
