package blog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestACommentFollowsOneFromAnInstanceWhoseClockIsAhead(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	blog := ann.Publish("Noodles")
	ann.Comment(blog, "From the fast clock")
	site.Exec(`UPDATE comments SET created_at = created_at + 3000000`)
	site.Exec(`UPDATE blogs SET last_commented_at = last_commented_at + 3000000`)
	cursor := ann.Get("blog(id:?){comments{pageInfo{endCursor}}}", blog).Get("comments.pageInfo.endCursor").Str

	later := ann.Comment(blog, "From the slow clock")
	after := ann.Get("blog(id:?){comments(after:?){edges{node{id}}}}", blog, cursor)
	assert.Equal(t, []string{later}, testkit.Strings(after.Get("comments.edges.#.node.id")))
}
