package feed_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func onEachTransport(t *testing.T, test func(*testing.T, testkit.Transport)) {
	for _, transport := range testkit.Transports {
		t.Run(string(transport), func(t *testing.T) { test(t, transport) })
	}
}

func TestPublicationsEditsAndDeletionsArrive(t *testing.T) {
	t.Parallel()
	onEachTransport(t, func(t *testing.T, transport testkit.Transport) {
		site, reader, author := start(t)
		events := reader.Subscribe(transport, "feedUpdated{kind blogId blog{title}}")
		site.User(3).Publish("Not followed")
		id := author.Publish("Old")
		assert.JSONEq(t, `{"kind":"PUBLISHED","blogId":"`+id+`","blog":{"title":"Old"}}`, events.Next().Raw)
		author.Must(`updateBlog(id:?, input:{title:"New"})`, "", id)
		assert.JSONEq(t, `{"kind":"EDITED","blogId":"`+id+`","blog":{"title":"New"}}`, events.Next().Raw)
		author.Must("deleteBlog(id:?)", "", id)
		assert.JSONEq(t, `{"kind":"DELETED","blogId":"`+id+`","blog":null}`, events.Next().Raw)
	})
}

func TestLogoutEndsTheStream(t *testing.T) {
	t.Parallel()
	onEachTransport(t, func(t *testing.T, transport testkit.Transport) {
		_, reader, author := start(t)
		events := reader.Subscribe(transport, "feedUpdated{kind}")
		reader.Must("logout", "")
		author.Publish("Too late")
		assert.Equal(t, "UNAUTHENTICATED", events.End())
	})
}

func TestExpiryEndsTheStream(t *testing.T) {
	t.Parallel()
	site, reader, _ := start(t)
	events := reader.Subscribe(testkit.SSE, "feedUpdated{kind}")
	site.Exec(`UPDATE sessions SET expires_at = $1`, time.Now().Add(-time.Second))
	site.FlushRedis()
	assert.Equal(t, "UNAUTHENTICATED", events.End())
}

func TestEachEventIsResolvedAfreshForItsViewer(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	friend := site.User(3)
	friend.Follow(author)
	author.Follow(friend)
	const field = "feedUpdated{blog{author{nickname isMutual}}}"
	toReader, toFriend := reader.Subscribe(testkit.WebSocket, field), friend.Subscribe(testkit.WebSocket, field)
	for _, name := range []string{"Before", "After"} {
		author.Must("updateProfile(input:{nickname:?})", "", name)
		author.Publish("Dumplings")
		assert.JSONEq(t, `{"nickname":"`+name+`","isMutual":false}`, toReader.Next().Get("blog.author").Raw)
		assert.JSONEq(t, `{"nickname":"`+name+`","isMutual":true}`, toFriend.Next().Get("blog.author").Raw)
	}
}

func TestFollowsTakeEffectOnAnOpenStream(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	other := site.User(3)
	events := reader.Subscribe(testkit.WebSocket, "feedUpdated{kind blogId}")
	reader.Unfollow(author)
	reader.Follow(other)
	author.Publish("No longer followed")
	published := other.Publish("Newly followed")
	next := events.Next()
	for next.Get("kind").Str == "RESET" {
		next = events.Next()
	}
	assert.Equal(t, published, next.Get("blogId").Str)
}

func TestTwoTabsGetEveryEventWhileOneReloads(t *testing.T) {
	t.Parallel()
	_, reader, author := start(t)
	steady := reader.Subscribe(testkit.WebSocket, "feedUpdated{blogId}")
	for _, transport := range testkit.Transports {
		reloading := reader.Subscribe(transport, "feedUpdated{blogId}")
		id := author.Publish("Dumplings")
		assert.Equal(t, id, reloading.Next().Get("blogId").Str)
		assert.Equal(t, id, steady.Next().Get("blogId").Str)
		reloading.Close()
	}
}

