package moderation_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestABlockEndsFollowsAndRefusesNewDealings(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob, cat := site.User(1), site.User(2), site.User(3)
	ann.Follow(bob)
	bob.Follow(ann)
	blog, bystanders := ann.Publish("Dumplings"), cat.Publish("Noodles")
	comment := ann.Comment(bystanders, "Agreed")

	for range 2 {
		blocked := ann.Must("blockUser(id:?)", "user{isBlocked isFollowing followerCount followingCount}", bob.ID)
		assert.JSONEq(t, `{"isBlocked":true,"isFollowing":false,"followerCount":0,"followingCount":0}`, blocked.Get("user").Raw)
	}
	assert.Equal(t, []string{bob.ID}, ann.IDs("viewer{blockedUsers(PAGE) EDGES}", "blockedUsers", 10))
	assert.JSONEq(t, `{"isBlocked":false}`, bob.Get("user(id:?){isBlocked}", ann.ID).Raw, "the profile stays, and does not tell")
	assert.Equal(t, "BLOCKED ids", bob.Try("followUsers(ids:?)", "", testkit.IDsOf(cat, ann)).Refusal())
	assert.Equal(t, "BLOCKED ids", ann.Try("followUsers(ids:?)", "", testkit.IDsOf(bob)).Refusal())
	assert.Equal(t, "NOT_FOUND id", bob.Try("likeBlog(id:?)", "", blog).Refusal())
	assert.Equal(t, "NOT_FOUND input.blogId", bob.Try(`addComment(input:{blogId:?, content:"Hi"})`, "", blog).Refusal())
	assert.Equal(t, "NOT_FOUND input.replyToId",
		bob.Try(`addComment(input:{blogId:?, replyToId:?, content:"Hi"})`, "", bystanders, comment).Refusal())
	assert.Equal(t, "INVALID id", ann.Try("blockUser(id:?)", "", ann.ID).Refusal())

	assert.False(t, ann.Must("unblockUser(id:?)", "user{isBlocked}", bob.ID).Get("user.isBlocked").Bool())
	assert.Empty(t, bob.Feed(10), "the follow does not come back")
	bob.Like(blog)
	assert.Empty(t, site.Differences(false))
}

func TestAFollowCannotSlipPastABlock(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, others := site.User(1), site.Users(15)
	testkit.AtOnce(2*len(others), func(i int) {
		if other := others[i/2]; i%2 == 0 {
			ann.Must("blockUser(id:?)", "", other.ID)
		} else {
			assert.Contains(t, []string{"", "BLOCKED"}, other.Try("followUsers(ids:[?])", "", ann.ID).Code())
		}
	})
	assert.Zero(t, site.Number(`SELECT count(*) FROM follows`))
	assert.Empty(t, site.Differences(false))
}

func TestAPersonMayBlockAThousand(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob, cat := site.User(1), site.User(2), site.User(3)
	site.Exec(`INSERT INTO blocks (blocker_id, blocked_id, blocked_at) SELECT $1, u, u FROM unnest($2::bigint[]) AS others(u)`,
		ann.Row, site.LoadUsers(1000, 999))
	ann.Must("blockUser(id:?)", "", bob.ID)
	ann.Must("blockUser(id:?)", "", bob.ID)
	assert.Equal(t, "LIMIT_REACHED id", ann.Try("blockUser(id:?)", "", cat.ID).Refusal())
	assert.Len(t, ann.IDs("viewer{blockedUsers(PAGE) EDGES}", "blockedUsers", 100), 1000)
}

func TestPagesStayFullPastThousandsOfHiddenItems(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann, bob, spammer := site.User(1), site.User(2), site.User(3)
	spam := slices.Repeat([]int64{spammer.Row}, 3000)
	blogs := site.LoadBlogs(slices.Concat(spam[:50], []int64{bob.Row, bob.Row}, spam, []int64{bob.Row, bob.Row}, spam[:50]))
	ann.Must("blockUser(id:?)", "", spammer.ID)

	bobs := []string{blogs[3053], blogs[3052], blogs[51], blogs[50]}
	for _, list := range []string{"latestBlogs", "hotBlogs"} {
		for _, size := range []int{1, 2, 3, 100} {
			assert.Equal(t, bobs, ann.IDs(list+"(PAGE) EDGES", "", size), "%s by %d", list, size)
		}
	}
	assert.Less(t, len(site.Keys("blog:*")), 300, "most hidden blogs are never loaded")
	assert.JSONEq(t, `{"edges":[],"totalCount":3100}`, ann.Get("user(id:?){blogs{edges{cursor} totalCount}}", spammer.ID).Get("blogs").Raw)
}

func TestRefillingCostsTheSameForOneBlogAsForMany(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann, bob, spammer := site.User(1), site.User(2), site.User(3)
	for range 20 {
		blog := bob.Publish("Dumplings")
		spammer.Like(blog)
		bob.Like(blog)
		spammer.Comment(blog, "Spam")
		spammer.Comment(blog, "Spam")
		bob.Comment(blog, "Thanks")
	}
	ann.Must("blockUser(id:?)", "", spammer.ID)
	statements := func(size int) int {
		site.FlushRedis()
		return len(site.Measure(func() {
			page := ann.Get("latestBlogs(first:?){edges{node{topLikers(first:1){id} comments(first:1){edges{node{content}}}}}}", size)
			assert.Equal(t, slices.Repeat([]string{"Thanks"}, size), testkit.Strings(page.Get("edges.#.node.comments.edges.0.node.content")))
			assert.Equal(t, slices.Repeat([]string{bob.ID}, size), testkit.Strings(page.Get("edges.#.node.topLikers.0.id")))
		}).SQL)
	}
	site.AwaitOutbox()
	assert.Equal(t, statements(1), statements(20))
}

func TestTheFilterCostsNoRoundTripOfItsOwn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann := site.User(1)
	blog := site.User(2).Publish("Dumplings")
	site.AwaitOutbox()
	read := func() { ann.Get("blog(id:?){title}", blog) }
	read()
	cost := site.Measure(read)
	assert.Empty(t, cost.SQL)
	assert.Equal(t, 1, cost.Redis, "only the log of dropped keys")
}
