package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

func attempt(t *testing.T, site *testkit.Site, args ...string) (status int, counts, notes string) {
	var out, complaints strings.Builder
	status = run(t.Context(), append(args, site.StoreFlags()...), app.Console{Out: &out, Err: &complaints})
	return status, out.String(), complaints.String()
}

// load imports twice, and returns what the first run said.
func load(t *testing.T, site *testkit.Site, args ...string) (counts, notes string) {
	status, counts, notes := attempt(t, site, args...)
	require.Zero(t, status, notes)
	_, again, _ := attempt(t, site, args...)
	require.Contains(t, again, "orders: 0 added")
	require.NotRegexp(t, `: [1-9]\d* added`, again)
	require.Empty(t, site.Differences(true))
	return counts, notes
}

func imported(site *testkit.Site, kind ident.Kind, table, old string) string {
	return site.IDs.Encode(kind, int64(site.Number(`SELECT id FROM `+table+` WHERE source_key = $1`, "hmdp:"+old)))
}

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "dump.sql")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheCourseDumps(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"hmdp.sql", "hmdp-mysqldump-utc.sql"} {
		path, site := testkit.SharedFile(t, "data/"+name), testkit.Start(t)
		counts, notes := load(t, site, path)
		assert.Contains(t, counts, "shops: 14 added")
		assert.Contains(t, notes, "password")
		if name == "hmdp.sql" {
			assert.Regexp(t, `(?s)users: 1005 added.*types: 10 added.*blogs: 4 added.*vouchers: 1 added`, counts)
		}

		first := site.Guest().SignIn("13800000001")
		assert.Equal(t, "2021-12-24T02:27:19Z", first.Get("viewer{user{createdAt}}").Get("user.createdAt").Str)
		food := first.Get("shopTypes{id name}").Get(`#(name=="美食").id`).Str
		near := first.Get("shops(filter:{typeId:?, near:{latitude:30.334229, longitude:120.149993}}){edges{distanceMeters node{id}}}", food)
		var want []string
		for old := range strings.FieldsSeq("2 9 8 3 6 1 4 7 5") {
			want = append(want, imported(site, ident.Shop, "shops", old))
		}
		assert.Equal(t, want, testkit.Strings(near.Get("edges.#.node.id")))
		assert.InDelta(t, 171, near.Get("edges.0.distanceMeters").Num, 1)
		assert.InDelta(t, 2728, near.Get("edges.8.distanceMeters").Num, 2)
		assert.JSONEq(t, `{"averagePrice":8000,"averageRating":3.7,"ratingCount":3035,"soldCount":4215}`,
			first.Get("shop(id:?){averagePrice averageRating ratingCount soldCount}", want[5]).Raw)
	}
}

func TestTheDumpWithOrders(t *testing.T) {
	t.Parallel()
	path, site := testkit.SharedFile(t, "data/hmdp-crlf-with-orders.sql"), testkit.Start(t)
	counts, _ := load(t, site, path)
	assert.Regexp(t, `(?s)users: 106 added.*follows: 4 added.*orders: 20 added`, counts)
	assert.Equal(t, 20, site.Number(`SELECT count(*) FROM orders WHERE id > 9007199254740992`))
	assert.Equal(t, 2, site.Number(`SELECT count(*) FROM vouchers WHERE begins_at IS NOT NULL`))
}

const smallDump = `
CREATE TABLE tb_user (nick_name varchar(32), password varchar(128), id bigint, phone varchar(11), vip int, create_time timestamp);
INSERT INTO tb_user VALUES ('小安', 'hunter2', 7, '13800000007', 1, '2022-01-01 08:00:00'), ('It''s; me', '', 8, '138 0000 0008', 0, NULL),
  ('Third', '', 9, '13800000009', 0, NULL), ('No phone', '', 10, 'none', 0, NULL);
INSERT INTO tb_user_info (user_id, city, introduce) VALUES (7, '杭州', '爱吃'), (99, 'Nowhere', NULL);
INSERT INTO tb_follow (id, user_id, follow_user_id) VALUES (1, 8, 7), (2, 8, 7), (3, 8, 99), (4, 8, 8);
INSERT INTO tb_shop_type (id, name) VALUES (1, '美食');
INSERT INTO tb_shop (id, name, type_id, images, x, y, avg_price, sold, comments, score) VALUES
  (1, '面馆', 1, '/imgs/a.jpg,javascript:alert(1),', 120.1, 30.3, 25, 0000000010, 0000000003, 40), (2, 'Swapped', 1, '', 30.3, 120.1, 0, 0, 0, 0);
INSERT INTO tb_blog (id, shop_id, user_id, title, content, liked, create_time) VALUES
  (1, 1, 7, 'One', 'a<br/>b<BR>c', 5, '2022-01-02 08:00:00'), (2, 55, 7, 'Two', '', 0, '2022-01-02 08:00:00'), (3, 1, 7, 'Three', '', 1, '2022-01-03 08:00:00');
INSERT INTO tb_blog_comments (id, user_id, blog_id, answer_id, content, status, create_time) VALUES
  (2, 7, 1, 1, 'Thanks', 0, '2022-01-02 10:00:00'), (1, 8, 1, 0, 'Nice', 0, '2022-01-02 09:00:00'), (3, 8, 1, 0, 'Spam', 2, NULL);
INSERT INTO tb_voucher (id, shop_id, title, rules, pay_value, actual_value, type, status) VALUES (1, 1, 'Half off', 'a\\nb', 500, 1000, 1, 1);
INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time) VALUES (1, 1, '2022-01-01 00:00:00', '2099-01-01 00:00:00');
INSERT INTO tb_voucher_order (id, user_id, voucher_id, status, pay_time) VALUES
  (90071992547409931, 7, 1, 2, '2022-01-05 08:00:00'), (90071992547409932, 7, 1, 2, NULL), (90071992547409933, 8, 1, 6, NULL);
INSERT INTO tb_coupon (id) VALUES (1), (2);
`