func TestResumingReplaysWhatWasMissedInOrder(t *testing.T) {
	t.Parallel()
	onEachTransport(t, func(t *testing.T, transport testkit.Transport) {
		site, reader, author := start(t)
		events := reader.Subscribe(transport, "feedUpdated{cursor}")
		author.Publish("Seen")
		cursor := events.Next().Get("cursor").Str
		events.Close()
		missed := publish(author, 45) // more than are loaded at once
		site.FlushRedis()

		events = reader.Subscribe(transport, "feedUpdated(since:?){blogId}", cursor)
		for _, id := range slices.Backward(append(publish(author, 1), missed...)) {
			assert.Equal(t, id, events.Next().Get("blogId").Str)
		}
		assert.Equal(t, "BAD_USER_INPUT", reader.Subscribe(transport, `feedUpdated(since:"yesterday"){kind}`).End())
	})
}

func TestTooLongAnAbsenceIsAReset(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	reader, author := site.User(1), site.User(2)
	cursor := reader.Get("feed{headCursor}").Get("headCursor").Str
	site.LoadFollows([]int64{reader.Row}, []int64{author.Row})
	site.LoadBlogs(slices.Repeat([]int64{author.Row}, 801))
	events := reader.Subscribe(testkit.WebSocket, "feedUpdated(since:?){kind blogId}", cursor)
	assert.JSONEq(t, `{"kind":"RESET","blogId":null}`, events.Next().Raw)
	assert.Equal(t, author.Publish("Live again"), events.Next().Get("blogId").Str)
}

func TestAClientThatStopsReadingIsDroppedAndDelaysNobody(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t, testkit.OneInstance, func(s *testkit.Settings) {
		s.KeepAlive, s.MetricsListen = time.Second, "127.0.0.1:0"
	})
	for protocol, start := range map[testkit.Transport]string{testkit.WebSocket: "subscribe", testkit.Legacy: "start"} {
		reader.Open(protocol).Say(`{"id":"1","type":"` + start + `","payload":{"query":"subscription{feedUpdated{kind}}"}}`)
	}
	healthy := reader.Subscribe(testkit.WebSocket, "feedUpdated{blogId}")
	for _, open := range []float64{3, 1} {
		testkit.Eventually(t, "the number of subscriptions", func() bool {
			require.Equal(t, author.Publish("Dumplings"), healthy.Next().Get("blogId").Str)
			return site.Metric("tandian_subscriptions") == open
		})
	}
}

func TestOnePublicationToManyListenersCostsFewQueries(t *testing.T) {
	t.Parallel()
	site, _, author := start(t)
	fans := site.Users(300)
	streams := make([]*testkit.Stream, len(fans))
	testkit.InParallel(len(fans), 8, func(i int) {
		fans[i].Follow(author)
		streams[i] = fans[i].Subscribe(testkit.Transports[i%3], "feedUpdated{blog{id isLiked author{nickname isFollowing}}}")
	})
	site.FlushRedis()
	cost := site.MeasureWithJobs(func() {
		id := author.Publish("To everyone")
		for _, stream := range streams {
			require.Equal(t, id, stream.Next().Get("blog.id").Str)
		}
	})
	assert.Less(t, len(cost.SQL), 150)
}

func TestAnOpenStreamIsResetWhenItsFeedChangesAsAWhole(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	admin, others := site.Admin(), site.Users(4)
	reader.Follow(others[1:]...)
	events := reader.Subscribe(testkit.WebSocket, "feedUpdated{kind blogId}")
	for _, change := range []func(){
		func() { reader.Follow(others[0]) },
		func() { reader.Unfollow(others[0]) },
		func() { reader.Must("blockUser(id:?)", "", others[1].ID) },
		func() { others[2].Must("blockUser(id:?)", "", reader.ID) },
		func() { admin.Must("suspendUser(id:?, until:?)", "", others[3].ID, time.Now().Add(time.Hour)) },
		func() { admin.Must("suspendUser(id:?, until:null)", "", others[3].ID) },
	} {
		change()
		assert.JSONEq(t, `{"kind":"RESET","blogId":null}`, events.Next().Raw)
		author.Follow(others[0])
		author.Unfollow(others[0])
		next := author.Publish("The stream goes on, and others' follows do not reset it")
		assert.Equal(t, next, events.Next().Get("blogId").Str)
	}
}
