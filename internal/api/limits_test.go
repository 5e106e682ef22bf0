package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// tooMuch holds a query past each limit, by a word of its refusal.
var tooMuch = map[string]string{
	"tokens":       "{" + strings.Repeat("site{id} ", 4000) + "}",
	"brackets":     "{user(id:" + strings.Repeat("[", 50_000) + ")}",
	"name longer":  "{" + strings.Repeat("a", 200_000) + "}",
	"fields deep":  "{blog(id:1){" + strings.Repeat("author{blogs(first:1){edges{node{", 5) + "id" + strings.Repeat("}", 22),
	"aliases":      "{" + numbered(31, "a#:site{id} ") + "}",
	"repeats":      "{site{" + strings.Repeat("id ", 4000) + "}}",
	"expanded":     "{...f0}" + numbered(25, "fragment f# on Query{...f+ ...f+}") + "fragment f25 on Query{...g} fragment g on Query{" + numbered(70, "x# ") + "}",
	"directives":   "{site" + strings.Repeat(" @skip(if:false)", 1000) + "{id}}",
	"mutations":    "mutation{" + numbered(11, "a#:checkIn{__typename} ") + "}",
	"smaller":      "{hotBlogs(first:100){edges{node{likers(first:100){edges{node{followers(first:100){edges{node{id}}}}}}}}}}",
	"could return": "{hotBlogs(first:100){edges{node{author{blogs(first:100){totalCount}}}}}}",
	"fewer":        "{" + numbered(20, "a#:__schema{types{fields{type{fields{type{name kind description}}}}}} ") + "}",
}

// costly holds the worst queries that get as far as validation.
var costly = map[string]string{
	"unknown fields":    "{" + numbered(1900, strings.Repeat("q", 100)+"# ") + "}",
	"unknown types":     "query(" + numbered(2000, "$v#:"+strings.Repeat("T", 100)+" ") + "){site{id}}",
	"unknown arguments": "{site(" + numbered(3000, "a#:1 ") + "){id}}",
	"conflicts":         "{" + numbered(30, "a:shop(id:#){"+numbered(60, "x:f# ")+"} ") + "}",
	"overlaps":          "{" + "shop(id:1){" + numbered(30, "f#:name ") + "} " + numbered(900, "...on Query{z#} ") + "}",
	"variables":         "query(" + numbered(1500, "$v#:ID! ") + "){shops(filter:{text:[" + numbered(1500, "$v# ") + "]}){__typename}}",
	"fragments":         "{" + numbered(900, "...f# ") + "}" + numbered(900, "fragment f# on Query{z#}"),
	"operations":        numbered(1500, "query q#{a}"),
}

func TestAQueryPastALimitIsRefusedBeforeItRuns(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for cause, query := range tooMuch {
		answer := site.Guest().Post(testkit.Object{"query": query})
		assert.Equal(t, "QUERY_TOO_COMPLEX", answer.Code(), cause)
		assert.Contains(t, answer.Body, cause)
		assert.False(t, answer.Get("data").Exists())
	}
}

func TestErrorsAreFewAndShort(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	for name, query := range costly {
		answer := guest.Post(testkit.Object{"query": query})
		assert.Contains(t, []string{"GRAPHQL_VALIDATION_FAILED", "QUERY_TOO_COMPLEX"}, answer.Code(), name)
		assert.Less(t, len(answer.Body), 16<<10, name)
	}
	assert.Len(t, guest.Do("{"+numbered(30, "a#:feed{headCursor} ")+"}").Get("errors").Array(), 20)
}

func BenchmarkRefusals(b *testing.B) {
	guest := testkit.Start(b).Guest()
	for _, queries := range []map[string]string{tooMuch, costly} {
		for name, query := range queries {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					require.NotEmpty(b, guest.Post(testkit.Object{"query": query}).Code())
				}
			})
		}
	}
}

func TestRealScreensAreWithinTheLimits(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	assert.Empty(t, guest.Post(testkit.Object{"query": introspection.Query}).Code())

	const nested = "query($n:Int){hotBlogs(first:$n){edges{node{likers(first:$n){edges{node{followers(first:$n){edges{node{id}}}}}}}}}}"
	assert.Empty(t, guest.Post(testkit.Object{"query": nested, "variables": testkit.Object{"n": 10}}).Code())
	assert.Equal(t, "QUERY_TOO_COMPLEX", guest.Post(testkit.Object{"query": nested, "variables": testkit.Object{"n": 100}}).Code())
}

func TestALargeBodyIsRefused(t *testing.T) {
	t.Parallel()
	answer := testkit.Start(t).Guest().Do("{site{id}}" + strings.Repeat(" ", 256<<10))
	assert.Equal(t, http.StatusRequestEntityTooLarge, answer.Status)
	assert.Equal(t, "QUERY_TOO_COMPLEX", answer.Code())
}

func TestSubscriptionsAreCappedPerConnectionAndPerUser(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t, testkit.OneInstance).User(1)
	for range 2 {
		socket := person.Open(testkit.WebSocket)
		for i := range 51 {
			socket.Subscribe(fmt.Sprint(i), "feedUpdated{kind}")
		}
		assert.Equal(t, `["50","QUERY_TOO_COMPLEX"]`, socket.Hear().Get("[id,payload.0.extensions.code]").Raw)
	}
	assert.Equal(t, "QUERY_TOO_COMPLEX", person.Subscribe(testkit.SSE, "feedUpdated{kind}").End())
}
