package media_test

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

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
		return site.Number(`SELECT count(*) FROM events WHERE consumer LIKE '% images' AND due_at < $1`, soon) == 0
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

// storedFiles returns the names of all files in a folder and below it.
func storedFiles(t *testing.T, folder string) (names []string) {
	require.NoError(t, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return err
	}))
	return names
}

func imageFolder(site *testkit.Site) string { return filepath.Join(site.Settings.DataDir, "images") }

func withHosts(s *testkit.Settings) { s.ImageHosts = []string{"photos.example, CDN.example"} }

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
	assert.Empty(t, storedFiles(t, imageFolder(site)))
	assert.Zero(t, site.Number(`SELECT count(*) FROM stored_images`))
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

func TestAModeratorsRemovalTakesThePictureFromAllItsAuthorsUses(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withHosts, func(s *testkit.Settings) { s.AdminPhones = append(s.AdminPhones, testkit.Phone(1)) })
	shop, ann, bob := site.Shop(), site.User(1), site.User(2)
	photo, shared, harmless := upload(t, ann, stripe(t, 1)), upload(t, ann, stripe(t, 2)), upload(t, ann, stripe(t, 3))
	removed, other := publish(ann, photo, shared), publish(ann, photo, harmless, shared)
	ann.Must("updateProfile(input:{avatarUrl:?})", "", "https://photos.example/a.png#"+photo)
	ann.Must("updateShop(id:?, input:{imageUrls:?})", "", shop, []string{harmless, photo})
	ann.Must(`createShopType(input:{name:"Tea", iconUrl:?})`, "", photo)
	bobs := publish(bob, upload(t, bob, stripe(t, 2)))
	imagesOf := func(field, id string) []string {
		return testkit.Strings(bob.Get(field+"(id:?){images{url}}", id).Get("images.#.url"))
	}
	require.Len(t, imagesOf("blog", other), 3)

	site.Admin().Must("deleteBlog(id:?)", "", removed)
	assert.Equal(t, "INVALID", ann.Try(publishCall, "", []string{shared}).Code())
	assert.Equal(t, []string{shared, harmless}, served(t, site, photo, shared, harmless))
	assert.Equal(t, []string{harmless}, imagesOf("blog", other))
	assert.Equal(t, []string{harmless}, imagesOf("shop", shop))
	assert.Equal(t, []string{shared}, imagesOf("blog", bobs))
	assert.Equal(t, `{"avatarUrl":null}`, bob.Get("user(id:?){avatarUrl}", ann.ID).Raw)
	assert.Equal(t, `[null,null]`, bob.Get("shopTypes{iconUrl}").Get("#.iconUrl").Raw)
}

func TestEveryKindOfUseKeepsAnImageUntilItEnds(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withHosts)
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
		func(url string) string { return "https://photos.example" + url + "?v=1" },
		func(url string) string { return "https://cdn.example" + thumbnailOf(url, "160") },
		func(url string) string { return "https://cdn.example/bucket/" + path.Base(url) },
		func(url string) string { return "https://cdn.example/resize?src=" + percentEncoded.Replace(url) },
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

var percentEncoded = strings.NewReplacer("/", "%2F", "-", "%2D", ".", "%252e")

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
	bob := site.User(2)
	assert.Equal(t, "INVALID input.imageUrls", bob.Try(publishCall, "", urls[:1]).Refusal())
	assert.Equal(t, "INVALID input.avatarUrl", bob.Try("updateProfile(input:{avatarUrl:?})", "", urls[3]).Refusal())
	publish(bob, upload(t, bob, stripe(t, 2)))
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
		pause := site.Hold("EXISTS (SELECT 1 FROM image_uses", func() { ann.Must("deleteBlog(id:?)", "", blog) })
		var racing sync.WaitGroup
		racing.Go(rival)
		ann.Fetch(url) // gives the rival a start
		pause.Release()
		racing.Wait()
		return served(t, site, url)
	}
	url := upload(t, ann, stripe(t, 1))
	assert.Empty(t, race(url, func() { assert.Equal(t, "INVALID", ann.Try(publishCall, "", []string{url}).Code()) }))
	file := stripe(t, 2)
	assert.NotEmpty(t, race(upload(t, ann, file), func() { assert.Empty(t, bob.Upload(file).Code()) }))

	leaseEnd := time.Now().Add(300 * time.Millisecond).UnixMicro()
	site.Exec(`UPDATE stored_images SET deleting_until = $1`, leaseEnd)
	upload(t, ann, file)
	assert.GreaterOrEqual(t, time.Now().UnixMicro(), leaseEnd)
}

func TestAFailedUploadCannotBeSavedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	url := upload(t, ann, stripe(t, 1))
	letHoursPass(site, 25)
	require.Empty(t, served(t, site, url))

	// Like a full disk, a file in the place of the drafts' folder fails every write.
	drafts := filepath.Join(imageFolder(site), ".drafts")
	require.NoError(t, os.Remove(drafts))
	require.NoError(t, os.WriteFile(drafts, nil, 0o600))
	assert.Equal(t, "UNAVAILABLE", ann.Upload(stripe(t, 1)).Code())
	neverUploaded := "/images/" + strings.Repeat("a", 32) + "-9x9.png"
	for _, url := range []string{url, neverUploaded} {
		assert.Equal(t, "INVALID input.imageUrls", ann.Try(publishCall, "", []string{url}).Refusal())
	}

	// A server that is killed while it writes leaves a draft.
	require.NoError(t, os.Remove(drafts))
	require.NoError(t, os.Mkdir(drafts, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(drafts, path.Base(url)+"-1"), []byte("half"), 0o600))
	letHoursPass(site, 25)
	assert.Empty(t, served(t, site, url))
	assert.Empty(t, storedFiles(t, imageFolder(site)))
	assert.Zero(t, site.Number(`SELECT (SELECT count(*) FROM stored_images) + (SELECT count(*) FROM image_holds)`))
}
