package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestACallersCostlyQueriesTakeTurnsAndCheapOnesDoNot(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann := site.User(1)
	blog := ann.Publish("Popular")
	const costly = "{blog(id:?){comments(first:100){edges{node{blog{comments(first:5){edges{node{content}}}}}}}}}"

	held := site.Hold("FROM comments", func() { ann.Do(costly, blog) }, "FROM `comments`", `FROM "comments"`)
	assert.Equal(t, ann.ID, ann.Get("viewer{user{id}}").Get("user.id").Str)
	refused := ann.Do(costly, blog)
	assert.Equal(t, "UNAVAILABLE", refused.Code())
	assert.Contains(t, refused.Body, "too many large requests")

	held.Release()
	assert.Empty(t, ann.Do(costly, blog).Code())
}

func TestTheEventsOfACostlySubscriptionTakeTurnsToo(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann, bob := site.User(1), site.User(2)
	ann.Follow(bob)
	const comments = "{comments(first:100){edges{node{blog{comments(first:5){edges{node{content}}}}}}}}"
	stream := ann.Subscribe(testkit.SSE, "feedUpdated{kind blog"+comments+"}")

	held := site.Hold("FROM comments", func() { bob.Publish("Popular") }, "FROM `comments`", `FROM "comments"`)
	assert.Contains(t, ann.Do("{hotBlogs(first:1){edges{node"+comments+"}}}").Body, "too many large requests")

	held.Release()
	assert.Equal(t, "PUBLISHED", stream.Next().Get("kind").Str)
}
