package notification_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

const edgeFields = `cursor node{id kind actors{id} actorCount isRead at
	blog{id} comment{id} order{id} orderStatus voucher{id} removedContent}`

// inbox waits for the consumers and returns a person's edges. It checks that the unread count agrees on every instance.
func inbox(t *testing.T, site *testkit.Site, person *testkit.Client) []gjson.Result {
	t.Helper()
	site.AwaitEvents()
	edges := person.Edges("viewer{notifications(PAGE) EDGES}", "notifications", edgeFields, 3)
	unread := lo.CountBy(edges, func(edge gjson.Result) bool { return !edge.Get("node.isRead").Bool() })
	for _, server := range site.Instances {
		count := person.At(server.URL).Get("viewer{unreadNotificationCount}").Get("unreadNotificationCount")
		assert.EqualValues(t, unread, count.Int())
	}
	return edges
}

// summary describes each edge in a few words, such as "LIKED 2 read".
func summary(edges []gjson.Result) []string {
	return slice.Map(edges, func(edge gjson.Result) string {
		node := edge.Get("node")
		words := []string{node.Get("kind").Str, node.Get("orderStatus").Str, node.Get("removedContent").Str}
		if count := node.Get("actorCount"); count.Int() > 0 {
			words = append(words, count.Raw)
		}
		return strings.Join(lo.Compact(append(words, lo.Ternary(node.Get("isRead").Bool(), "read", ""))), " ")
	})
}

func actorsOf(edge gjson.Result) []string { return testkit.Strings(edge.Get("node.actors.#.id")) }

func reply(person *testkit.Client, blog, parent string) string {
	return person.Must(`addComment(input:{blogId:?, replyToId:?, content:"Quite"})`, "commentEdge{node{id}}", blog, parent).
		Get("commentEdge.node.id").Str
}

// record stands for a feature's write, or for the retry of a consumer.
func record[T any](t *testing.T, site *testkit.Site, kind *event.Kind[T], at time.Time, items ...T) {
	require.NoError(t, site.Writer.Tx(t.Context(), func(ctx context.Context, tx *outbox.Tx) error {
		return kind.RecordAt(ctx, tx, at, items...)
	}))
}

func TestLikesAndFollowsGroupUntilReadAndAreToldOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author, fans := site.User(1), site.Users(5)
	blog := author.Publish("Noodles")
	author.Like(blog)
	assert.Empty(t, inbox(t, site, author), "one's own act")

	for _, fan := range fans[:4] {
		fan.Like(blog)
	}
	site.AwaitEvents()
	fans[0].Follow(author)
	edges := inbox(t, site, author)
	require.Equal(t, []string{"FOLLOWED 1", "LIKED 4"}, summary(edges))
	assert.Equal(t, blog, edges[1].Get("node.blog.id").Str)
	assert.Len(t, actorsOf(edges[1]), 3)
	assert.WithinDuration(t, time.Now(), edges[0].Get("node.at").Time(), time.Minute)

	// What grows after the list was shown stays unread.
	fans[1].Follow(author)
	site.AwaitEvents()
	marked := author.Must("markNotificationsRead(through:?)", "viewer{unreadNotificationCount}", edges[0].Get("cursor").Str)
	assert.EqualValues(t, 1, marked.Get("viewer.unreadNotificationCount").Int())
	grown := inbox(t, site, author)
	require.Equal(t, []string{"FOLLOWED 2", "LIKED 4 read"}, summary(grown))
	assert.Equal(t, edges[0].Get("node.id").Str, grown[0].Get("node.id").Str)
	assert.Equal(t, testkit.IDsOf(fans[1], fans[0]), actorsOf(grown[0]))

	author.Must("markNotificationsRead", "")
	author.Must("markNotificationsRead(through:?)", "", edges[1].Get("cursor").Str) // An older cursor takes nothing back.
	fans[0].Must("unlikeBlog(id:?)", "", blog)
	fans[0].Like(blog)
	fans[0].Unfollow(author)
	fans[0].Follow(author)
	fans[4].Like(blog)
	assert.Equal(t, []string{"LIKED 1", "FOLLOWED 2 read", "LIKED 4 read"}, summary(inbox(t, site, author)))
	assert.Equal(t, "BAD_USER_INPUT", author.Try(`markNotificationsRead(through:"nonsense")`, "").Code())

	id := edges[0].Get("node.id").Str
	assert.Equal(t, "FOLLOWED", author.Get("node(id:?){... on Notification{kind}}", id).Get("kind").Str)
	for _, other := range []*testkit.Client{site.Guest(), fans[0], site.Admin()} {
		assert.Equal(t, "null", other.Get("node(id:?){id}", id).Raw)
	}

	assert.Empty(t, site.Differences(false))
	site.Exec(`UPDATE notifications SET actor_count = 9 WHERE kind = 'FOLLOWED'`)
	assert.Contains(t, site.Differences(true), "actor_count is 9, but the rows give 2")
	assert.Contains(t, summary(inbox(t, site, author)), "FOLLOWED 2 read")
}

