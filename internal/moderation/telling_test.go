package moderation_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func reportOf(site *testkit.Site, by *testkit.Client, subject string) string {
	by.Must("report(id:?, reason:ABUSE)", "", subject)
	return site.Admin().Get("reports(first:100){edges{node{id}}}").Get("edges|@reverse|0.node.id").Str
}

func TestAPersonIsToldWhatWasRemovedAndWhy(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	moderator, author, reader := site.Teammate(1, "MODERATOR"), site.User(2), site.User(3)
	author.Must(`updateProfile(input:{nickname:"Rude name"})`, "")
	long := author.Must(`publishBlog(input:{title:"Rant", content:?})`, "blog{id}", strings.Repeat("哼", 500)).Get("blog.id").Str
	act := func(call string, values ...any) { moderator.Must(call, "", values...); site.AwaitEvents() }
	act(`deleteBlog(id:?, reason:"Advertising")`, long)
	act(`deleteComment(id:?)`, author.Comment(reader.Publish("Mine"), "Boo"))
	act(`resolveReport(id:?, uphold:true)`, reportOf(site, reader, author.ID))
	act(`suspendUser(id:?, until:?, reason:"Third time")`, author.ID, time.Now().Add(time.Hour))

	assert.JSONEq(t, `[
		["SUSPENDED", null, null, "Third time", []],
		["CONTENT_REMOVED", "PROFILE", "Rude name", "ABUSE", []],
		["CONTENT_REMOVED", "COMMENT", "Boo", null, []],
		["CONTENT_REMOVED", "BLOG", "Rant\n`+strings.Repeat("哼", 95)+`", "Advertising", []]]`,
		site.Notifications(author, "kind removedContent excerpt reason actors{id}").Get("#.[kind,removedContent,excerpt,reason,actors]").Raw)
	author.Leave()
	site.AwaitEvents()
	assert.Zero(t, site.Number(`SELECT count(excerpt) FROM admin_acts`))
}

func TestAReportKeepsItsImagesWhileItIsOpen(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, author := site.Admin(), site.User(1)
	photo := author.UploadPixel()
	blog := author.Review(site.Shop(), 1, photo)
	report := reportOf(site, site.User(2), blog)
	author.Must("deleteBlog(id:?)", "", blog)
	site.AwaitEvents()
	assert.Equal(t, photo, admin.Get("node(id:?){...on Report{images{url}}}", report).Get("images.0.url").Str)
	assert.Equal(t, http.StatusOK, admin.Fetch(photo).Status)

	assert.Equal(t, "[]", admin.Must("resolveReport(id:?, uphold:true)", "report{images{url}}", report).Get("report.images").Raw)
	site.AwaitEvents()
	assert.Equal(t, http.StatusNotFound, admin.Fetch(photo).Status)
}

func TestAReplyAndAVoucherCanBeReportedAndRemoved(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, moderator, diner := site.Shop(), site.Teammate(1, "MODERATOR"), site.User(2)
	manager := site.Hire(3, "MANAGER", shop)
	blog := diner.Review(shop, 1)
	reply := manager.Must(`replyAsShop(blogId:?, content:"Liar")`, "blog{shopReply{id}}", blog).Get("blog.shopReply.id").Str
	voucher := manager.NewVoucher(shop, 500, `rules:"Rude rules"`)
	order := site.Admin().Pay(diner.Buy(voucher))

	for _, subject := range []string{reply, voucher} {
		report := reportOf(site, diner, subject)
		assert.Equal(t, subject, moderator.Get("node(id:?){...on Report{subject{id}}}", report).Get("subject.id").Str)
		moderator.Must(`resolveReport(id:?, uphold:true, reason:"Insulting")`, "", report)
		site.AwaitEvents()
	}
	assert.Equal(t, "null", diner.Get("blog(id:?){shopReply{id}}", blog).Get("shopReply").Raw)
	assert.JSONEq(t, `{"title":"Removed offer","rules":null,"onSale":false}`, diner.Get("voucher(id:?){title rules onSale}", voucher).Raw)
	assert.Equal(t, "INVALID", manager.Try("updateVoucher(id:?, input:{onSale:true, validUntil:null})", "", voucher).Code())
	testkit.Eventually(t, "the refund", func() bool { return diner.StatusOf(order) == "REFUND_DUE" })
	assert.JSONEq(t, `[["VOUCHER","Lunch\nRude rules","Insulting"],["REPLY","Liar","Insulting"]]`,
		site.Notifications(manager, "kind removedContent excerpt reason").Get(`#(kind="CONTENT_REMOVED")#.[removedContent,excerpt,reason]`).Raw)
}