func TestEveryTableAndWhatIsLeft(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	reader := site.User(8)
	require.Empty(t, reader.Feed(5))
	_, notes := load(t, site, write(t, smallDump), "--image-base", "https://old.example.com/")
	for _, note := range []string{
		`"tb_coupon": 2 rows`, "tb_user: password, vip", "tb_user 10", "user_id 99 points nowhere", "follow_user_id 99 points nowhere",
		"follow themselves", "tb_shop 2", "javascript:", "shop_id 55 points nowhere", "hidden", "already has a live order",
	} {
		assert.Contains(t, notes, note)
	}
	assert.NotContains(t, notes, "hunter2")

	feed := reader.Get("feed{edges{node{title content likeCount comments{edges{node{content replyTo{content}}}} author{nickname city bio}}}}")
	assert.Equal(t, []string{"Three", "Two", "One"}, testkit.Strings(feed.Get("edges.#.node.title")))
	assert.JSONEq(t, `{"title":"One","content":"a\nb\nc","likeCount":5,"author":{"nickname":"小安","city":"杭州","bio":"爱吃"},"comments":{"edges":[
		{"node":{"content":"Nice","replyTo":null}},{"node":{"content":"Thanks","replyTo":{"content":"Nice"}}}]}}`, feed.Get("edges.2.node").Raw)

	shop, sale, buyer := imported(site, ident.Shop, "shops", "1"), imported(site, ident.Voucher, "vouchers", "1"), site.User(7)
	assert.JSONEq(t, `[{"node":{"status":"PAID","price":500,"paidAt":"2022-01-05T00:00:00Z","voucher":{"rules":"a\nb"}}}]`,
		buyer.Get("viewer{orders{edges{node{status price paidAt voucher{rules}}}}}").Get("orders.edges").Raw)
	assert.Equal(t, "ALREADY_ORDERED", buyer.Try("seckillVoucher(id:?)", "", sale).Code())
	reader.Must("seckillVoucher(id:?)", "", sale)

	reader.Must(`publishBlog(input:{title:"t", content:"c", shopId:?, rating:2})`, "", shop)
	assert.Empty(t, site.Differences(true))
	assert.JSONEq(t, `{"averageRating":3.5,"ratingCount":4,"soldCount":11,"images":[{"url":"https://old.example.com/imgs/a.jpg"}]}`,
		reader.Get("shop(id:?){averageRating ratingCount soldCount images{url}}", shop).Raw)
}

func TestLikesComeFromTheOldRedis(t *testing.T) {
	t.Parallel()
	server, err := kv.StartEmbedded()
	require.NoError(t, err)
	defer server.Close()
	options, err := redis.ParseURL(server.URL)
	require.NoError(t, err)
	old, at := redis.NewClient(options), float64(time.Date(2022, 2, 1, 0, 0, 0, 0, time.UTC).UnixMilli())
	defer old.Close()
	old.ZAdd(t.Context(), "blog:liked:1", redis.Z{Member: 9, Score: at}, redis.Z{Member: 7, Score: at + 1}, redis.Z{Member: 404, Score: at})
	old.SAdd(t.Context(), "blog:liked:2", 7, 8)
	old.ZAdd(t.Context(), "blog:liked:3", redis.Z{Member: 8, Score: 3})

	site := testkit.Start(t)
	counts, notes := load(t, site, write(t, smallDump), "--likes-from", server.URL)
	assert.Contains(t, counts, "likes: 5 added, 0 already there, 1 skipped")
	assert.Contains(t, notes, "could not be recovered for 2 blogs")
	const likes = "blog(id:?){likeCount isLiked topLikers{nickname}}"
	assert.JSONEq(t, `{"likeCount":5,"isLiked":true,"topLikers":[{"nickname":"Third"},{"nickname":"小安"}]}`,
		site.User(7).Get(likes, imported(site, ident.Blog, "blogs", "1")).Raw)
	assert.EqualValues(t, 2, site.Guest().Get(likes, imported(site, ident.Blog, "blogs", "2")).Get("likeCount").Int())
}

