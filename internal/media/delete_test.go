package media_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

// stripe is a different picture for each height, and wide enough for a thumbnail.
func stripe(t *testing.T, height int) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 400, height))))
	return file.Bytes()
}

func upload(t *testing.T, by *testkit.Client, file []byte) string {
	t.Helper()
	answer := by.Upload(file)
	require.Empty(t, answer.Code(), answer.Body)
	return answer.Payload().Get("image.url").Str
}

const publishCall = `publishBlog(input:{title:"Look", content:"Here.", imageUrls:?})`

func publish(by *testkit.Client, urls ...string) string {
	return by.Must(publishCall, "blog{id}", urls).Get("blog.id").Str
}

func thumbnailOf(url, width string) string {
	return strings.Replace(url, "/images/", "/images/"+width+"/", 1)
}

// served waits for the deletions that are due, and returns those of the URLs that still answer.
func served(t *testing.T, site *testkit.Site, urls ...string) (left []string) {
	t.Helper()
	testkit.Eventually(t, "the deletions", func() bool {
		soon := time.Now().Add(time.Hour).UnixMicro()
		return site.Number(`SELECT count(*) FROM events WHERE consumer = 'delete images' AND due_at < $1`, soon) == 0
	})
	for _, url := range urls {
		if status := site.Guest().Fetch(url).Status; status != http.StatusNotFound {
			require.Equal(t, http.StatusOK, status)
			left = append(left, url)
		}
	}
	return left
}

func letHoursPass(site *testkit.Site, hours time.Duration) {
	site.Exec(`UPDATE image_holds SET expires_at = expires_at - $1`, (hours * time.Hour).Microseconds())
	site.Exec(`UPDATE events SET due_at = due_at - $1 WHERE consumer = 'delete images'`, (hours * time.Hour).Microseconds())
}

func storedFiles(t *testing.T, site *testkit.Site) []os.DirEntry {
	files, err := os.ReadDir(filepath.Join(site.Settings.DataDir, "images"))
	require.NoError(t, err)
	return files
}

func TestAModeratorsRemovalTakesTheImageAndItsThumbnails(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, ann := site.Admin(), site.User(1)
	photo, avatar := upload(t, ann, stripe(t, 1)), upload(t, ann, stripe(t, 2))
	blog := publish(ann, photo)
	ann.Must("updateProfile(input:{avatarUrl:?})", "", avatar)
	all := []string{photo, thumbnailOf(photo, "160"), thumbnailOf(photo, "320"), avatar}
	require.Equal(t, all, served(t, site, all...))

	// Uploading them again does not shield them.
	upload(t, ann, stripe(t, 1))
	upload(t, ann, stripe(t, 2))
	admin.Must("deleteBlog(id:?)", "", blog)
	site.User(2).Must("report(id:?, reason:SPAM)", "", ann.ID)
	admin.Must("resolveReport(id:?, uphold:true)", "", admin.Get("reports{edges{node{id}}}").Get("edges.0.node.id").Str)
	assert.Empty(t, served(t, site, all...))
	assert.Empty(t, storedFiles(t, site))
	assert.Equal(t, "no-store", ann.Fetch(photo).Header.Get("Cache-Control"))

	refused := ann.Try(publishCall, "blog{id}", []string{photo})
	assert.Equal(t, "INVALID input.imageUrls", refused.Refusal())
	assert.Contains(t, refused.Body, `"blog":null`)
	assert.Contains(t, admin.Try("updateShop(id:?, input:{imageUrls:?})", "shop{id}", site.Shop(), []string{photo}).Body, `"shop":null`)
	assert.Contains(t, admin.Try(`createShopType(input:{name:"Tea", iconUrl:?})`, "shopType{id}", photo).Body, `"shopType":null`)
	assert.Contains(t, refused.Body, "upload it again")
	assert.Equal(t, "INVALID input.avatarUrl", ann.Try("updateProfile(input:{avatarUrl:?})", "", avatar).Refusal())
	publish(ann, upload(t, ann, stripe(t, 1)))
	assert.Len(t, served(t, site, photo), 1)
}

func TestEveryKindOfUseKeepsAnImageUntilItEnds(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	blog, shopType := admin.Publish("Look"), admin.NewType("Tea")
	setters := []func(url any){
		func(url any) { admin.Must("updateBlog(id:?, input:{imageUrls:?})", "", blog, listOf(url)) },
		func(url any) { admin.Must("updateShop(id:?, input:{imageUrls:?})", "", shop, listOf(url)) },
		func(url any) { admin.Must("updateShopType(id:?, input:{iconUrl:?})", "", shopType, url) },
		func(url any) { admin.Must("updateProfile(input:{avatarUrl:?})", "", url) },
	}
	for _, spell := range []func(string) string{
		func(url string) string { return url },
		func(url string) string { return "https://tandian.example" + url + "?v=1" },
		func(url string) string { return "https://cdn.example" + thumbnailOf(url, "160") },
	} {
		var urls []string
		for i, set := range setters {
			urls = append(urls, upload(t, admin, stripe(t, i+1)))
			set(spell(urls[i]))
		}
		admin.Must("deleteBlog(id:?)", "", publish(admin, urls...))
		letHoursPass(site, 25)
		require.Equal(t, urls, served(t, site, urls...))
		for _, set := range setters {
			set(nil)
		}
		require.Empty(t, served(t, site, urls...))
	}

	icon := upload(t, admin, stripe(t, 9))
	setters[2](icon)
	admin.Must("deleteShopType(id:?)", "", shopType)
	assert.Empty(t, served(t, site, icon))
}

