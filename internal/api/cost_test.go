package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/testkit"
)

const (
	blogCard = `id title content images{url width height} publishedAt likeCount commentCount isLiked
		author{id nickname avatarUrl} shop{id name} topLikers{id avatarUrl}`
	largestPage = `{hotBlogs(first:100){edges{node{id title content images{url} isLiked author{id nickname avatarUrl}
		shop{name} topLikers{id avatarUrl} comments(first:10){edges{node{content author{nickname}}}}}}}}`
	priceSearch = "shops(filter:{maxAveragePrice:500}){edges{node{id}}} "
)

// loadLongBlogs stores blogs and comments of the greatest length, in Chinese, and returns the blogs' IDs.
func loadLongBlogs(site *testkit.Site, count, commentsOnEach int) []string {
	author := site.User(1).Row
	blogs := site.LoadBlogs(slices.Repeat([]int64{author}, count))
	site.Exec("UPDATE blogs SET content = $1, comment_count = $2", strings.Repeat("面", 10_000), commentsOnEach)
	site.Exec(`INSERT INTO comments (blog_id, author_id, content, created_at)
		SELECT blogs.id, blogs.author_id, $1, n FROM blogs, unnest($2::bigint[]) AS u(n)`,
		strings.Repeat("汤", 1_000), lo.RangeFrom(int64(1), commentsOnEach))
	site.FlushRedis()
	return blogs
}

func TestTheLargestPromisedPageRuns(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited)
	loadLongBlogs(site, 100, 10)
	answer := site.Guest().Do(largestPage)
	require.Empty(t, answer.Code())
	assert.EqualValues(t, 100, answer.Payload().Get("edges.#").Int())
	assert.Greater(t, len(answer.Body), 100*(30_000+10*3_000))
}

func TestAHugeAnswerIsRefusedByName(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	blog := loadLongBlogs(site, 1, 100)[0]
	nested := site.Guest().Do(`{blog(id:?){comments(first:100){edges{node{blog{comments(first:100){edges{node{content}}}}}}}}}`, blog)
	assert.Equal(t, "QUERY_TOO_COMPLEX", nested.Code())
	assert.Contains(t, nested.Body, "cost over 50000")

	// These are within the cost, and are stopped as they are written.
	copies := "fragment Copies on Blog{" + numbered(20, "c#:content ") + "}"
	large := site.Guest().Do(`{blog(id:?){comments(first:20){edges{node{blog{...Copies}}}}}}`+copies, blog)
	assert.Equal(t, "QUERY_TOO_COMPLEX", large.Code())
	assert.Contains(t, large.Body, "larger than 8 MB")
	assert.False(t, large.Get("data").Exists())

	mutation := site.User(2).Do(`mutation{likeBlog(id:?){blog{comments(first:2){edges{node{blog{...Copies}}}}}}
		checkIn{viewer{checkInStreak}}}`+copies, blog)
	assert.Contains(t, mutation.Body, "larger than 1 MB")
	assert.JSONEq(t, `{"likeBlog":null, "checkIn":{"viewer":{"checkInStreak":1}}}`, mutation.Get("data").Raw)
	assert.EqualValues(t, 1, site.Guest().Get("blog(id:?){likeCount}", blog).Get("likeCount").Int())
}

func TestThirtySearchesAreRefusedBeforeAnyRuns(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for _, search := range []string{priceSearch, "shops{edges{cursor}} "} {
		cost := site.Measure(func() {
			assert.Equal(t, "QUERY_TOO_COMPLEX", site.Guest().Do("{"+numbered(30, "a#:"+search)+"}").Code())
		})
		assert.Empty(t, cost.SQL)
		assert.NotEmpty(t, site.Measure(func() { site.Guest().Get(search) }).SQL, "a search that runs reads SQL")
	}
}

func TestUsualScreensCountAsOneRequest(t *testing.T) {
	t.Parallel()
	const shopCard = "id name images{url} area averagePrice averageRating ratingCount type{name}"
	for _, screen := range []string{
		`{viewer{user{nickname avatarUrl}} shopTypes{id name iconUrl} hotBlogs{edges{node{` + blogCard + `}} pageInfo{endCursor}}}`,
		`{feed(first:20){edges{cursor node{` + blogCard + `}} pageInfo{hasNextPage endCursor}}}`,
		`{blog(id:1){` + blogCard + ` comments(first:20){edges{node{id content createdAt author{nickname} replyTo{id}}}}}}`,
		`{shops(filter:{typeId:1, near:{latitude:30, longitude:120}}, first:20){edges{distanceMeters node{` + shopCard + `}}}}`,
		`{shop(id:1){` + shopCard + ` vouchers{edges{node{title rules seckill{stock}}}} blogs{edges{node{` + blogCard + `}}}}}`,
		`{user(id:1){nickname isFollowing commonFollows{edges{node{id}}} blogs{totalCount edges{node{` + blogCard + `}}}}}`,
	} {
		operation, err := query.NewPlanner().Plan(screen, "", nil)
		require.NoError(t, err)
		assert.Less(t, operation.Cost, 3_750, screen)
	}
}

func TestTheAllowanceIsSpentByCost(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited)
	blog := loadLongBlogs(site, 1, 8)[0]
	const allowance, tries = 1200, 150
	for person, dear := range []struct {
		document func(try int) string
		requests int
	}{
		{func(int) string { return "{" + numbered(22, "a#:"+priceSearch) + "}" }, 18},
		{func(try int) string { return "{site{id}}#" + strings.Repeat("x", 50_000+try) }, 21},
		{func(int) string {
			return `{blog(id:"` + blog + `"){comments(first:8){edges{node{blog{` + numbered(15, "c#:content ") + "}}}}}}"
		}, 31},
	} {
		client := site.User(10 + person)
		passed := passes(t, tries, func(try int) testkit.Answer { return client.Do(dear.document(try)) })
		// The allowance refills while the test runs, so there is slack above.
		assert.GreaterOrEqual(t, passed, allowance/dear.requests-1, person)
		assert.Less(t, passed, tries, person)
	}
}

func TestEventsSpendTheAllowanceToo(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited)
	author, reader := site.User(1), site.User(2)
	site.LoadFollows([]int64{reader.Row}, []int64{author.Row})
	since := reader.Get("feed{headCursor}").Get("headCursor").String()
	site.LoadBlogs(slices.Repeat([]int64{author.Row}, 400))
	dear := `feedUpdated(since:"` + since + `"){blog{likers(first:70){edges{node{followers(first:100){edges{node{id}}}}}}}}`
	socket := reader.Open(testkit.WebSocket)
	socket.Subscribe("1", dear)
	events := 0
	message := socket.Hear()
	for ; message.Get("type").String() == "next"; message = socket.Hear() {
		events++
	}
	assert.Equal(t, "RATE_LIMITED", message.Get("payload.0.extensions.code").String())
	assert.GreaterOrEqual(t, events, 60)
}
