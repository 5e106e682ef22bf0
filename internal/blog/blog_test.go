package blog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestTextComesBackAsTyped(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)
	title, content := strings.Repeat("🍜", 100), "<script>alert('辣')</script>\r\n\t👨‍👩‍👧 \"50%\" \\ '; DROP TABLE blogs; -- &amp; \u2028 e\u0301"
	id := ann.Must("publishBlog(input:{title:?, content:?})", "blog{id}", title, content).Get("blog.id").Str
	for range 2 { // from SQL, then from Redis
		got := ann.Get("blog(id:?){title content}", id)
		assert.Equal(t, title, got.Get("title").Str)
		assert.Equal(t, content, got.Get("content").Str)
	}
}

func TestBadInputNamesItsField(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, shop := site.User(1), site.Shop()
	for input, field := range map[string]string{
		`title:"` + strings.Repeat("面", 101) + `", content:"c"`:     "title",
		`title:"  ", content:"c"`:                                   "title",
		`title:"t", content:"` + strings.Repeat("面", 10_001) + `"`:  "content",
		`title:"t", content:"a\u0000"`:                              "content",
		`title:"t", content:"c", rating:5`:                          "rating",
		`title:"t", content:"c", rating:6, shopId:"` + shop + `"`:   "rating",
		`title:"t", content:"c", shopId:"` + ann.ID + `"`:           "shopId",
		`title:"t", content:"c", imageUrls:["javascript:alert(1)"]`: "imageUrls",
		`title:"t", content:"c", imageUrls:["//example.com/a.png"]`: "imageUrls",
	} {
		assert.Contains(t, ann.Try("publishBlog(input:{"+input+"})", "").Payload().Get("userErrors.0.field").Raw, field, "%.60s", input)
	}
	assert.Zero(t, site.Number(`SELECT count(*) FROM blogs`))
}

func TestAnIdempotencyKeyPublishesOncePerUser(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	publish := func(by *testkit.Client) string {
		return by.Must(`publishBlog(input:{title:"t", content:"c"}, idempotencyKey:"draft-1")`, "blog{id}").Get("blog.id").Str
	}
	ann, ids := site.User(1), make([]string, 20)
	testkit.AtOnce(len(ids), func(i int) { ids[i] = publish(ann) })
	for _, id := range ids {
		assert.Equal(t, ids[0], id)
	}
	assert.NotEqual(t, ids[0], publish(site.User(2)))
	assert.Equal(t, 2, site.Number(`SELECT count(*) FROM blogs`))
}

func TestEditAndDelete(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, shop := site.User(1), site.Shop()
	id := ann.Must(`publishBlog(input:{title:"Old", content:"Kept", shopId:?})`, "blog{id}", shop).Get("blog.id").Str
	assert.Nil(t, ann.Get("blog(id:?){editedAt}", id).Get("editedAt").Value())
	assert.Equal(t, []string{id}, ann.IDs("shop(id:?){blogs(PAGE) EDGES}", "blogs", 5, shop))

	photo := ann.UploadPixel()
	ann.Must(`updateBlog(id:?, input:{title:"New", imageUrls:[?]})`, "", id, photo)
	assert.JSONEq(t, `{"title":"New","content":"Kept","images":[{"url":"`+photo+`"}]}`, ann.Get("blog(id:?){title content images{url}}", id).Raw)
	assert.NotEmpty(t, ann.Get("blog(id:?){editedAt}", id).Get("editedAt").Str)

	ann.Like(id)
	comment(ann, id, nil)
	assert.Equal(t, id, ann.Must("deleteBlog(id:?)", "deletedId", id).Get("deletedId").Str)
	assert.Nil(t, ann.Get("blog(id:?){id}", id).Value())
	assert.Zero(t, ann.Get("shop(id:?){blogs{totalCount}}", shop).Get("blogs.totalCount").Int())
	assert.Equal(t, "NOT_FOUND", ann.Try("deleteBlog(id:?)", "", id).Code())
	assert.Zero(t, site.Number(`SELECT (SELECT count(*) FROM likes) + (SELECT count(*) FROM comments)`))
}

func TestHotBlogsGoByLikes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	fans := site.Users(4)
	var want []string
	for likes := range 5 {
		id := fans[0].Publish("Dumplings")
		for _, fan := range fans[:4-likes] {
			fan.Like(id)
		}
		want = append(want, id)
	}
	assert.Equal(t, want, site.Guest().IDs("hotBlogs(PAGE) EDGES", "", 2))
}

func comment(by *testkit.Client, blog string, replyTo any) string {
	return by.Must(`addComment(input:{blogId:?, content:"Agreed", replyToId:?})`, "commentEdge{node{id}}", blog, replyTo).Get("commentEdge.node.id").Str
}

func TestCommentsAndReplies(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	blog, other := ann.Publish("Dumplings"), ann.Publish("Tea")
	first := comment(bob, blog, nil)
	reply := comment(ann, blog, first)
	assert.Equal(t, []string{first, reply}, ann.IDs("blog(id:?){comments(PAGE) EDGES}", "comments", 1, blog))
	const replyTo = "node(id:?){... on Comment{replyTo{id}}}"
	assert.Equal(t, first, ann.Get(replyTo, reply).Get("replyTo.id").Str)
	assert.NotEmpty(t, bob.Try(`addComment(input:{blogId:?, content:"Lost", replyToId:?})`, "", other, first).Code())

	bob.Must("deleteComment(id:?)", "", first)
	assert.JSONEq(t, `{"replyTo":null}`, ann.Get(replyTo, reply).Raw)

	testkit.AtOnce(20, func(i int) {
		bob.Must(`addComment(input:{blogId:?, content:"Again"}, idempotencyKey:?)`, "", blog, string(rune('a'+i%5)))
	})
	require.EqualValues(t, 6, ann.Get("blog(id:?){commentCount}", blog).Get("commentCount").Int())
	assert.Empty(t, site.Differences(false))
}
