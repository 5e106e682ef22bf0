package blog_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func TestTodaysBestOutranksLastYears(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	here, there := admin.NewShop("Here", food, 30, 120), admin.NewShop("There", food, 30.1, 120)
	add := func(shop string, days, likes int) string {
		blog := site.User(1).Review(shop, 4)
		site.Exec(`UPDATE blogs SET score = score - $1, like_count = $2 WHERE id = $3`,
			(time.Duration(days) * 24 * time.Hour).Microseconds(), likes, site.Row(ident.Blog, blog))
		return blog
	}
	lastYear, yesterday, today, unliked := add(here, 365, 100_000), add(there, 1, 50), add(here, 0, 3), add(there, 0, 0)
	site.LoadBlogs(slices.Repeat(site.LoadUsers(100, 1), 600))

	listed := site.Guest().IDs("trendingBlogs(PAGE) EDGES", "", 100)
	require.Len(t, listed, 604)
	assert.Equal(t, []string{yesterday, today, unliked, lastYear}, append(listed[:3:3], listed[603]))
	const near = "trendingBlogs(near:{latitude:30, longitude:120}, radiusMeters:?, PAGE) EDGES"
	assert.Equal(t, []string{today, lastYear}, site.Guest().IDs(near, "", 1, nil))
	assert.Equal(t, []string{yesterday, today, unliked, lastYear}, site.Guest().IDs(near, "", 1, 20_000))
	assert.Equal(t, lastYear, site.Guest().Get("hotBlogs{edges{node{id}}}").Get("edges.0.node.id").Str)
}

func TestTrendingRepeatsNothingWhileLikesArrive(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	blogs := site.LoadBlogs(slices.Repeat(site.LoadUsers(100, 1), 3000))
	site.Exec(`ANALYZE`)
	var seen []string
	var after *string
	for i := range 8 {
		page := site.Guest().Get("trendingBlogs(first:20, after:?){edges{node{id}} pageInfo{endCursor}}", after)
		seen, after = append(seen, testkit.Strings(page.Get("edges.#.node.id"))...), new(page.Get("pageInfo.endCursor").Str)
		site.User(i).Like(seen[len(seen)-1])
		site.User(i).Like(blogs[len(blogs)-len(seen)-5])
	}
	assert.Len(t, lo.Uniq(seen), 160)

	if !testkit.HasRealStores() {
		assert.Equal(t, 1, site.Number(`SELECT count(*) FROM sqlite_schema WHERE name = 'blog_trend'`), "a migration has lost the index")
		return
	}
	cost := site.Measure(func() { site.Guest().Get("trendingBlogs(after:?){edges{cursor}}", after) })
	ranking, found := lo.Find(cost.SQL, func(s testkit.Statement) bool { return strings.Contains(s.Text, "AS trend") })
	require.True(t, found)
	assert.Contains(t, site.Plan(ranking), "blog_trend")
}
