// The tabs that the playground opens on, in order. To add one, add an entry: the browser test runs
// every tab, and fails on any error or refusal. Keep lines within 46 columns, to fit a window of 1,024 px.

import { likeBlog, publishBlog } from "./friend.js";
import { server } from "./server.js";

/** @import { Answer, Variables } from "./api.js" */
/** @import { Favour } from "./friend.js" */

/**
 * @typedef {object} Tab
 * @property {string} name The name of the operation in query.
 * @property {string} query
 * @property {Variables} [variables] They may hold the {{name}} of a value that an earlier tab provides.
 * @property {Record<string, Provided>} [provides]
 * @property {{label: string, favour: Favour, otherwise: string}} [friend] For a subscription: a button that causes
 *   an event, and what to say on a server where the page cannot play a friend.
 */

/**
 * @typedef {object} Provided
 * @property {(answer: Answer, variables: Variables) => unknown} find
 * @property {string} otherwise Completes a sentence that begins with the tab's name, if find found nothing.
 */

/**
 * @param {Answer | undefined} connection
 * @returns {Answer[]}
 */
const nodes = (connection) => connection?.edges?.flatMap((/** @type {Answer} */ edge) => edge.node ?? []) ?? [];

/** @param {Answer} voucher */
const isOnSale = ({ seckill }) => Date.parse(seckill?.beginsAt) <= Date.now() && Date.now() < Date.parse(seckill.endsAt);

function whereCodesGo() {
  if (server.textsCodes) return "This server\n# texts it, so type your own phone under\n# Variables.";
  if (server.returnsCodes) return "This server\n# puts it in the answer. Any phone will do,\n# and a new one makes a new account.";
  return "This server\n# will refuse; the note above says why. Guests\n# can still run HotBlogs and FindSale.";
}

