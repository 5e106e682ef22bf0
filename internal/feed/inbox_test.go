package feed_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

func TestAReturningReaderPaysForThePagesThatTheyRead(t *testing.T) {
	t.Parallel()
	site, reader, author := start(t)
	blogs := site.LoadBlogs(slices.Repeat([]int64{author.Row}, 900))
	slices.Reverse(blogs)
	held := func() int64 {
		return kv.Direct(site.Redis).ZCard(t.Context(), site.Redis.Key(fmt.Sprint("inbox:", reader.Row))).Val()
	}
	require.Equal(t, blogs[:10], testkit.Strings(reader.Get("feed{edges{node{id}}}").Get("edges.#.node.id")))
	assert.InDelta(t, 20, held(), 5)

	cost := site.Measure(func() { require.Equal(t, blogs, reader.Feed(50)) })
	assert.InDelta(t, 800, held(), 1)
	assert.Less(t, cost.Matching("followee_id"), 8, "the inbox grows a few times, and SQL answers beyond it")
}
