package notification_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func TestNewAndGrownNotificationsArriveLive(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author, fans := site.User(1), site.Users(3)
	blog := author.Publish("Noodles")
	fans[0].Follow(author)
	site.AwaitEvents()

	stream := author.Subscribe(testkit.WebSocket, "notificationReceived{"+edgeFields+"}")
	fans[0].Like(blog)
	first := stream.Next()
	fans[1].Like(blog)
	grown := stream.Next()
	require.Equal(t, []string{"LIKED 1", "LIKED 2"}, summary([]gjson.Result{first, grown}))
	assert.Equal(t, first.Get("node.id").Str, grown.Get("node.id").Str)
	assert.Equal(t, inbox(t, site, author)[0].Raw, grown.Raw)

	// A replay leaves out what has been hidden since.
	fans[2].Comment(blog, "Rude")
	assert.Equal(t, []string{fans[2].ID}, actorsOf(stream.Next()))
	author.Must("blockUser(id:?)", "", fans[2].ID)
	resumed := author.Subscribe(testkit.SSE, "notificationReceived(since:?){"+edgeFields+"}", grown.Get("cursor").Str)
	comment := fans[0].Comment(blog, "Kind")
	assert.Equal(t, comment, resumed.Next().Get("node.comment.id").Str)
	assert.Equal(t, "BAD_USER_INPUT", author.Subscribe(testkit.SSE, `notificationReceived(since:"nonsense"){cursor}`).End())
}

func TestAClientThatKeepsReconnectingSkipsAndRepeatsNone(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author, fans := site.User(1), site.Users(8)
	blogs := []string{author.Publish("One"), author.Publish("Two"), author.Publish("Three")}
	fans[0].Follow(author)
	cursor := inbox(t, site, author)[0].Get("cursor").Str

	// Likes and comments have consumers of their own, which commit in any order.
	const comments = 120
	written := make(chan struct{})
	go func() {
		defer close(written)
		testkit.InParallel(comments, len(fans), func(i int) {
			fans[i%len(fans)].Comment(blogs[i%len(blogs)], "Again")
			fans[i%len(fans)].Like(blogs[i%len(blogs)])
		})
	}()
	seen := map[string]bool{}
	for _, upTo := range []int{1, 2, 10, 30, comments} {
		stream := author.Subscribe(testkit.SSE, "notificationReceived(since:?){cursor node{comment{id}}}", cursor)
		for len(seen) < upTo {
			edge := stream.Next()
			cursor = edge.Get("cursor").Str
			if comment := edge.Get("node.comment.id").Str; comment != "" {
				require.False(t, seen[comment], "a repeat")
				seen[comment] = true
			}
		}
		stream.Close()
	}
	<-written
}

func TestTheWebhookSaysWhomToPushTo(t *testing.T) {
	t.Parallel()
	messages := make(chan gjson.Result, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		messages <- gjson.ParseBytes(body)
	}))
	t.Cleanup(receiver.Close)
	site := testkit.Start(t, func(s *testkit.Settings) {
		s.WebhookURL, s.WebhookSecret = receiver.URL, "whsec_dGhlIHNlY3JldCBvZiB0aGUgdGVzdHMgYWxvbmU="
	})
	author := site.User(1)
	for _, fan := range site.Users(2) {
		fan.Follow(author)
		site.AwaitEvents()
	}
	require.Len(t, messages, 1, "growing sends none")
	message, id := <-messages, inbox(t, site, author)[0].Get("node.id").Str
	assert.Equal(t, "notification.created", message.Get("type").Str)
	assert.WithinDuration(t, time.Now(), message.Get("timestamp").Time(), time.Minute)
	assert.JSONEq(t, `{"id":"`+id+`","userId":"`+author.ID+`","kind":"FOLLOWED"}`, message.Get("data").Raw)

	for _, fan := range site.Users(2) {
		author.Must("blockUser(id:?)", "", fan.ID)
	}
	site.User(2).Follow(author)
	site.AwaitEvents()
	require.Len(t, messages, 1, "with its earlier actors hidden, it is new to its owner")
	assert.Equal(t, "notification.created", (<-messages).Get("type").Str)
}
