package moderation_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

const reportFields = "id subject{id} excerpt reasons notes reporterCount status resolvedBy{id}"

func reportsOf(admin *testkit.Client, status string) []gjson.Result {
	return admin.Edges("reports(status:"+status+", PAGE) EDGES", "", "node{"+reportFields+"}", 2)
}

func actsOf(admin *testkit.Client) []string {
	return slice.Map(admin.Edges("adminActs(PAGE) EDGES", "", "node{admin{id} action subjectId at}", 2), func(edge gjson.Result) string {
		act := edge.Get("node")
		return act.Get("admin.id").Str + " " + act.Get("action").Str + " " + act.Get("subjectId").Str
	})
}

func TestComplaintsAboutOneSubjectAreOneReport(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, author, reporters := site.Admin(), site.User(1), site.Users(8)
	blog := author.Publish("Buy now")
	reporters[0].Must("blockUser(id:?)", "", author.ID)
	reporters[0].Must(`report(id:?, reason:ABUSE, note:"Rude")`, "", blog)
	author.Must(`updateBlog(id:?, input:{title:"Harmless"})`, "", blog)
	testkit.AtOnce(2*len(reporters), func(i int) { reporters[i/2].Must("report(id:?, reason:SPAM)", "", blog) })
	assert.Equal(t, "INVALID id", author.Try("report(id:?, reason:SPAM)", "", blog).Refusal())
	assert.Equal(t, "NOT_FOUND id", author.Try(`report(id:"nonsense", reason:SPAM)`, "").Refusal())

	author.Must("blockUser(id:?)", "", admin.ID)
	admin.Must("blockUser(id:?)", "", author.ID)
	open := reportsOf(admin, "OPEN")
	require.Len(t, open, 1)
	id := open[0].Get("node.id").Str
	assert.JSONEq(t, fmt.Sprintf(`{"id":%q,"subject":{"id":%q},"excerpt":"Buy now\nWorth the queue.","reasons":["ABUSE","SPAM"],
		"notes":["Rude"],"reporterCount":8,"status":"OPEN","resolvedBy":null}`, id, blog), open[0].Get("node").Raw)
	assert.Equal(t, id, admin.Get("node(id:?){id}", id).Get("id").Str)
	assert.Equal(t, "null", reporters[0].Get("node(id:?){id}", id).Raw)

	assert.Equal(t, "DISMISSED", admin.Must("resolveReport(id:?, uphold:false)", "report{status}", id).Get("report.status").Str)
	assert.Equal(t, "WRONG_STATUS id", admin.Try("resolveReport(id:?, uphold:true)", "", id).Refusal())
	reporters[1].Must("report(id:?, reason:OTHER)", "", blog)
	assert.Equal(t, "Harmless\nWorth the queue.", reportsOf(admin, "OPEN")[0].Get("node.excerpt").Str, "a new complaint opens a new report")
	assert.Equal(t, []string{admin.ID + " REPORT_DISMISSED " + id}, actsOf(admin))
}

func TestUpholdingRemovesEachKindOfSubject(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, author, reporter, shop := site.Admin(), site.User(1), site.User(2), site.Shop()
	author.Must(`updateProfile(input:{nickname:"Rude", bio:"Ruder", avatarUrl:?})`, "", author.UploadPixel())
	blog, gone := author.Publish("Rude"), author.Publish("Deleted meanwhile")
	comment := author.Comment(reporter.Publish("Fine"), "Rude")
	subjects := []string{blog, comment, author.ID, shop, gone}
	for _, subject := range subjects {
		reporter.Must("report(id:?, reason:ABUSE)", "", subject)
	}
	admin.Must("deleteBlog(id:?)", "", gone)

	var remaining, reports []string
	for _, edge := range reportsOf(admin, "OPEN") {
		reports = append(reports, edge.Get("node.id").Str)
		resolved := admin.Must("resolveReport(id:?, uphold:true)", "report{subject{id} resolvedBy{id}}", edge.Get("node.id").Str)
		assert.Equal(t, admin.ID, resolved.Get("report.resolvedBy.id").Str)
		remaining = append(remaining, resolved.Get("report.subject.id").Str)
	}
	assert.Equal(t, []string{"", "", author.ID, shop, ""}, remaining)
	profile := reporter.Get("user(id:?){nickname bio avatarUrl}", author.ID)
	assert.Regexp(t, `^\{"nickname":"user_\w+","bio":null,"avatarUrl":null}$`, profile.Raw)
	assert.Empty(t, reportsOf(admin, "OPEN"))
	assert.Len(t, reportsOf(admin, "UPHELD"), len(subjects))

	acts := actsOf(admin)
	assert.Len(t, acts, 11)
	for _, act := range []string{
		"BLOG_DELETED " + gone, "BLOG_DELETED " + blog, "COMMENT_DELETED " + comment, "PROFILE_RESET " + author.ID, "REPORT_UPHELD " + reports[3],
	} {
		assert.Contains(t, acts, admin.ID+" "+act)
	}
	assert.Empty(t, site.Differences(false))
}

func TestASuspensionHidesAUserUntilItEndsOrIsLifted(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, ann, bob := site.Admin(), site.User(1), site.User(2)
	blog := ann.Publish("Dumplings")
	sees := func(viewer *testkit.Client) bool { return viewer.Get("blog(id:?){id}", blog).IsObject() }

	until := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	assert.Equal(t, until, admin.Must("suspendUser(id:?, until:?)", "user{suspendedUntil}", ann.ID, until).Get("user.suspendedUntil").Time())
	for range site.Instances {
		assert.Equal(t, []bool{true, true, false, false}, []bool{sees(ann), sees(admin), sees(bob), sees(site.Guest())})
		assert.Equal(t, "SUSPENDED ", ann.Try("checkIn", "").Refusal())
	}
	assert.Equal(t, until, ann.Get("viewer{suspendedUntil}").Get("suspendedUntil").Time())
	assert.Equal(t, `{"suspendedUntil":null}`, bob.Get("user(id:?){suspendedUntil}", ann.ID).Raw)
	assert.Equal(t, "SUSPENDED", site.Guest().SignIn(testkit.Phone(1)).Try("checkIn", "").Code())
	assert.Equal(t, "INVALID id", admin.Try("suspendUser(id:?, until:?)", "", admin.ID, until).Refusal())
	assert.Equal(t, "INVALID until", admin.Try("suspendUser(id:?, until:?)", "", ann.ID, until.AddDate(-1, 0, 0)).Refusal())

	admin.Must("suspendUser(id:?)", "", ann.ID)
	assert.True(t, sees(bob))
	ann.Must("checkIn", "")

	admin.Must("suspendUser(id:?, until:?)", "", ann.ID, time.Now().Add(2*time.Second))
	testkit.Eventually(t, "the suspension's end", func() bool { return sees(bob) && ann.Try("checkIn", "").Code() == "" })
	assert.Equal(t, []string{
		admin.ID + " USER_SUSPENDED " + ann.ID, admin.ID + " SUSPENSION_LIFTED " + ann.ID, admin.ID + " USER_SUSPENDED " + ann.ID,
	}, actsOf(admin))
}
