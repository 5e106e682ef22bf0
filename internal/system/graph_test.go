package system

import (
	"cmp"
	"encoding/csv"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/testkit"
)

const firstPerson = 1000

// loadGraph returns the people's numbers, best-connected first.
func loadGraph(t *testing.T, site *testkit.Site, random *rand.Rand) []int {
	file, err := os.Open(testkit.SharedFile(t, "data/mutual-follows.csv"))
	require.NoError(t, err)
	defer file.Close()
	pairs, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)

	rows := site.LoadUsers(firstPerson, 37_700)
	degrees, people := make([]int, len(rows)), make([]int, len(rows))
	var followers, followees []int64
	require.Len(t, pairs, 1+289_003)
	for _, pair := range pairs[1:][:testkit.Size(50_000, 289_003)] {
		a, _ := strconv.Atoi(pair[0])
		b, _ := strconv.Atoi(pair[1])
		followers, followees = append(followers, rows[a], rows[b]), append(followees, rows[b], rows[a])
		degrees[a]++
		degrees[b]++
	}
	site.LoadFollows(followers, followees)

	authors := make([]int64, testkit.Size(30_000, 200_000))
	for i := range authors {
		authors[i] = rows[random.IntN(len(rows))]
	}
	site.LoadBlogs(authors)
	site.Exec(`INSERT INTO likes (user_id, blog_id, liked_at) SELECT author_id, (id * 7) % $1 + 1, id FROM blogs ON CONFLICT DO NOTHING`, len(authors)/4)
	site.Exec(`UPDATE blogs SET like_count = n FROM (SELECT blog_id, count(*) AS n FROM likes GROUP BY 1) AS l WHERE id = blog_id`)
	site.Exec(`ANALYZE`)

	for i := range people {
		people[i] = firstPerson + i
	}
	slices.SortStableFunc(people, func(a, b int) int { return cmp.Compare(degrees[b-firstPerson], degrees[a-firstPerson]) })
	return people
}

func TestFeedsOnARealSocialGraph(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	site, random := testkit.Start(t), rand.New(rand.NewPCG(1, 2))
	people := loadGraph(t, site, random)
	star, readers := site.User(people[0]), make([]*testkit.Client, testkit.Size(20, 200))
	for i := range readers {
		readers[i] = site.User(people[random.IntN(len(people))])
	}

	t.Run("equal their definition", func(t *testing.T) {
		for _, reader := range append(readers, star) {
			for range 2 { // cold, then warm with blogs that are pushed and blogs that are merged in
				rows, err := store.Select[int64](t.Context(), site.DB,
					`SELECT b.id FROM blogs b JOIN follows f ON f.followee_id = b.author_id WHERE f.follower_id = $1 ORDER BY b.score DESC`, reader.Row)
				require.NoError(t, err)
				require.Equal(t, slice.Map(rows, func(row int64) string { return site.IDs.Encode(ident.Blog, row) }), reader.In(t).Feed(100))
				star.Publish("From a large author")
				reader.Publish("From an ordinary one")
			}
		}
	})

	t.Run("scan no large table", func(t *testing.T) {
		site.FlushRedis()
		cost := site.MeasureWithJobs(func() {
			for _, person := range []*testkit.Client{star, readers[0], site.User(people[300])} {
				useEverySocialField(person.In(t), star, readers[1])
			}
		})
		require.Greater(t, len(cost.SQL), 100)
		for _, statement := range cost.SQL {
			assert.NotRegexp(t, `Seq Scan on (blogs|follows|likes|users)\b`, site.Plan(statement), statement.Text)
		}
	})
}

func useEverySocialField(person, star, other *testkit.Client) {
	page := person.Get("feed(first:100){pageInfo{endCursor} edges{node{id isLiked topLikers{isMutual} likers{edges{cursor}}}}}")
	blog := page.Get("edges.0.node.id").Str
	for i := 0; i < 10 && page.Get("pageInfo.endCursor").Str != ""; i++ { // past the inbox
		page = person.Get("feed(first:100, after:?){pageInfo{endCursor}}", page.Get("pageInfo.endCursor").Str)
	}
	person.Like(blog)
	person.Must("unlikeBlog(id:?)", "", blog)
	person.Follow(other)
	person.Unfollow(other)
	person.Must("deleteBlog(id:?)", "", person.Publish("Brief"))
	person.Get("hotBlogs{edges{cursor}}")
	lists := strings.ReplaceAll("followers# following# commonFollows# likedBlogs# blogs#", "#", "{edges{node{id}}}")
	person.Get("user(id:?){"+lists+"}", star.ID)
	person.Get("user(id:?){"+lists+"}", other.ID)
}
