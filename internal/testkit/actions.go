package testkit

import (
	"bytes"
	"context"
	"errors"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// SignIn goes through the login code, and returns the person.
func (c *Client) SignIn(phone string) *Client {
	c.t.Helper()
	code := c.Must("sendLoginCode(phone:?)", "devCode", phone).Get("devCode").Str
	login := c.Must("login(phone:?, code:?)", "token viewer{user{id}}", phone, code)
	return &Client{ID: login.Get("viewer.user.id").Str, Token: login.Get("token").Str, t: c.t, url: c.url}
}

// Publish returns the ID of a new blog.
func (c *Client) Publish(title string) string {
	c.t.Helper()
	return c.Must(`publishBlog(input:{title:?, content:"Worth the queue."})`, "blog{id}", title).Get("blog.id").Str
}

// Follow follows people.
func (c *Client) Follow(people ...*Client) {
	c.t.Helper()
	c.Must("followUsers(ids:?)", "", IDsOf(people...))
}

// Unfollow undoes Follow.
func (c *Client) Unfollow(people ...*Client) {
	c.t.Helper()
	c.Must("unfollowUsers(ids:?)", "", IDsOf(people...))
}

// Like likes a blog.
func (c *Client) Like(blog string) {
	c.t.Helper()
	c.Must("likeBlog(id:?)", "", blog)
}

// OnePixelWebP is the smallest image to upload.
func OnePixelWebP() []byte {
	return []byte("RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00")
}

// Upload sends a file to uploadImage, under a name and a type that say nothing of it.
func (c *Client) Upload(content []byte) Answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(c.t, form.WriteField("operations",
		`{"query":"mutation($file:Upload!){uploadImage(file:$file){image{url width height} userErrors{code message field}}}","variables":{"file":null}}`))
	require.NoError(c.t, form.WriteField("map", `{"0":["variables.file"]}`))
	file, err := form.CreateFormFile("0", "photo.txt")
	require.NoError(c.t, err)
	_, err = file.Write(content)
	require.NoError(c.t, errors.Join(err, form.Close()))
	return c.Send(http.MethodPost, "/graphql", form.FormDataContentType(), body.Bytes())
}

// UploadPixel returns the URL of a new upload.
func (c *Client) UploadPixel() string {
	c.t.Helper()
	return c.must(c.Upload(OnePixelWebP())).Get("image.url").Str
}

// Feed pages through the whole feed.
func (c *Client) Feed(size int) []string {
	c.t.Helper()
	return c.IDs("feed(PAGE) EDGES", "", size)
}

// NewType returns the ID of a new shop type.
func (c *Client) NewType(name string) string {
	c.t.Helper()
	return c.Must("createShopType(input:{name:?})", "shopType{id}", name).Get("shopType.id").Str
}

// NewShop returns the ID of a new shop.
func (c *Client) NewShop(name, shopType string, latitude, longitude float64) string {
	c.t.Helper()
	return c.Must("createShop(input:{name:?, typeId:?, location:{latitude:?, longitude:?}})", "shop{id}",
		name, shopType, latitude, longitude).Get("shop.id").Str
}

// NewSale returns the ID of a flash sale that is open from begins to ends, counted from now.
func (c *Client) NewSale(shop string, stock int, begins, ends time.Duration) string {
	c.t.Helper()
	return c.Must(`createVoucher(input:{shopId:?, title:"Half off", price:5000, faceValue:10000, seckill:{stock:?, beginsAt:?, endsAt:?}})`,
		"voucher{id}", shop, stock, time.Now().Add(begins), time.Now().Add(ends)).Get("voucher.id").Str
}

// Shop returns the ID of a new shop, in a site that has no types yet.
func (s *Site) Shop() string {
	admin := s.Admin()
	return admin.NewShop("Noodle House", admin.NewType("Food"), 30.25, 120.16)
}

// Sale returns the ID of an open flash sale in a new Shop.
func (s *Site) Sale(stock int) string {
	return s.Admin().NewSale(s.Shop(), stock, -time.Minute, time.Hour)
}

