// What the page keeps from earlier answers, so that nobody copies tokens or IDs.
// It lives in sessionStorage: each browser tab can be a different user.

/** @typedef {"token" | "nickname" | "devCode" | "friendToken" | "blogId" | "headCursor" | "saleId"} Name */

/**
 * The parts of an answer that matter here. An edited query may lack any of them.
 * @typedef {object} Answer
 * @property {{devCode?: string}} [sendLoginCode]
 * @property {{token?: string, viewer?: {user?: {nickname?: string}}}} [login]
 * @property {object} [logout]
 * @property {Page<{id?: string, isLiked?: boolean}>} [hotBlogs]
 * @property {{headCursor?: string}} [feed]
 * @property {Page<{vouchers?: Page<{id?: string, seckill?: {beginsAt?: string}}>}>} [shops]
 */

/**
 * @template T
 * @typedef {{edges?: {node?: T}[]}} Page
 */

/** @type {Map<string, string>} */
const placeholderHints = new Map([
  ["devCode", "run the SendCode tab first, or type the code that the phone received"],
  ["blogId", "run the HotBlogs tab first, or type a blog's ID"],
  ["headCursor", "run the Feed tab first, signed in"],
  ["saleId", "run the FindSale tab first, or type the ID of a flash-sale voucher"],
]);

const changes = new EventTarget();

/** @param {Name} name */
export const recall = (name) => sessionStorage.getItem(`tandian:${name}`);

/**
 * @param {Name} name
 * @param {string | undefined} value Without one, the old value stays.
 */
export function keep(name, value) {
  if (!value) return;
  sessionStorage.setItem(`tandian:${name}`, value);
  changes.dispatchEvent(new Event("change"));
}

/** @param {Name[]} names */
export function forget(...names) {
  for (const name of names) sessionStorage.removeItem(`tandian:${name}`);
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function watch(listener) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

/**
 * @template T
 * @param {Page<T> | undefined} page
 */
const nodes = (page) => page?.edges?.flatMap((edge) => edge.node ?? []) ?? [];

/** @param {Answer} answer */
export function learnFrom(answer) {
  if (answer.logout || answer.login?.token) forget("token", "nickname");
  keep("token", answer.login?.token);
  keep("nickname", answer.login?.viewer?.user?.nickname);
  keep("devCode", answer.sendLoginCode?.devCode);
  keep("headCursor", answer.feed?.headCursor);

  // A blog that is not liked yet shows the count rising.
  const blogs = nodes(answer.hotBlogs);
  keep("blogId", (blogs.find((blog) => !blog.isLiked) ?? blogs[0])?.id);

  const vouchers = nodes(answer.shops).flatMap((shop) => nodes(shop.vouchers));
  keep("saleId", vouchers.find(({ seckill }) => Date.parse(seckill?.beginsAt ?? "") <= Date.now())?.id);
}

/**
 * Replaces a variable's value that is a known {{name}}; any other passes unchanged.
 * @param {unknown} value
 */
export function fillIn(value) {
  const name = (typeof value === "string" && /^\{\{(\w+)\}\}$/.exec(value)?.[1]) || "";
  const hint = placeholderHints.get(name);
  if (!hint) return value;
  const known = recall(/** @type {Name} */ (name));
  if (!known) throw new Error(`{{${name}}} has no value yet: ${hint}.`);
  return known;
}
