package moderation_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestSigningUpAgainEscapesNoBlockReportOrSuspension(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, carol, pest := site.Admin(), site.User(1), site.User(2)
	blog := carol.Publish("Noodles")
	carol.Must("report(id:?, reason:SPAM)", "", pest.Comment(blog, "I know where you eat"))
	carol.Must("blockUser(id:?)", "", pest.ID)
	formerID := pest.ID
	for range 2 {
		pest.Leave()
		site.AwaitEvents()
		pest = site.User(2)
		assert.Equal(t, "NOT_FOUND", pest.Try(`addComment(input:{blogId:?, content:"Me again"})`, "", blog).Code())
		assert.Equal(t, testkit.IDsOf(pest), carol.IDs("viewer{blockedUsers(PAGE) EDGES}", "blockedUsers", 10))
	}

	report := admin.Get("reports{edges{node{id excerpt author{id}}}}").Get("edges.0.node")
	assert.Equal(t, "I know where you eat", report.Get("excerpt").Str)
	require.Equal(t, formerID, report.Get("author.id").Str)
	admin.Must("suspendUser(id:?, until:?)", "", formerID, time.Now().Add(time.Hour))
	assert.Equal(t, "SUSPENDED", pest.Try("checkIn", "").Code())
	assert.Empty(t, admin.Must("resolveReport(id:?, uphold:true)", "report{excerpt}", report.Get("id").Str).Get("report.excerpt").Str)
}

func TestSomeoneWhoHasLeftIsSuspendedWhenTheyReturn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	pest := site.User(1)
	pest.Leave()
	site.Admin().Must("suspendUser(id:?, until:?)", "", pest.ID, time.Now().Add(time.Hour))
	assert.Equal(t, "SUSPENDED", site.User(1).Try("checkIn", "").Code())
}

func TestEvidenceOutlivesAnAccountBy30DaysAtMost(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, carol, early, late := site.Admin(), site.User(1), site.User(2), site.User(3)
	for days, pest := range map[int]*testkit.Client{30: early, 29: late} {
		carol.Must("report(id:?, reason:SPAM)", "", pest.Comment(carol.Publish("Noodles"), fmt.Sprint("Gone for ", days)))
		pest.Leave()
		site.Exec(`UPDATE users SET deleted_at = $1 WHERE id = $2`, time.Now().AddDate(0, 0, -days), pest.Row)
	}
	site.Restart()
	testkit.Eventually(t, "the old evidence to go", func() bool {
		kept := testkit.Strings(admin.Get("reports{edges{node{excerpt}}}").Get("edges.#.node.excerpt"))
		return strings.Join(kept, "") == "Gone for 29"
	})
}

func TestABlockedPersonSeesNoneOfTheBlockersFollows(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	carol, pest, friend := site.User(1), site.User(2), site.User(3)
	carol.Follow(friend)
	friend.Follow(carol)
	pest.Follow(friend)
	expect := func(people []string) {
		for _, list := range []string{"following", "followers", "commonFollows"} {
			assert.ElementsMatch(t, people, pest.IDs("user(id:?){"+list+"(PAGE) EDGES}", list, 10, carol.ID), list)
		}
	}
	expect(testkit.IDsOf(friend))
	carol.Must("blockUser(id:?)", "", pest.ID)
	expect(nil)
}

func TestABlockedPersonStillListsAndDeletesTheirOwnComment(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	carol, erin := site.User(1), site.User(2)
	blog := carol.Publish("Noodles")
	comment := erin.Comment(blog, "Too salty")
	carol.Must("blockUser(id:?)", "", erin.ID)

	assert.Equal(t, []string{comment}, erin.IDs("viewer{comments(PAGE) EDGES}", "comments", 10))
	shown := erin.Get("node(id:?){... on Comment{content blog{title author{id nickname}}}}", comment)
	assert.Equal(t, "Too salty", shown.Get("content").Str)
	assert.NotContains(t, shown.Raw, "Noodles")
	erin.Must("deleteComment(id:?)", "", comment)
	assert.Empty(t, site.Guest().IDs("blog(id:?){comments(PAGE) EDGES}", "comments", 10, blog))
}