func listOf(url any) []any {
	if url == nil {
		return []any{}
	}
	return []any{url}
}

func TestAnUploadWaitsADayForItsUse(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	unused, own, shared := upload(t, ann, stripe(t, 1)), upload(t, ann, stripe(t, 2)), upload(t, ann, stripe(t, 3))
	blog := publish(ann, own, shared)
	letHoursPass(site, 12)
	upload(t, ann, stripe(t, 2))
	upload(t, bob, stripe(t, 3))
	ann.Must("deleteBlog(id:?)", "", blog)

	letHoursPass(site, 10)
	assert.Equal(t, []string{unused, own, shared}, served(t, site, unused, own, shared))
	letHoursPass(site, 3)
	assert.Equal(t, []string{own, shared}, served(t, site, unused, own, shared))
	letHoursPass(site, 12)
	assert.Empty(t, served(t, site, own, shared))
	assert.Zero(t, site.Number(`SELECT count(*) FROM image_holds`))
}

func TestADeletedAccountsImagesGo(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	var urls []string
	for height := range 4 {
		urls = append(urls, upload(t, ann, stripe(t, height+1)))
	}
	publish(ann, urls[0], urls[1])
	publish(site.User(2), urls[1])
	ann.Must("updateProfile(input:{avatarUrl:?})", "", urls[2])
	ann.Leave()
	site.AwaitEvents()
	assert.Equal(t, urls[1:2], served(t, site, urls...))
}

func TestADeletionUnderWayRefusesANewUseAndSparesANewUpload(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	// race lets rival start when the job has just found that nothing uses the image.
	race := func(url string, rival func()) []string {
		blog := publish(ann, url)
		pause := site.Hold("count(*) FROM shop_types WHERE", func() { ann.Must("deleteBlog(id:?)", "", blog) })
		var racing sync.WaitGroup
		racing.Go(rival)
		ann.Fetch(url) // gives the rival a start
		pause.Release()
		racing.Wait()
		return served(t, site, url)
	}
	url := upload(t, ann, stripe(t, 1))
	assert.Empty(t, race(url, func() { assert.Equal(t, "INVALID", bob.Try(publishCall, "", []string{url}).Code()) }))
	file := stripe(t, 2)
	assert.NotEmpty(t, race(upload(t, ann, file), func() { assert.Empty(t, bob.Upload(file).Code()) }))

	leaseEnd := time.Now().Add(300 * time.Millisecond).UnixMicro()
	site.Exec(`UPDATE stored_images SET deleting_until = $1`, leaseEnd)
	upload(t, bob, stripe(t, 1))
	assert.GreaterOrEqual(t, time.Now().UnixMicro(), leaseEnd)
}

func TestAUseThatRelease1WritesKeepsAnImage(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	url := upload(t, ann, stripe(t, 1))
	ann.Publish("Look")
	site.Exec(`UPDATE blogs SET image_urls = $1`, `["`+url+`"]`)
	letHoursPass(site, 25)
	assert.Len(t, served(t, site, url), 1)
}

func TestRelease1sImagesStayUntilTheyLoseAUse(t *testing.T) {
	t.Parallel()
	old := testkit.StartRelease1(t)
	ann := old.Person("ann")
	var urls []string
	for _, file := range storedFiles(t, old.Site) {
		urls = append(urls, "/images/"+file.Name())
	}
	for _, url := range urls {
		require.Equal(t, url, upload(t, ann, []byte(ann.Fetch(url).Body)))
	}
	letHoursPass(old.Site, 25)
	assert.Equal(t, urls, served(t, old.Site, urls...))

	// One of them had no other use.
	ann.Must("deleteBlog(id:?)", "", publish(ann, urls...))
	assert.Len(t, served(t, old.Site, urls...), len(urls)-1)
}

func TestLookingForUsesReadsNoLargeTableWhole(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	site := testkit.Start(t)
	ann := site.User(1)
	url := upload(t, ann, stripe(t, 1))
	blog := publish(ann, url)
	site.LoadBlogs(site.LoadUsers(5000, 3000))
	site.Exec(`UPDATE blogs SET image_urls = jsonb_build_array('/images/' || md5(id::text) || '-9x9.jpg') WHERE title <> 'Look'`)
	site.Exec(`UPDATE users SET avatar_url = '/images/' || md5(id::text) || '-9x9.jpg'`)
	site.Exec(`SELECT gin_clean_pending_list('blog_image_urls')`)
	site.Exec(`ANALYZE blogs, users`)
	cost := site.MeasureWithJobs(func() {
		ann.Must("deleteBlog(id:?)", "", blog)
		require.Empty(t, served(t, site, url))
	})
	lookUp, found := lo.Find(cost.SQL, func(s testkit.Statement) bool { return strings.Contains(s.Text, "strpos(icon_url") })
	require.True(t, found)
	assert.NotRegexp(t, "Seq Scan on (blogs|users)", site.Plan(lookUp))
}
