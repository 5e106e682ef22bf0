// The tabs that the playground opens on, written for the --demo town.

/**
 * @param {string} query
 * @param {Record<string, string>} [variables]
 */
const tab = (query, variables) => ({
  query: query.trimStart(),
  variables: variables && JSON.stringify(variables, null, 2),
});

const phone = "13800000001";

export const tour = [
  tab(
    `
# Welcome to Tandian. Run the tabs from left to
# right, each with the pink button or
# Ctrl-Enter.
#
# First ask for a login code. A server started
# with --demo puts it in the answer; any other
# sends it to the phone.

mutation SendCode($phone: String!) {
  sendLoginCode(phone: $phone) {
    devCode
    resendAfterSeconds
    userErrors { code message }
  }
}`,
    { phone },
  ),
  tab(
    `
# Trade the code for a token. From here on this
# page sends
#   Authorization: Bearer TOKEN
# unless you set that header yourself.
#
# A {{name}} under Variables is filled in by
# this page from an earlier answer. You can type
# a value over it.

mutation SignIn($phone: String!, $code: String!) {
  login(phone: $phone, code: $code) {
    token
    viewer { user { nickname followingCount } }
    userErrors { code message }
  }
}`,
    { phone, code: "{{devCode}}" },
  ),
  tab(`
# The most liked blogs, each with its first
# likers. For the next page, add  after:
# "<endCursor>". Ctrl-Space lists the other
# fields.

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
}`),
  tab(
    `
# Like a blog from the hot list. Run it again
# and the count stays; change likeBlog to
# unlikeBlog to take it back.

mutation Like($id: ID!) {
  likeBlog(id: $id) {
    blog { title likeCount isLiked }
    userErrors { code message }
  }
}`,
    { id: "{{blogId}}" },
  ),
  tab(`
# Blogs by the people you follow, newest first.
# headCursor marks this moment, and the next tab
# continues from it.

query Feed {
  feed(first: 3) {
    headCursor
    edges {
      node { title publishedAt author { nickname } }
    }
    pageInfo { hasNextPage endCursor }
  }
}`),
  tab(
    `
# New blogs, live over a WebSocket. Run this,
# then press "Publish as a friend", which
# appears under the answer.
#
# Blogs published after $since are replayed
# first, so a client that reconnects misses
# none.

subscription WatchFeed($since: String) {
  feedUpdated(since: $since) {
    kind
    cursor
    blog {
      title
      content
      author { nickname }
      likeCount
      isLiked
    }
  }
}`,
    { since: "{{headCursor}}" },
  ),
  tab(`
# The best-rated shop and its vouchers. One with
# a seckill is a flash sale. Prices are in fen
# or cents.

query FindSale {
  site { currency }
  shops(orderBy: RATING, first: 1) {
    edges {
      node {
        name
        averageRating
        vouchers {
          edges {
            node {
              id
              title
              price
              faceValue
              seckill { stock beginsAt endsAt }
            }
          }
        }
      }
    }
  }
}`),
  tab(
    `
# Win the flash sale. Run it again for
# ALREADY_ORDERED and the same order: each user
# gets one.
#
# That ends the tour. The book at the top left
# opens the reference for every field.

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
    { id: "{{saleId}}" },
  ),
];
