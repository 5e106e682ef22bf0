package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

// importAndDelete imports a dump, and has people delete one thing of each kind. It returns the import's arguments.
func importAndDelete(t *testing.T, site *testkit.Site) []string {
	server, err := kv.StartEmbedded()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	options, err := redis.ParseURL(server.URL)
	require.NoError(t, err)
	old := redis.NewClient(options)
	defer old.Close()
	require.NoError(t, old.SAdd(t.Context(), "blog:liked:1", 8, 9).Err())
	args := []string{write(t, smallDump+`INSERT INTO tb_shop_type (id, name) VALUES (2, 'Unused');`), "--likes-from", server.URL}
	load(t, site, args...)

	author, reader, admin := site.User(7), site.User(8), site.Admin()
	author.Must("deleteBlog(id:?)", "", imported(site, ident.Blog, "blogs", "3"))
	author.Must("deleteComment(id:?)", "", imported(site, ident.Comment, "comments", "2"))
	reader.Must("unlikeBlog(id:?)", "", imported(site, ident.Blog, "blogs", "1"))
	reader.Unfollow(author)
	admin.Must("deleteShopType(id:?)", "", admin.Get("shopTypes{id name}").Get(`#(name="Unused").id`).Str)
	return args
}

func rowCounts(site *testkit.Site) map[string]int {
	counts := map[string]int{}
	for _, table := range []string{"blogs", "comments", "likes", "follows", "shop_types"} {
		counts[table] = site.Number(`SELECT count(*) FROM ` + table)
	}
	return counts
}

func TestImportingAgainBringsBackNothingThatWasDeleted(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	_, notes := load(t, site, importAndDelete(t, site)...)
	assert.Contains(t, notes, "it has been deleted since an earlier run")
	assert.Equal(t, map[string]int{"blogs": 2, "comments": 1, "likes": 1, "follows": 0, "shop_types": 1}, rowCounts(site))
}

func TestWhatIsOlderThanAnUpgradeStaysDeleted(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	args := importAndDelete(t, site)
	// This is all that an upgrade knows of the runs before it.
	site.Exec(`DELETE FROM import_marks`)
	upgraded := time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC)
	lastUser := site.Number(`SELECT max(id) FROM users`)
	site.Exec(`INSERT INTO import_marks (key) VALUES ($1)`, fmt.Sprintf("upgraded %d %d", upgraded.Unix(), lastUser))

	_, notes := load(t, site, args...)
	assert.Contains(t, notes, "skipped 1 blogs from before this site's upgrade")
	assert.Equal(t, map[string]int{"blogs": 2, "comments": 1, "likes": 1, "follows": 0, "shop_types": 1}, rowCounts(site))

	counts, _ := load(t, site, write(t, smallDump+`
		INSERT INTO tb_user (id, phone) VALUES (11, '13800000011');
		INSERT INTO tb_blog (id, user_id, title, create_time) VALUES (4, 7, 'Later', '2024-01-01 08:00:00'), (5, 11, 'Newcomer', '2022-06-01 08:00:00');`))
	assert.Contains(t, counts, "blogs: 2 added")

	load(t, site, append(args, "--include-older")...)
	assert.Equal(t, map[string]int{"blogs": 5, "comments": 2, "likes": 2, "follows": 1, "shop_types": 2}, rowCounts(site))
}

func TestALaterRunWithTheDatumMovesTheShops(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	dump := write(t, strings.Replace(smallDump, "120.1, 30.3", "116.41662724, 39.92269955", 1))
	load(t, site, dump)
	_, notes := load(t, site, dump, "--datum", "BD09")
	assert.Contains(t, notes, "moved 1 shops")
	location := site.Guest().Get("shop(id:?){location{latitude}}", imported(site, ident.Shop, "shops", "1")).Get("location")
	assert.InDelta(t, 39.915, location.Get("latitude").Num, 1e-7)
}

func TestAShopThatAFileBroughtIsRecognised(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(write(t, "name,type,lat,lng,phone\n麵館,Noodles,30.3001,120.1,555 01\n"))
	counts, _ := load(t, site, write(t, smallDump))
	assert.Contains(t, counts, "shops: 0 added, 1 already there")
	shops := site.Guest().Get("shops{edges{node{name phone averagePrice averageRating ratingCount soldCount}}}")
	assert.JSONEq(t, `[{"name":"麵館","phone":"555 01","averagePrice":2500,"averageRating":4,"ratingCount":3,"soldCount":11}]`,
		shops.Get("edges.#.node").Raw)
	assert.Equal(t, 2, site.Number(`SELECT count(*) FROM blogs WHERE shop_id IS NOT NULL`))
}

func TestAnUpgradeKnowsWhatRelease2Imported(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2With(t, `
		UPDATE shops SET source_key = 'hmdp:1' WHERE id = (SELECT min(id) FROM shops WHERE source_key IS NULL);
		UPDATE users SET phone = '+8613811110007' WHERE id = (SELECT min(id) FROM users);`)
	counts, notes := load(t, site.Site, write(t, `
		INSERT INTO tb_user (id, phone) VALUES (7, '13811110007');
		INSERT INTO tb_shop (id, name, type_id, x, y) VALUES (1, 'Brought before', 1, 110, 25);
		INSERT INTO tb_blog (id, user_id, title, create_time) VALUES (1, 7, 'Deleted before', '2022-01-02 08:00:00');`))
	assert.Contains(t, counts, "shops: 0 added, 1 already there")
	assert.Contains(t, counts, "blogs: 0 added, 0 already there, 1 skipped")
	assert.Contains(t, notes, "--include-older")
}
