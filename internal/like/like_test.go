package like_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

func assertLikes(t *testing.T, viewer *testkit.Client, blog string, isLiked bool, likers ...*testkit.Client) {
	t.Helper()
	got := viewer.Get("blog(id:?){likeCount isLiked topLikers{id} likers{edges{node{id}}}}", blog)
	assert.EqualValues(t, len(likers), got.Get("likeCount").Int())
	assert.Equal(t, isLiked, got.Get("isLiked").Bool())
	want := testkit.IDsOf(likers...)
	assert.Equal(t, want, testkit.Strings(got.Get("topLikers.#.id")))
	slices.Reverse(want)
	assert.Equal(t, want, testkit.Strings(got.Get("likers.edges.#.node.id")))
}

func TestOneUsersClicksAtOnce(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)

	liked := ann.Publish("50 likes")
	testkit.AtOnce(50, func(int) { ann.Like(liked) })
	assertLikes(t, ann, liked, true, ann)

	toggled := ann.Publish("51 toggles")
	testkit.AtOnce(51, func(int) { ann.Must("toggleBlogLike(id:?)", "", toggled) })
	assertLikes(t, ann, toggled, true, ann)

	testkit.AtOnce(20, func(int) { ann.Must("unlikeBlog(id:?)", "", liked) })
	assertLikes(t, ann, liked, false)
}

func TestTheAnswerToAClickHasTheNewState(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)
	blog := ann.Publish("Dumplings")
	const state = "blog{likeCount isLiked topLikers{id}}"
	assert.JSONEq(t, `{"likeCount":1,"isLiked":true,"topLikers":[{"id":"`+ann.ID+`"}]}`, ann.Must("likeBlog(id:?)", state, blog).Get("blog").Raw)
	assert.JSONEq(t, `{"likeCount":0,"isLiked":false,"topLikers":[]}`, ann.Must("unlikeBlog(id:?)", state, blog).Get("blog").Raw)
}

func TestLikersKeepTheirOrderWithinOneInstant(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	users := make([]*testkit.Client, 13)
	for i := range users {
		users[i] = site.User(i)
	}
	blog := users[1].Publish("Dumplings")
	// With its last like in the future, the blog sees a clock that stands still.
	site.Exec(`UPDATE blogs SET last_liked_at = $1`, time.Now().Add(time.Hour).UnixMicro())
	for _, n := range []int{9, 5, 12} {
		users[n].Like(blog)
	}
	assertLikes(t, users[1], blog, false, users[9], users[5], users[12])
	users[9].Must("unlikeBlog(id:?)", "", blog)
	users[9].Like(blog)
	assertLikes(t, users[9], blog, true, users[5], users[12], users[9])
}

func TestALikeOutlivesRedis(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	blog := ann.Publish("Dumplings")
	ann.Like(blog)
	assertLikes(t, ann, blog, true, ann)
	site.FlushRedis()
	ann.Like(blog)
	assertLikes(t, ann, blog, true, ann)
}

func TestConcurrentLikesShareTransactionsAndABadOneFailsAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	fans := site.Users(200)
	blog, gone := fans[0].Publish("Viral"), fans[0].Publish("Deleted")
	fans[0].Must("deleteBlog(id:?)", "", gone)
	cost := site.Measure(func() {
		testkit.AtOnce(len(fans), func(i int) {
			if i%10 == 0 {
				assert.Equal(t, "NOT_FOUND", fans[i].Try("likeBlog(id:?)", "", gone).Code())
			}
			fans[i].Like(blog)
		})
	})
	assert.EqualValues(t, 200, fans[0].Get("blog(id:?){likeCount}", blog).Get("likeCount").Int())
	assert.ElementsMatch(t, testkit.IDsOf(fans...), fans[0].IDs("blog(id:?){likers(PAGE) EDGES}", "likers", 30, blog))
	require.Positive(t, cost.Matching("INSERT INTO likes"))
	assert.Less(t, cost.Matching("INSERT INTO likes"), 150)
	assert.Empty(t, site.Differences(false))
}

func TestLikesOfManyBlogsInOpposedOrdersDoNotDeadlock(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	fans := site.Users(20)
	blogs := site.LoadBlogs(slices.Repeat([]int64{fans[0].Row}, 10))
	testkit.AtOnce(200, func(i int) { fans[i/10].Like(blogs[(i*7+i/10)%10]) })
	assert.Equal(t, 10, site.Number(`SELECT count(*) FROM blogs WHERE like_count = 20`))
	for _, instance := range site.Instances {
		assert.Zero(t, instance.DB.Deadlocks())
	}
}

func TestIsLikedHoldsBeyondWhatRedisKeeps(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	blogs := site.LoadBlogs(slices.Repeat([]int64{bob.Row}, 700))
	site.Exec(`INSERT INTO likes (user_id, blog_id, liked_at) SELECT $1, id, id FROM blogs WHERE id % 10 <> 0`, ann.Row)
	edges := ann.Edges("user(id:?){blogs(PAGE) EDGES}", "blogs", "node{id isLiked}", 100, bob.ID)
	require.Len(t, edges, len(blogs))
	var liked []string
	for _, edge := range edges {
		id := edge.Get("node.id").Str
		require.Equal(t, site.Row(ident.Blog, id)%10 != 0, edge.Get("node.isLiked").Bool())
		if edge.Get("node.isLiked").Bool() {
			liked = append(liked, id)
		}
	}
	assert.Equal(t, liked, bob.IDs("user(id:?){likedBlogs(PAGE) EDGES}", "likedBlogs", 100, ann.ID))
	assert.Less(t, kv.Direct(site.Redis).StrLen(t.Context(), site.Keys("liked:*")[0]).Val(), int64(2100))
}

func TestAColdReadCostsTheSameAtAnyNumberOfLikes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	site.LoadUsers(1000, 3000)
	coldRead := func(likes int) (statements int, bytes int64) {
		blog := ann.Publish("Dumplings")
		site.Exec(`INSERT INTO likes (user_id, blog_id, liked_at) SELECT id, $1, id FROM users LIMIT $2`, site.Row(ident.Blog, blog), likes)
		site.FlushRedis()
		cost := site.Measure(func() { ann.Get("blog(id:?){likeCount isLiked topLikers{id}}", blog) })
		return len(cost.SQL), kv.Direct(site.Redis).StrLen(t.Context(), site.Keys("likers:*")[0]).Val()
	}
	fewStatements, fewBytes := coldRead(30)
	manyStatements, manyBytes := coldRead(3000)
	assert.Equal(t, fewStatements, manyStatements)
	assert.Equal(t, fewBytes, manyBytes)
}