// Row returns the SQL ID behind an API ID.
func (s *Site) Row(kind ident.Kind, id string) int64 {
	row := s.IDs.Decode(kind, id)
	require.Positive(s.t, row)
	return row
}

// Command runs tandian with the site's stores, and returns its status and output.
func (s *Site) Command(args ...string) (status int, out, complaints string) {
	var stdout, stderr strings.Builder
	status = app.Main(s.t.Context(), append(args, s.StoreFlags()...), app.Console{Out: &stdout, Err: &stderr})
	return status, stdout.String(), stderr.String()
}

// MelbourneColumns are the flags that import the Melbourne file.
var MelbourneColumns = []string{
	"--column", "name=Trading name", "--column", "address=Business address", "--column", "type=Industry (ANZSIC4) description",
}

// ImportShops returns the summary of an import that must succeed.
func (s *Site) ImportShops(file string, flags ...string) string {
	s.t.Helper()
	status, out, complaints := s.Command(append([]string{"import", "shops", file}, flags...)...)
	require.Zero(s.t, status, complaints)
	return out
}

// StoreFlags name the site's stores to a command.
func (s *Site) StoreFlags() []string {
	return []string{"--data-dir", s.Settings.DataDir, "--database-url=" + s.Settings.DatabaseURL, "--redis-url=" + s.Settings.RedisURL}
}

// LoadUsers inserts count people who never sign in, and returns their rows.
func (s *Site) LoadUsers(first, count int) []int64 {
	phones := make([]string, count)
	for i := range phones {
		phones[i] = Phone(first + i)
	}
	before := s.Number(`SELECT coalesce(max(id), 0) FROM users`)
	s.Exec(`INSERT INTO users (phone, nickname, created_at) SELECT p, 'Guest', $2 FROM unnest($1::text[]) AS u(p)`, phones, time.Now())
	rows, err := store.Select[int64](s.t.Context(), s.DB, `SELECT id FROM users WHERE id > $1 ORDER BY phone`, before)
	require.NoError(s.t, err)
	require.NoError(s.t, FeaturesOf(s).Discover.Fill(s.t.Context()))
	return rows
}

// LoadBlogs inserts a blog for each author, dated yesterday, and returns their IDs, oldest first.
func (s *Site) LoadBlogs(authors []int64) []string {
	scores, start := make([]int64, len(authors)), time.Now().Add(-24*time.Hour).UnixMicro()
	for i := range scores {
		scores[i] = start + int64(i)
	}
	s.Exec(`INSERT INTO blogs (author_id, score, title, content, image_urls)
		SELECT a, s, 'Loaded', 'In bulk.', '[]' FROM unnest($1::bigint[], $2::bigint[]) AS u(a, s)`, authors, scores)
	require.NoError(s.t, s.Writer.Tx(s.t.Context(), func(ctx context.Context, tx *outbox.Tx) error {
		_, err := FeaturesOf(s).Feed.Tick(ctx, tx)
		return err
	}))
	rows, err := store.Select[int64](s.t.Context(), s.DB, `SELECT id FROM blogs WHERE score BETWEEN $1 AND $2 ORDER BY score`, start, scores[len(scores)-1])
	require.NoError(s.t, err)
	require.NoError(s.t, FeaturesOf(s).Discover.Fill(s.t.Context()))
	return slice.Map(rows, func(row int64) string { return s.IDs.Encode(ident.Blog, row) })
}

// LoadFollows inserts follows, and counts them on the users.
func (s *Site) LoadFollows(followers, followees []int64) {
	s.Exec(`INSERT INTO follows (follower_id, followee_id, followed_at) SELECT a, b, $3 FROM unnest($1::bigint[], $2::bigint[]) AS u(a, b)`,
		followers, followees, time.Now().UnixMicro())
	s.Exec(`UPDATE users SET follower_count = (SELECT count(*) FROM follows WHERE followee_id = users.id),
		following_count = (SELECT count(*) FROM follows WHERE follower_id = users.id)`)
	s.FlushRedis()
}