/** @type {Tab[]} */
export const tour = [
  {
    name: "SendCode",
    query: `
# Welcome to Tandian. Run the tabs in order,
# each with the pink button or Ctrl-Enter.
#
# First ask for a login code. ${whereCodesGo()}

mutation SendCode($phone: String!) {
  sendLoginCode(phone: $phone) {
    devCode
    resendAfterSeconds
    userErrors { code message }
  }
}`,
    variables: { phone: server.phone || "your phone" },
    provides: {
      phone: { find: (_, { phone }) => phone, otherwise: "had no $phone. Type yours over {{phone}}." },
      devCode: {
        find: (answer) => answer.sendLoginCode?.devCode,
        otherwise: server.textsCodes
          ? "texts the code. Type the one that you received over {{devCode}}."
          : "got no code. Its answer says why.",
      },
    },
  },
  {
    name: "SignIn",
    query: `
# Trade the code for a token. From here on
# this page sends it as the header
#   Authorization: Bearer TOKEN
#
# A {{name}} under Variables is filled in from
# an earlier tab. You can type a value over it.

mutation SignIn(
  $phone: String!
  $code: String!
) {
  login(phone: $phone, code: $code) {
    token
    viewer { user { nickname } }
    userErrors { code message }
  }
}`,
    variables: { phone: "{{phone}}", code: "{{devCode}}" },
  },
  {
    name: "HotBlogs",
    query: `
# The most liked blogs, each with its first
# likers. For the next page, pass endCursor as
# after. Ctrl-Space lists the other fields.

query HotBlogs {
  hotBlogs(first: 3) {
    edges {
      node {
        id
        title
        author { nickname isFollowing }
        shop { name averageRating }
        likeCount
        isLiked
        topLikers(first: 3) { nickname }
      }
    }
    pageInfo { hasNextPage endCursor }
  }
}`,
    provides: {
      blogId: {
        // A blog that is not liked yet shows the count rising.
        find: ({ hotBlogs }) => (nodes(hotBlogs).find((blog) => !blog.isLiked) ?? nodes(hotBlogs)[0])?.id,
        otherwise: "found no blog, so there is none to like.",
      },
    },
  },
  {
    name: "Like",
    query: `
# Like a blog from the hot list. Run it again
# and the count stays. Change likeBlog to
# unlikeBlog to take it back.

mutation Like($id: ID!) {
  likeBlog(id: $id) {
    blog { title likeCount isLiked }
    userErrors { code message }
  }
}`,
    variables: { id: "{{blogId}}" },
  },
  {
    name: "Feed",
    query: `
# Blogs by the people you follow, newest
# first. headCursor marks this moment, and the
# next tab continues from it.

query Feed {
  feed(first: 3) {
    headCursor
    edges {
      node { title author { nickname } }
    }
    pageInfo { hasNextPage endCursor }
  }
}`,
    provides: {
      headCursor: { find: ({ feed }) => feed?.headCursor, otherwise: "got no cursor. Sign in, and run it again." },
    },
  },
  {
    name: "WatchFeed",
    query: `
# New blogs, live over a WebSocket. Run this,
# then look under the answer.
#
# Blogs published after $since come first, so
# a client that reconnects misses none. This
# page resumes from the last cursor it saw.

subscription WatchFeed($since: String) {
  feedUpdated(since: $since) {
    kind
    cursor
    blog {
      title
      content
      author { nickname }
    }
  }
}`,
    variables: { since: "{{headCursor}}" },
    provides: {
      headCursor: { find: ({ feedUpdated }) => feedUpdated?.cursor, otherwise: "got no cursor. Run Feed again." },
    },
    friend: {
      label: "Publish as a friend",
      favour: publishBlog,
      otherwise: "A blog arrives here when someone whom you follow publishes one.",
    },
  },
  {
    name: "Search",
    query: `
# Words in any order, with a typo or two. Try
# "canal", "best bakeries near me", "火鍋" or
# "huoguo". Nothing here needs signing in.

query Search($query: String) {
  shops(
    filter: {
      query: $query
      near: {
        latitude: 30.32
        longitude: 120.14
      }
    }
    first: 3
  ) {
    ignoredWords
    edges {
      distanceMeters
      node { name tags openHours isOpen }
    }
  }
}`,
    variables: { query: "noodels bridge" },
  },
  {
    name: "Inbox",
    query: `
# Your notifications, live. Run this, then
# look under the answer. The list and its
# unread count are fields of viewer.

subscription Inbox {
  notificationReceived {
    node {
      kind
      actors { nickname }
      actorCount
      blog { title }
    }
  }
}`,
    friend: {
      label: "Get a like from a friend",
      favour: likeBlog,
      otherwise: "A notification arrives here when someone follows you, or likes a blog of yours.",
    },
  },
  {
    name: "FindSale",
    query: `
# The newest flash sales. Prices are in fen
# or cents.

query FindSale {
  site { currency }
  vouchers(filter: { flashOnly: true }) {
    edges {
      node {
        id
        title
        shop { name }
        price
        faceValue
        seckill { stock beginsAt endsAt }
      }
    }
  }
}`,
    provides: {
      saleId: {
        find: ({ vouchers }) => nodes(vouchers).find(isOnSale)?.id,
        otherwise: "found no sale that is open, so there is none to win.",
      },
    },
  },
  {
    name: "WinSale",
    query: `
# Win the flash sale. Run it again for
# ALREADY_ORDERED and the same order: each
# user gets one.

mutation WinSale($id: ID!) {
  seckillVoucher(id: $id) {
    order {
      id
      status
      price
      payBy
      voucher { title seckill { stock } }
    }
    userErrors { code message }
  }
}`,
    variables: { id: "{{saleId}}" },
    provides: {
      orderId: { find: ({ seckillVoucher }) => seckillVoucher?.order?.id, otherwise: "won no order to pay for." },
    },
  },
  {
    name: "Pay",
    query: `
# Send the buyer to the url. With --demo it
# is a page that takes no money. The till,
# refunds and the books are in the console.
#
# The book at the top left opens the manual
# of every field.

mutation Pay($id: ID!) {
  startPayment(orderId: $id) {
    url
    order { number status price }
    userErrors { code message }
  }
}`,
    variables: { id: "{{orderId}}" },
  },
];
