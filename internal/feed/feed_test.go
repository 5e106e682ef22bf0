package feed_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

// start returns a site where reader follows author.
func start(t *testing.T, options ...testkit.Option) (site *testkit.Site, reader, author *testkit.Client) {
	site = testkit.Start(t, options...)
	reader, author = site.User(1), site.User(2)
	reader.Follow(author)
	return site, reader, author
}

// publish returns the IDs newest first, as a feed lists them.
func publish(author *testkit.Client, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[count-1-i] = author.Publish("Dumplings")
	}
	return ids
}

func awaitPushes(t *testing.T, site *testkit.Site) {
	testkit.Eventually(t, "pushes", func() bool {
		return site.Number(`SELECT count(*) FROM feed_events WHERE NOT pushed AND NOT large_author`) == 0
	})
}

func TestFollowingBringsHistoryAndUnfollowingTakesIt(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	other := site.User(3)
	theirs, mine := publish(other, 2), publish(author, 1)
	assert.Equal(t, mine, reader.Feed(10))
	reader.Follow(other)
	assert.Equal(t, slices.Concat(mine, theirs), reader.Feed(10))
	reader.Unfollow(other)
	assert.Equal(t, mine, reader.Feed(10))
}

func TestPagingSeesEachBlogOnceWhileMoreArrive(t *testing.T) {
	t.Parallel()
	_, reader, author := start(t)
	require.Empty(t, reader.Feed(7))
	published := make([]string, 60)
	testkit.AtOnce(60, func(i int) { published[i] = author.Publish("At once") })

	var seen []string
	for after, more := any(nil), true; more; {
		page := reader.Get("feed(first:7, after:?){edges{node{id}} pageInfo{hasNextPage endCursor}}", after)
		seen = append(seen, testkit.Strings(page.Get("edges.#.node.id"))...)
		after, more = page.Get("pageInfo.endCursor").Str, page.Get("pageInfo.hasNextPage").Bool()
		require.LessOrEqual(t, len(seen), 60)
		author.Publish("Later")
	}
	assert.ElementsMatch(t, published, seen)
}

func TestARestartKeepsPagesAndCursors(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	publish(author, 12)
	pages := func() (raw []string) {
		for _, edge := range reader.Edges("feed(PAGE) EDGES", "", "cursor node{id publishedAt}", 5) {
			raw = append(raw, edge.Raw)
		}
		return raw
	}
	before := pages()
	require.Len(t, before, 12)
	site.Restart()
	assert.Equal(t, before, pages())
}

func TestDeletionsLeavePagesFull(t *testing.T) {
	t.Parallel()
	_, reader, author := start(t)
	all := publish(author, 40)
	for _, id := range slices.Backward(all) {
		reader.Like(id)
	}
	require.Equal(t, all, reader.Feed(5))
	require.Equal(t, all, reader.IDs("hotBlogs(PAGE) EDGES", "", 5))
	var kept []string
	for i, id := range all {
		if i%2 == 0 {
			kept = append(kept, id)
		} else {
			author.Must("deleteBlog(id:?)", "", id)
		}
	}
	assert.Equal(t, kept, reader.Feed(5))
	assert.Equal(t, kept, reader.IDs("hotBlogs(PAGE) EDGES", "", 5))
	assert.Equal(t, kept, reader.IDs("user(id:?){likedBlogs(PAGE) EDGES}", "likedBlogs", 5, reader.ID))
}

func TestPagingGoesPastTheInbox(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	want := site.LoadBlogs(slices.Repeat([]int64{author.Row}, 1000))
	slices.Reverse(want)
	assert.Equal(t, want, reader.Feed(90))
	want = append(publish(author, 5), want...)
	awaitPushes(t, site)
	assert.Equal(t, want, reader.Feed(90))
	assert.LessOrEqual(t, kv.Direct(site.Redis).ZCard(t.Context(), site.Keys("inbox:*")[0]).Val(), int64(801))
}

func TestOnlyReadersHaveAnInboxAndAWarmOneNeedsNoSQL(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	publish(author, 3)
	awaitPushes(t, site)
	assert.Empty(t, site.Keys("inbox:*"))
	reader.Feed(10)
	assert.Len(t, site.Keys("inbox:*"), 1)
	testkit.Eventually(t, "a read without SQL", func() bool { return len(site.Measure(func() { reader.Feed(10) }).SQL) == 0 })
}