func TestAFileThatCannotBeReadSaysWhyAndStoresNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	gbk, err := simplifiedchinese.GBK.NewEncoder().String(smallDump)
	require.NoError(t, err)
	for dump, cause := range map[string]string{gbk: "--encoding", "": "no rows", "name,lat\n": "no rows", smallDump[:200]: "line 3"} {
		status, _, notes := attempt(t, site, write(t, dump))
		assert.Equal(t, 1, status)
		assert.Contains(t, notes, cause)
	}
	assert.Zero(t, site.Number(`SELECT count(*) FROM users`))
	load(t, site, write(t, gbk), "--encoding", "gbk")
	assert.Equal(t, "小安", site.User(7).Get("viewer{user{nickname}}").Get("user.nickname").Str)
}

func TestLinesMayEndInCarriageReturns(t *testing.T) {
	t.Parallel()
	counts, _ := load(t, testkit.Start(t), write(t, strings.ReplaceAll("-- A dump"+smallDump, "\n", "\r")))
	assert.Contains(t, counts, "users: 3 added")
}

func TestCoordinatesComeFromTheirDatum(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	load(t, site, write(t, strings.Replace(smallDump, "120.1, 30.3", "116.41662724, 39.92269955", 1)), "--datum", "BD09")
	location := site.Guest().Get("shop(id:?){location{latitude longitude}}", imported(site, ident.Shop, "shops", "1")).Get("location")
	assert.InDelta(t, 39.915, location.Get("latitude").Num, 1e-7)
	assert.InDelta(t, 116.404, location.Get("longitude").Num, 1e-7)
}

func TestImagePathsCanBeSavedBack(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	load(t, site, write(t, `
		INSERT INTO tb_user (id, phone, icon) VALUES (7, '13800000007', '/imgs/icons/a.jpg');
		INSERT INTO tb_blog (id, user_id, title, content, images) VALUES (1, 7, 'One', 'Text', '/imgs/blogs/b.jpg,imgs/c.jpg');`))
	author, blog := site.User(7), imported(site, ident.Blog, "blogs", "1")

	avatar := author.Get("viewer{user{avatarUrl}}").Get("user.avatarUrl").Str
	require.Equal(t, "/imgs/icons/a.jpg", avatar)
	author.Must("updateProfile(input:{avatarUrl:?})", "", avatar)
	images := testkit.Strings(author.Get("blog(id:?){images{url}}", blog).Get("images.#.url"))
	require.Equal(t, []string{"/imgs/blogs/b.jpg", "imgs/c.jpg"}, images)
	author.Must("updateBlog(id:?, input:{imageUrls:?})", "", blog, images)
}

func TestARunningServerSeesASecondDump(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	load(t, site, write(t, smallDump))
	reader := site.User(8)
	const nearby = "shops(filter:{near:{latitude:30.3, longitude:120.1}}){edges{node{name}}}"
	require.Len(t, reader.Feed(5), 3)
	require.Len(t, reader.Get(nearby).Get("edges").Array(), 1)

	load(t, site, write(t, smallDump+`
		INSERT INTO tb_shop (id, name, type_id, x, y) VALUES (3, 'Next door', 1, 120.1001, 30.3);
		INSERT INTO tb_blog (id, user_id, title, content, create_time) VALUES (4, 7, 'Old', '', '2022-01-02 09:00:00');`))
	assert.Len(t, reader.Feed(5), 4)
	assert.Len(t, reader.Get(nearby).Get("edges").Array(), 2)
}

func TestImportingAgainDoesNotBringBackADeletedAccount(t *testing.T) {
	t.Parallel()
	path, site := testkit.SharedFile(t, "data/hmdp.sql"), testkit.Start(t)
	load(t, site, path)
	site.User(2).Leave()
	site.AwaitEvents()
	blogs := site.Number(`SELECT count(*) FROM blogs`)
	require.Less(t, blogs, 4)

	_, notes := load(t, site, path)
	assert.Contains(t, notes, "has deleted the account")
	assert.Zero(t, site.Number(`SELECT count(*) FROM users WHERE phone = $1`, testkit.Phone(2)))
	site.User(2) // the phone signs up afresh
	load(t, site, path)
	assert.Equal(t, blogs, site.Number(`SELECT count(*) FROM blogs`))
}
