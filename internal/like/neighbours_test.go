package like_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestALockedBlogHoldsUpOnlyItsOwnLikes(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t) // SQLite has one writer at a time
	site := testkit.Start(t, testkit.OneInstance)
	ann, bob := site.User(1), site.User(2)
	locked, free := ann.Publish("Locked"), ann.Publish("Free")

	commenting := site.Hold(`INSERT INTO "comments"`, func() { ann.Comment(locked, "Slow") })
	var waiting sync.WaitGroup
	waiting.Go(func() { bob.Like(locked) })
	testkit.Eventually(t, "a like that waits", func() bool {
		return site.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
	})
	bob.Like(free)
	assert.Zero(t, site.Number(`SELECT like_count FROM blogs WHERE title = 'Locked'`))
	commenting.Release()
	waiting.Wait()
	assertLikes(t, bob, locked, true, bob)
}

func TestTheCheckReadsLikesOnceWhenOneBlogHasThemAll(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	site := testkit.Start(t, testkit.OneInstance)
	site.LoadBlogs(site.LoadUsers(1000, 2000))
	site.Exec(`INSERT INTO likes (user_id, blog_id, liked_at) SELECT id, 1, id FROM users`)
	site.Exec(`ANALYZE`)
	cost := site.Measure(func() { assert.Equal(t, "blogs 1: like_count is 0, but the rows give 2000\n", site.Differences(false)) })
	require.Equal(t, 1, cost.Matching("FROM likes"))
	for _, statement := range cost.SQL {
		if strings.Contains(statement.Text, "FROM likes") {
			assert.NotContains(t, site.Plan(statement), "SubPlan")
		}
	}
}
