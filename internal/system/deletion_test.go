package system_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestDeletingAFamousAccountFailsNoOtherRequest(t *testing.T) {
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	t.Parallel()
	followers, blogs := testkit.Size(10_000, 200_000), testkit.Size(500, 10_000)
	site := testkit.Start(t)
	star, friend, fans := site.User(1), site.User(2), site.Users(4)
	site.LoadBlogs(slices.Repeat([]int64{star.Row}, blogs))
	site.LoadFollows(site.LoadUsers(10_000, followers), slices.Repeat([]int64{star.Row}, followers))
	site.Exec(`ANALYZE`)
	for _, fan := range fans {
		fan.Follow(star, friend)
	}
	blog := friend.Publish("Still here")

	star.Leave()
	began := time.Now()
	var purged atomic.Bool
	var requests atomic.Int64
	testkit.AtOnce(len(fans)+1, func(i int) {
		if i == len(fans) {
			defer purged.Store(true)
			for site.Number(`SELECT count(*) FROM events WHERE consumer = 'purge account'`) > 0 && assert.Less(t, time.Since(began), 10*time.Minute) {
				time.Sleep(100 * time.Millisecond)
			}
			return
		}
		for fan := fans[i]; !purged.Load(); requests.Add(5) {
			assert.Equal(t, []string{blog}, fan.Feed(10))
			fan.Must("toggleBlogLike(id:?)", "", blog)
			fan.Must("deleteBlog(id:?)", "", fan.Publish("Meanwhile"))
			fan.Follow(fans[(i+1)%len(fans)], friend)
			fan.Unfollow(fans[(i+1)%len(fans)])
		}
	})
	t.Logf("purged in %s, beside %d other requests", time.Since(began).Round(time.Second), requests.Load())
	assert.Equal(t, len(fans), site.Number(`SELECT count(*) FROM follows`))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM blogs`))
	assert.Empty(t, site.Differences(false))
}
