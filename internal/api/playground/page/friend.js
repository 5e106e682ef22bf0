// GraphiQL ends a subscription when its tab is left, so a newcomer alone would never see an
// event arrive. The page plays a second person, through the public API.

import { ask } from "./api.js";
import { authorizationFor, whoIs } from "./session.js";

/** @import { Viewer } from "./session.js" */

/**
 * Something that the friend can do for the user who is listening. It returns a sentence that says what happened.
 * @typedef {(listener: Party, friend: Party) => Promise<string>} Favour
 * @typedef {Viewer & {authorization: string | null}} Party
 */

// The second is for a listener who is the first. Both live in the sample town, if there is one.
const friendPhones = ["+8613800000002", "+8613800000003"];

/**
 * @param {string | null} authorization
 * @returns {Promise<Party>}
 */
async function partyOf(authorization) {
  const viewer = await whoIs(authorization);
  if (!viewer) throw new Error("Sign in first.");
  return { ...viewer, authorization };
}

/**
 * Signs a friend in, and has them do a favour for the sender of the header.
 * @param {Favour} favour
 * @param {string | null} authorization
 */
export async function callFriend(favour, authorization) {
  const listener = await partyOf(authorization);
  const phone = friendPhones[listener.phone === friendPhones[0] ? 1 : 0];
  return favour(listener, await partyOf(await authorizationFor(phone)));
}

/** @type {Favour} */
export async function publishBlog(listener, friend) {
  // A blog reaches only its author's followers.
  await ask(listener.authorization, "mutation ($id: ID!) { followUsers(ids: [$id]) { userErrors { message } } }", {
    id: friend.user.id,
  });
  const input = {
    title: "No queue at the noodle counter",
    content: `Walked straight in at ${new Date().toLocaleTimeString()}. Come now, I am saving you a stool.`,
  };
  await ask(
    friend.authorization,
    "mutation ($input: PublishBlogInput!) { publishBlog(input: $input) { userErrors { message } } }",
    { input },
  );
  return `You follow ${friend.user.nickname}, who has just published a blog.`;
}

/** @type {Favour} */
export async function likeBlog(listener, friend) {
  // A second like of one blog tells nobody, so each press needs a new blog.
  /** @type {{blog: {id: string}}} */
  const { blog } = await ask(
    listener.authorization,
    "mutation ($input: PublishBlogInput!) { publishBlog(input: $input) { blog { id } userErrors { message } } }",
    { input: { title: "My first bowl in town", content: "The broth alone is worth the walk." } },
  );
  await ask(friend.authorization, "mutation ($id: ID!) { likeBlog(id: $id) { userErrors { message } } }", {
    id: blog.id,
  });
  return `You published a blog, and ${friend.user.nickname} liked it.`;
}
