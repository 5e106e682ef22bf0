package api_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestAPageCostsTheSameRoundTripsAtAnyLength(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	admin, reader, authors := site.Admin(), site.User(1), site.Users(50)
	food := admin.NewType("Food")
	for i, author := range authors {
		blog := author.Must(`publishBlog(input:{title:"T", content:"C", shopId:?})`, "blog{id}", admin.NewShop("S", food, 30, 120)).Get("blog.id").Str
		reader.Like(blog)
		authors[(i+1)%50].Like(blog)
		author.Must(`addComment(input:{blogId:?, content:"And."})`, "", blog)
	}
	reader.Follow(authors...)
	site.AwaitOutbox()

	const blogs = `(first:?){edges{node{author{nickname isFollowing} shop{name type{name}} isLiked likeCount topLikers{nickname}
		comments{edges{node{author{nickname}}}}}}}`
	for _, list := range []string{"feed", "hotBlogs"} {
		cost := func(size int) string {
			cost := site.Measure(func() { require.Len(t, reader.Get(list+blogs, size).Get("edges").Array(), size) })
			return fmt.Sprintf("%d statements, %d round trips", len(cost.SQL), cost.Redis)
		}
		cold := func(size int) string { site.FlushRedis(); return cost(size) }
		cost(1)
		coldOne, warmOne, coldFifty, warmFifty := cold(1), cost(1), cold(50), cost(50)
		t.Logf("%s: cold %s; warm %s", list, coldFifty, warmFifty)
		assert.Equal(t, coldOne, coldFifty, list)
		assert.Equal(t, warmOne, warmFifty, list)
	}
}
