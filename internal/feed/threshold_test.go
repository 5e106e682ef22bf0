package feed_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandian/tandian/internal/testkit"
)

// These measure both sides of the large-author threshold.

func authorWith(site *testkit.Site, followers int) *testkit.Client {
	author := site.User(1)
	rows := site.LoadUsers(100_000, followers)
	site.LoadFollows(rows, slices.Repeat([]int64{author.Row}, followers))
	site.Exec("ANALYZE")
	return author
}

func BenchmarkPublish(b *testing.B) {
	for _, followers := range []int{10, 100_000} {
		b.Run(fmt.Sprint(followers, " followers"), func(b *testing.B) {
			author := authorWith(testkit.Start(b, testkit.OneInstance), followers)
			for b.Loop() {
				author.Publish("Timed")
			}
		})
	}
}

// BenchmarkPush lasts until every follower's inbox has the blog.
func BenchmarkPush(b *testing.B) {
	for _, followers := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(followers, " inboxes"), func(b *testing.B) {
			site := testkit.Start(b, testkit.OneInstance)
			author := site.User(1)
			author.Publish("First")
			for _, reader := range site.Users(followers) {
				reader.Follow(author)
				reader.Feed(10)
			}
			for b.Loop() {
				author.Publish("Timed")
				for site.Number(`SELECT count(*) FROM feed_events WHERE NOT pushed`) > 0 {
					time.Sleep(time.Millisecond)
				}
			}
		})
	}
}

func BenchmarkMerge(b *testing.B) {
	for _, unpushed := range []int{0, 50, 500} {
		b.Run(fmt.Sprint(unpushed, " blogs of large authors"), func(b *testing.B) {
			site := testkit.Start(b, testkit.OneInstance)
			large, ordinary, reader := authorWith(site, 1001), site.User(2), site.User(3)
			reader.Follow(ordinary)
			for range unpushed {
				large.Publish("Merged")
			}
			for range 20 {
				ordinary.Publish("Pushed")
			}
			for b.Loop() {
				reader.Get("feed{edges{node{title}}}")
			}
		})
	}
}
