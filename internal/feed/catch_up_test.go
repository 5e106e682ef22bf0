package feed_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func TestWithEditsASubscriberCatchesUpOnEveryKindOfChange(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	reader, author := site.User(1), site.User(2)
	reader.Follow(author)
	edited, deleted := author.Publish("Before"), author.Publish("Deleted")
	head := reader.Get("feed{headCursor}").Get("headCursor").Str
	author.Must(`updateBlog(id:?, input:{title:"After"})`, "", edited)
	site.User(3).Publish("By a stranger")
	author.Must("deleteBlog(id:?)", "", deleted)
	published := author.Publish("New")

	const subscription = "feedUpdated(since:?, withEdits:true){kind blogId cursor}"
	stream := reader.Subscribe(testkit.WebSocket, subscription, head)
	var cursors []string
	for _, want := range []string{"EDITED " + edited, "DELETED " + deleted, "PUBLISHED " + published} {
		event := stream.Next()
		require.Equal(t, want, event.Get("kind").Str+" "+event.Get("blogId").Str)
		cursors = append(cursors, event.Get("cursor").Str)
	}
	assert.Equal(t, "DELETED", reader.Subscribe(testkit.SSE, subscription, cursors[0]).Next().Get("kind").Str)
}

func TestAGapOlderThanTheJournalGivesAReset(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	reader, author := site.User(1), site.User(2)
	site.LoadFollows([]int64{reader.Row}, []int64{author.Row})
	site.LoadBlogs(slices.Repeat([]int64{author.Row}, 3))
	site.Exec(`INSERT INTO feed_events (id, kind, blog_id, author_id, large_author, pushed)
		SELECT score, 'PUBLISHED', id, author_id, false, true FROM blogs`)
	yesterdays := reader.Edges("feed(PAGE) EDGES", "", "cursor", 10)
	author.Publish("Today")
	site.Restart() // every job makes a pass at the start
	testkit.Eventually(t, "the pruning", func() bool { return site.Number(`SELECT count(*) FROM feed_events`) == 2 })

	firstAfter := func(edge gjson.Result) string {
		return reader.Subscribe(testkit.SSE, "feedUpdated(since:?, withEdits:true){kind}", edge.Get("cursor").Str).Next().Get("kind").Str
	}
	assert.Equal(t, "PUBLISHED", firstAfter(yesterdays[0]))
	assert.Equal(t, "RESET", firstAfter(yesterdays[1]))
}
