package testkit

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Teammate signs in person n with roles on the site.
func (s *Site) Teammate(n int, roles string) *Client {
	s.t.Helper()
	person := s.User(n)
	s.Admin().Must("setSiteRoles(userId:?, roles:["+roles+"])", "", person.ID)
	return person
}

// Review publishes a rated blog about a shop, and returns its ID.
func (c *Client) Review(shop string, stars int, photos ...string) string {
	c.t.Helper()
	const call = `publishBlog(input:{title:"A visit", content:"We came hungry.", shopId:?, rating:?, imageUrls:?})`
	return c.Must(call, "blog{id}", shop, stars, append([]string{}, photos...)).Get("blog.id").Str
}

// UploadPhoto returns the URL of a new upload, which is another for each n.
func (c *Client) UploadPhoto(n int) string {
	c.t.Helper()
	var file bytes.Buffer
	require.NoError(c.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 1+n%100, 1+n/100))))
	return c.must(c.Upload(file.Bytes())).Get("image.url").Str
}

// LoginCode asks for a code for a phone.
func (c *Client) LoginCode(phone string) string {
	c.t.Helper()
	return c.Must("sendLoginCode(phone:?)", "devCode", phone).Get("devCode").Str
}

// Notifications returns the fields of the person's notifications, newest first, once all have been delivered.
func (s *Site) Notifications(c *Client, fields string) gjson.Result {
	s.t.Helper()
	s.AwaitEvents()
	return c.Get("viewer{notifications(first:100){edges{node{" + fields + "}}}}").Get("notifications.edges.#.node")
}

// BlockedWords starts a site with a list of them.
func BlockedWords(t testing.TB, words string) Option {
	file := filepath.Join(t.TempDir(), "words.txt")
	require.NoError(t, os.WriteFile(file, []byte(words), 0o600))
	return func(s *Settings) { s.BlockedWords = file }
}
