package blog_test

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func TestARowIsLoadedOnceHoweverOftenItIsNamed(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann := site.User(1)
	blog := ann.Must(`publishBlog(input:{title:"Long", content:?})`, "blog{id}", strings.Repeat("面", 10_000)).Get("blog.id").Str
	site.Exec(`INSERT INTO comments (blog_id, author_id, content, created_at) SELECT $1, $2, 'Good', n FROM unnest($3::bigint[]) AS c(n)`,
		site.Row(ident.Blog, blog), ann.Row, lo.RangeFrom[int64](1, 100))
	site.AwaitOutbox()
	site.Guest().Get("blog(id:?){id}", blog)

	cost := site.Measure(func() {
		found := site.Guest().Get("blog(id:?){comments(first:30){edges{node{blog{comments(first:30){edges{node{blog{id}}}}}}}}}", blog)
		assert.Equal(t, blog, found.Get("comments.edges.29.node.blog.comments.edges.29.node.blog.id").Str)
	})
	assert.Equal(t, 1, cost.Redis)
	assert.Equal(t, 1, cost.Matching("reply_to_id"), "the comments")
}

func TestPublishingGoesOnWhileABlogsCommentsAreDeleted(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t) // SQLite has one writer at a time
	site := testkit.Start(t)
	ann, bob, shop := site.User(1), site.User(2), site.Shop()
	const rated = `publishBlog(input:{title:"A", content:"B", shopId:?, rating:4})`
	blog := ann.Must(rated, "blog{id}", shop).Get("blog.id").Str
	bob.Comment(blog, "Good")

	deleting := site.Hold(`DELETE FROM "blogs"`, func() { ann.Must("deleteBlog(id:?)", "", blog) })
	bob.Must(rated, "", shop)
	deleting.Release()
	assert.Empty(t, site.Differences(false))
}
