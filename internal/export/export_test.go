package export_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

// fetch asks for an export, and returns its URL and its files.
func fetch(t *testing.T, site *testkit.Site, person *testkit.Client) (url string, files map[string]string) {
	assert.Equal(t, "null", person.Must("requestDataExport", "dataExport{url}").Get("dataExport.url").Raw)
	site.AwaitEvents()
	url = person.Get("viewer{dataExport{url}}").Get("dataExport.url").Str
	answer := site.Guest().Fetch(url)
	require.Equal(t, http.StatusOK, answer.Status)
	archive, err := zip.NewReader(strings.NewReader(answer.Body), int64(len(answer.Body)))
	require.NoError(t, err)
	files = map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		require.True(t, json.Valid(content) || strings.HasPrefix(file.Name, "images/"), file.Name)
		files[file.Name] = string(content)
	}
	return url, files
}

func TestAnExportHoldsAllOfOnePersonAndNothingPrivateOfOthers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop, ann, bo, spurned := site.Admin(), site.Shop(), site.User(1), site.User(2), site.User(3)
	photo, unused := ann.UploadPhoto(1), ann.UploadPhoto(2)
	blog, theirs := ann.Review(shop, 4, photo), bo.Review(shop, 2)
	ann.Follow(bo)
	bo.Follow(ann)
	ann.Like(theirs)
	ann.Comment(theirs, "探店 <b>")
	ann.Must("saveShop(id:?)", "", shop)
	ann.Must(`suggestShopEdit(id:?, input:{phone:"123"})`, "", shop)
	ann.Must(`report(id:?, reason:SPAM, note:"Mine")`, "", theirs)
	ann.Must("blockUser(id:?)", "", site.User(4).ID)
	ann.Must("watchSale(id:?)", "", admin.NewSale(shop, 1, time.Hour, 2*time.Hour))
	admin.Pay(ann.Buy(admin.NewVoucher(shop, 500, "")))
	site.Hire(1, "MANAGER", shop)
	ann.Must("inviteStaff(shopId:?, role:CASHIER)", "", shop)
	ann.Must(`replyAsShop(blogId:?, content:"Thanks")`, "", theirs)
	spurned.Must(`report(id:?, reason:SPAM, note:"A secret note")`, "", blog)
	spurned.Must("blockUser(id:?)", "", ann.ID)
	site.AwaitEvents()

	_, files := fetch(t, site, ann)
	for name, content := range files {
		assert.NotEqual(t, "[\n]\n", content, name)
		for _, secret := range []string{testkit.Phone(2), "A secret note", spurned.ID, admin.ID} {
			assert.NotContains(t, content, secret, name)
		}
	}
	first := func(file, path string) string { return gjson.Get(files[file], "0."+path).String() }
	assert.JSONEq(t, fmt.Sprintf(`[%q,%q]`, ann.ID, testkit.Phone(1)), first("profile.json", "[user,phone]"))
	assert.JSONEq(t, fmt.Sprintf(`[%q,%q,4,[%q]]`, blog, shop, photo), first("blogs.json", "[blog,shop,rating,photos]"))
	assert.Equal(t, ann.Get("blog(id:?){publishedAt}", blog).Get("publishedAt").Str, first("blogs.json", "publishedAt"))
	assert.Equal(t, "探店 <b>", first("comments.json", "content"))
	assert.Equal(t, bo.ID, first("followers.json", "user"))
	assert.Equal(t, "true", first("votes.json", "isByStaff"))
	assert.Equal(t, "123", first("shop-requests.json", "wanted.phone.value"))
	assert.JSONEq(t, `["Lunch","PAID",500]`, first("orders.json", "[title,status,price]"))
	for _, url := range []string{photo, unused} {
		assert.Equal(t, ann.Fetch(url).Body, files[url[1:]])
	}
	assert.Equal(t, "EXPORT_READY", site.Notifications(ann, "kind").Get("0.kind").Str)
}

func TestAnExportDiesWithTheNextItsWeekOrItsAccount(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	isGone := func(url string) {
		assert.Equal(t, http.StatusNotFound, site.Guest().Fetch(url).Status)
		site.AwaitEvents()
		assert.NoFileExists(t, filepath.Join(site.Settings.DataDir, "images", filepath.Base(url)))
	}
	first, _ := fetch(t, site, ann)
	assert.FileExists(t, filepath.Join(site.Settings.DataDir, "images", filepath.Base(first)))
	assert.Equal(t, http.StatusNotFound, ann.Fetch("/images/"+filepath.Base(first)).Status)
	assert.WithinDuration(t, time.Now().Add(7*24*time.Hour), ann.Get("viewer{dataExport{expiresAt}}").Get("dataExport.expiresAt").Time(), time.Minute)
	assert.Equal(t, "LIMIT_REACHED", ann.Try("requestDataExport", "").Code())

	site.Exec(`UPDATE data_exports SET requested_at = $1`, time.Now().Add(-25*time.Hour))
	second, _ := fetch(t, site, ann)
	isGone(first)

	site.Exec(`UPDATE data_exports SET expires_at = $1`, time.Now().Add(-time.Second))
	site.Exec(`UPDATE events SET occurred_at = 0, due_at = 0`)
	isGone(second)
	assert.Equal(t, "null", ann.Get("viewer{dataExport{url}}").Get("dataExport").Raw)

	third, _ := fetch(t, site, ann)
	ann.Leave()
	isGone(third)
}

func TestExportingTenThousandBlogsFailsNoOtherRequest(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	site := testkit.Start(t)
	writer, reader := site.User(1), site.User(2)
	blogs := site.LoadBlogs(slices.Repeat([]int64{writer.Row}, 10_000))
	site.Exec(`UPDATE blogs SET content = $1`, strings.Repeat("探", 2000))
	photos := testkit.Size(200, 2000)
	for i := range photos {
		site.Exec(`UPDATE blogs SET image_urls = $1::jsonb WHERE id = $2`, fmt.Sprintf("[%q]", writer.UploadPhoto(i)), site.Row(ident.Blog, blogs[i]))
	}
	exporting, finish := context.WithCancel(t.Context())
	var others sync.WaitGroup
	others.Go(func() {
		for exporting.Err() == nil {
			assert.Empty(t, reader.Try("toggleBlogLike(id:?)", "", blogs[0]).Code())
		}
	})
	_, files := fetch(t, site, writer)
	finish()
	others.Wait()
	assert.Equal(t, blogs, testkit.Strings(gjson.Get(files["blogs.json"], "#.blog")))
	assert.Equal(t, photos, lo.CountBy(lo.Keys(files), func(name string) bool { return strings.HasPrefix(name, "images/") }))
}