func TestABlogCannotCommitBehindACursor(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	other := site.User(3)
	reader.Follow(other)
	var slow, fast string
	held := site.Hold("INSERT INTO feed_clocks", func() { slow = author.Publish("Has its score, not yet committed") })
	var overtaking sync.WaitGroup
	overtaking.Go(func() { fast = other.Publish("Tries to overtake") })
	if site.DB.IsPostgres() {
		testkit.Eventually(t, "the second waits for the clock", func() bool {
			return site.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
		})
	}
	page := reader.Get("feed{headCursor edges{cursor}}")
	require.Empty(t, page.Get("edges").Array())
	held.Release()
	overtaking.Wait()

	events := reader.Subscribe(testkit.WebSocket, "feedUpdated(since:?){blogId}", page.Get("headCursor").Str)
	assert.Equal(t, []string{slow, fast}, []string{events.Next().Get("blogId").Str, events.Next().Get("blogId").Str})
}

func TestABlogThatCommitsDuringARebuildIsKept(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	want := publish(author, 2)
	awaitPushes(t, site)
	rebuild := site.Hold("WHERE follower_id = $1 ORDER BY b.score", func() { reader.Feed(10) }, "INDEXED BY")
	want = append(publish(author, 1), want...)
	awaitPushes(t, site)
	rebuild.Release()
	assert.Equal(t, want, reader.Feed(10))
}

func TestAPushThatLandsAfterAnUnfollowIsNotShown(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	other := site.User(3)
	reader.Follow(other)
	want := publish(other, 1)
	awaitPushes(t, site)
	push := site.Hold(`FROM "follows" WHERE "follows"."followee_id"`, func() { author.Publish("Pushed late") },
		"FROM `follows` WHERE `follows`.`followee_id`")
	reader.Unfollow(author)
	require.Equal(t, want, reader.Feed(10))
	push.Release()
	awaitPushes(t, site)
	require.EqualValues(t, 3, kv.Direct(site.Redis).ZCard(t.Context(), site.Keys("inbox:*")[0]).Val(), "the label, and both blogs")
	assert.Equal(t, want, reader.Feed(10))
}

func TestALargeAuthorIsMergedInAndStaysAfterShrinking(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	small := site.User(3)
	reader.Follow(small)
	site.LoadFollows(site.LoadUsers(1000, 1200), slices.Repeat([]int64{author.Row}, 1200))
	require.Empty(t, reader.Feed(2))

	var want []string
	for range 3 {
		want = slices.Concat(publish(author, 1), want)
		want = slices.Concat(publish(small, 1), want)
	}
	awaitPushes(t, site)
	require.EqualValues(t, 4, kv.Direct(site.Redis).ZCard(t.Context(), site.Keys("inbox:*")[0]).Val(), "the label, and the small author's three")
	assert.Equal(t, want, reader.Feed(2))

	site.Exec(`DELETE FROM follows WHERE follower_id <> $1`, reader.Row)
	site.Differences(true)
	want = slices.Concat(publish(author, 1), want)
	awaitPushes(t, site)
	assert.Equal(t, want, reader.Feed(2))
}

func TestPublishingCostsTheSameWithAnyNumberOfFollowers(t *testing.T) {
	t.Parallel()
	site, _, author := start(t)
	cost := func() [2]int {
		site.FlushRedis()
		measured := site.Measure(func() { author.Publish("Dumplings") })
		awaitPushes(t, site)
		return [2]int{len(measured.SQL), measured.Redis}
	}
	few := cost()
	site.LoadFollows(site.LoadUsers(1000, 3000), slices.Repeat([]int64{author.Row}, 3000))
	assert.Equal(t, few, cost())
}

func TestBlogsPublishedWhileRedisIsDownAreInTheFeedAndTheStream(t *testing.T) {
	t.Parallel()
	redis, ownRedis := testkit.OwnRedis(t)
	site, reader, author := start(t, ownRedis)
	events := reader.Subscribe(testkit.WebSocket, "feedUpdated{blogId}")
	want := publish(author, 5)
	require.Equal(t, want, reader.Feed(4))

	snapshot, err := redis.Snapshot()
	require.NoError(t, err)
	require.NoError(t, redis.Kill())
	want = append(publish(author, 5), want...)
	require.Equal(t, want, reader.Feed(4))

	require.NoError(t, redis.RestartFrom(snapshot))
	site.AwaitReady()
	require.Equal(t, want, reader.Feed(4))
	want = append(publish(author, 5), want...)
	assert.Equal(t, want, reader.Feed(4))
	for _, id := range slices.Backward(want) {
		assert.Equal(t, id, events.Next().Get("blogId").Str)
	}
}