func TestTenThousandLikesAreOneNotificationForAFewStatements(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author := site.User(1)
	blog := site.Row(ident.Blog, author.Publish("Viral"))
	likes := slice.Map(site.LoadUsers(1000, 10_000), func(fan int64) like.Event {
		return like.Event{BlogID: blog, AuthorID: author.Row, LikerID: fan}
	})
	cost := site.MeasureWithJobs(func() {
		record(t, site, testkit.FeaturesOf(site).Likes.Liked, time.Now(), slices.Concat(likes, likes[:500])...)
		site.AwaitEvents()
	})
	assert.Less(t, cost.Matching("notification"), 100)
	assert.Equal(t, []string{"LIKED 10000"}, summary(inbox(t, site, author)))

	// Pruning takes several transactions, and leaves nothing.
	site.Exec(`UPDATE notifications SET happened_at = $1`, time.Now().AddDate(0, 0, -91).UnixMicro())
	site.User(2).Follow(author)
	testkit.Eventually(t, "the pruning", func() bool {
		require.NoError(t, testkit.FeaturesOf(site).Notifications.Prune(t.Context()))
		return site.Number(`SELECT count(*) FROM notifications WHERE kind = 'LIKED'`) == 0
	})
	assert.Equal(t, []string{"FOLLOWED 1"}, summary(inbox(t, site, author)))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM notification_actors`))
}

func TestCommentsRepliesAndRemovals(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, author, first, second := site.Admin(), site.User(1), site.User(2), site.User(3)
	blog := author.Publish("Noodles")
	own, theirs := author.Comment(blog, "Mine"), first.Comment(blog, "Theirs")
	answer := reply(second, blog, theirs)
	reply(first, blog, own)
	assert.ElementsMatch(t, []string{"COMMENTED 1", "COMMENTED 1", "REPLIED 1"}, summary(inbox(t, site, author)))
	edges := inbox(t, site, first)
	require.Equal(t, []string{"REPLIED 1"}, summary(edges))
	assert.Equal(t, []string{second.ID}, actorsOf(edges[0]))
	assert.Equal(t, answer, edges[0].Get("node.comment.id").Str)
	assert.Equal(t, blog, edges[0].Get("node.blog.id").Str)

	// The reply is on a blog that is now hidden.
	author.Must("blockUser(id:?)", "", first.ID)
	assert.Empty(t, inbox(t, site, first))
	author.Must("unblockUser(id:?)", "", first.ID)

	admin.Must("deleteComment(id:?)", "", answer)
	assert.Empty(t, inbox(t, site, first))
	assert.Equal(t, "null", first.Get("node(id:?){id}", edges[0].Get("node.id").Str).Raw)
	author.Must("deleteComment(id:?)", "", theirs)
	assert.Empty(t, inbox(t, site, first), "a blog's author is no moderator")

	admin.Must("deleteBlog(id:?)", "", blog)
	assert.Equal(t, []string{"CONTENT_REMOVED BLOG"}, summary(inbox(t, site, author)))
	first.Must("report(id:?, reason:ABUSE)", "", second.ID)
	admin.Must("resolveReport(id:?, uphold:true)", "", admin.IDs("reports(PAGE) EDGES", "", 10)[0])
	edges = inbox(t, site, second)
	require.Equal(t, []string{"CONTENT_REMOVED PROFILE", "CONTENT_REMOVED COMMENT"}, summary(edges))
	assert.Empty(t, slices.Concat(actorsOf(edges[0]), actorsOf(edges[1])))
}

func TestHiddenPeopleLeaveTheListAndTheCount(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, author, people := site.Admin(), site.User(1), site.Users(4)
	friend, blocked, suspended, leaver := people[0], people[1], people[2], people[3]
	blog := author.Publish("Noodles")
	for _, person := range people {
		person.Like(blog)
	}
	for range 4 {
		for _, person := range people {
			person.Comment(blog, "Again")
		}
	}
	leaver.Follow(author)
	author.Follow(leaver)
	leaver.Must("watchSale(id:?)", "", site.Sale(1))
	require.Len(t, inbox(t, site, author), 18)

	blocked.Must("blockUser(id:?)", "", author.ID)
	admin.Must("suspendUser(id:?, until:?)", "", suspended.ID, time.Now().Add(time.Hour))
	suspended.Must("markNotificationsRead", "")
	leaver.Leave()
	assert.EqualValues(t, 5, author.Get("viewer{unreadNotificationCount}").Get("unreadNotificationCount").Int(), "before the purge")
	edges := inbox(t, site, author)
	assert.ElementsMatch(t, append(slices.Repeat([]string{"COMMENTED 1"}, 4), "LIKED 3"), summary(edges))
	for _, edge := range edges {
		assert.Equal(t, []string{friend.ID}, actorsOf(edge))
	}

	// An event that is handled after the purge brings nothing back.
	late := like.Event{BlogID: site.Row(ident.Blog, blog), AuthorID: author.Row, LikerID: leaver.Row}
	record(t, site, testkit.FeaturesOf(site).Likes.Liked, time.Now(), late)
	admin.Must("suspendUser(id:?)", "", suspended.ID)
	assert.Len(t, inbox(t, site, author), 9)
	for _, rows := range []string{
		"notifications WHERE user_id = $1", "notification_actors WHERE $1 IN (actor_id, user_id)",
		"notification_clocks WHERE id = $1", "sale_watches WHERE user_id = $1",
	} {
		assert.Zero(t, site.Number("SELECT count(*) FROM "+rows, leaver.Row), rows)
	}
	assert.Empty(t, site.Differences(false))

	trips := func(size int) string {
		query := func() { author.Get("viewer{notifications(first:?){edges{"+edgeFields+"}}}", size) }
		query() // This fills the caches.
		return fmt.Sprint(len(site.Measure(query).SQL), " statements")
	}
	assert.Equal(t, trips(5), trips(100))
}
