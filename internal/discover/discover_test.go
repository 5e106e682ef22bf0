package discover_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func blogsWith(c *testkit.Client, query string) []string {
	return c.IDs("searchBlogs(query:?, PAGE) EDGES", "", 2, query)
}

func write(c *testkit.Client, title, content string) string {
	return c.Must("publishBlog(input:{title:?, content:?})", "blog{id}", title, content).Get("blog.id").Str
}

func TestBlogsAreFoundByEveryWord(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author, guest := site.User(1), site.Guest()
	cafe := write(author, "Nora’s CAFÉ", "Flat white, or 2 of them.")
	hotpot := write(author, "周末", "这家的麻辣火鍋很好吃，KFC就算了")
	scattered := write(author, "麻辣烫", "辣火气大，火锅也行 white らーめん")
	for query, want := range map[string][]string{
		"cafe": {cafe}, "noras": {cafe}, "nora": {cafe}, "white FLAT": {cafe}, "white": {scattered, cafe}, "2 or": {cafe}, "flats cafes": {cafe},
		"火锅": {scattered, hotpot}, "麻辣火锅": {hotpot}, "吃": {hotpot}, "kfc 周末": {hotpot}, "ラーメン": {scattered},
		"whit": nil, "white tea": nil, "锅火": nil, "": nil, `" ' & ! \ * NOT (`: nil, "#1": nil, strings.Repeat("㍿", 100): nil,
	} {
		assert.Equal(t, want, append([]string(nil), blogsWith(guest, query)...), query)
	}
	assert.Equal(t, "BAD_USER_INPUT", guest.Do("{searchBlogs(query:?){edges{cursor}}}", strings.Repeat("a", 101)).Code())
}

func TestTheIndexChangesWithItsBlogs(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author, admin, shop := site.User(1), site.Admin(), site.Shop()
	branch := admin.NewShop("Branch", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120)
	review, note := author.Review(branch, 4), write(author, "Still hungry", "Plums")
	about := func(shop string) []string {
		return author.IDs(`searchBlogs(query:"hungry", shopId:?, PAGE) EDGES`, "", 5, shop)
	}
	assert.Equal(t, []string{review}, about(branch))
	assert.Empty(t, about(shop))
	assert.Empty(t, about("shop_none"))
	admin.Must("mergeShops(id:?, into:?)", "", branch, shop)
	assert.Equal(t, []string{review}, about(shop))

	author.Must(`updateBlog(id:?, input:{content:"Pears"})`, "", note)
	assert.Empty(t, blogsWith(author, "plums"))
	assert.Equal(t, []string{note}, blogsWith(author, "pears"))
	author.Must("deleteBlog(id:?)", "", note)
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM blog_terms`))

	author.Leave()
	assert.Empty(t, blogsWith(admin, "hungry"))
	assert.Equal(t, []string{admin.ID}, admin.IDs(`searchUsers(query:"user", PAGE) EDGES`, "", 5))
	testkit.Eventually(t, "the purge", func() bool { return site.Number(`SELECT count(*) FROM blog_terms`) == 0 })
	assert.Empty(t, site.Differences(false))

	site.Exec(`DELETE FROM user_terms`)
	assert.Contains(t, site.Differences(true), "user_terms has -1 rows")
	assert.Empty(t, site.Differences(false))
}

func TestARareWordIsFoundBehindManyBlogs(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	old := site.LoadBlogs(slices.Repeat(site.LoadUsers(100, 1), 1500))
	site.Exec(`UPDATE blogs SET title = 'Quince' WHERE id IN (1, 2, 3, 1500)`)
	site.Exec(`DELETE FROM blog_terms`)
	site.Restart()
	assert.Equal(t, []string{old[1499], old[2], old[1], old[0]}, blogsWith(site.Guest(), "quince bulk"))
}

func TestAnUpgradeIndexesWhatIsStored(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	blog := site.Guest().Get("blog(id:?){id title author{id nickname}}", site.Value("blog.noodles"))
	assert.Contains(t, blogsWith(site.Guest(), blog.Get("title").Str), blog.Get("id").Str)
	assert.Contains(t, site.Guest().IDs("searchUsers(query:?, PAGE) EDGES", "", 5, blog.Get("author.nickname").Str), blog.Get("author.id").Str)
}

func TestPeopleAreFoundByNickname(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	var ids []string
	for i, nickname := range []string{"Plum", "Plum Picker", "plumbline", "爱吃火锅的猫", "🍜"} {
		ids = append(ids, site.User(1+i).ID)
		site.User(1+i).Must("updateProfile(input:{nickname:?})", "", nickname)
	}
	for query, want := range map[string][]string{
		"PLUM": {ids[0], ids[2], ids[1]}, "pick plu": {ids[1]}, "plumpicker": {ids[1]}, "吃火鍋": {ids[3]}, "🍜": {ids[4]},
		"user": nil, "lum": nil, " ": nil, testkit.Phone(1): nil,
	} {
		assert.Equal(t, want, append([]string(nil), site.Guest().IDs("searchUsers(query:?, PAGE) EDGES", "", 1, query)...), query)
	}
}

func TestSuggestionsAreFriendsOfFriendsAndThenWriters(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	people := site.Users(7)
	viewer, friend, otherFriend, known, lessKnown, writer, banned := people[0], people[1], people[2], people[3], people[4], people[5], people[6]
	suggested := func(c *testkit.Client) []string { return testkit.Strings(c.Get("suggestedUsers{id}").Get("#.id")) }
	friend.Like(writer.Publish("Liked"))
	viewer.Follow(friend, otherFriend)
	friend.Follow(viewer, otherFriend, known, lessKnown, banned)
	otherFriend.Follow(known)
	site.Admin().Must("suspendUser(id:?, until:?)", "", banned.ID, time.Now().Add(time.Hour))
	require.Equal(t, []string{known.ID, lessKnown.ID, writer.ID}, suggested(viewer))
	assert.Equal(t, []string{writer.ID}, suggested(site.Guest()))

	viewer.Follow(known)
	writer.Must("blockUser(id:?)", "", viewer.ID)
	assert.Equal(t, []string{lessKnown.ID}, suggested(viewer))
}
