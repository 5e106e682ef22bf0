package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/ent/migrate"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

// dump is every value in SQL, and every key and text in Redis.
func dump(t *testing.T, site *testkit.Site) string {
	var all strings.Builder
	for _, table := range migrate.Tables() {
		rows, err := site.DB.Pool().QueryContext(t.Context(), `SELECT * FROM `+table)
		require.NoError(t, err)
		columns, err := rows.Columns()
		require.NoError(t, err)
		for rows.Next() {
			values := lo.Times(len(columns), func(int) any { return new(any) })
			require.NoError(t, rows.Scan(values...))
			for i, value := range values {
				fmt.Fprintf(&all, "%s %s %s\n", table, columns[i], *value.(*any))
			}
		}
		require.NoError(t, rows.Err())
	}
	for _, key := range site.Keys("*") {
		fmt.Fprintln(&all, key, kv.Direct(site.Redis).Get(t.Context(), key).Val(), kv.Direct(site.Redis).HGetAll(t.Context(), key).Val())
	}
	return all.String()
}

func TestADeletedAccountLeavesNoTextAndNoPhone(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.RateLimits, s.ImageHosts = true, []string{"example.com"} })
	admin, ann, bob, cat := site.Admin(), site.User(7654321), site.User(2), site.User(3)
	shop, bobs := site.Shop(), bob.Publish("Noodles")
	ann.Must(`updateProfile(input:{nickname:"PRIVATE", bio:"PRIVATE", city:"PRIVATE", avatarUrl:"https://example.com/PRIVATE"})`, "")
	anns := ann.Must(`publishBlog(input:{title:"PRIVATE", content:"PRIVATE", shopId:?, rating:1}, idempotencyKey:"PRIVATE")`,
		"blog{id}", shop).Get("blog.id").Str
	comment := ann.Comment(bobs, "PRIVATE")
	bob.Must(`addComment(input:{blogId:?, replyToId:?, content:"A reply"})`, "", bobs, comment)
	ann.Like(bobs)
	bob.Like(anns)
	ann.Follow(bob)
	bob.Follow(ann)
	cat.Must("blockUser(id:?)", "", ann.ID)
	ann.Must("saveShop(id:?)", "", shop)
	ann.Must(`report(id:?, reason:OTHER, note:"PRIVATE")`, "", bobs)
	for _, subject := range []string{anns, comment, ann.ID} {
		bob.Must("report(id:?, reason:SPAM)", "", subject)
	}
	order := ann.Must("seckillVoucher(id:?)", "order{id}", admin.NewSale(shop, 1, -time.Minute, time.Hour)).Get("order.id").Str
	bob.Get("feed{edges{node{title author{nickname}}}}")
	stream := ann.Subscribe(testkit.WebSocket, "feedUpdated{kind}")
	require.Contains(t, dump(t, site), "7654321")

	assert.Equal(t, "WRONG_CODE code", ann.Try(`deleteAccount(code:"000000")`, "").Refusal())
	ann.Leave()
	assert.Equal(t, "UNAUTHENTICATED", stream.End())
	for range site.Instances {
		assert.Equal(t, "null", ann.Get("viewer{id}").Raw)
	}
	assert.Equal(t, "null", admin.Get("user(id:?){id}", ann.ID).Raw)
	assert.Equal(t, "null", admin.Get("blog(id:?){id}", anns).Raw)

	site.AwaitEvents()
	site.AwaitOutbox()
	assert.JSONEq(t, `{"likeCount":0,"commentCount":1,"comments":{"edges":[{"node":{"replyTo":null}}]},
		"author":{"followerCount":0,"followingCount":0}}`,
		bob.Get("blog(id:?){likeCount commentCount comments{edges{node{replyTo{id}}}} author{followerCount followingCount}}", bobs).Raw)
	assert.JSONEq(t, `{"ratingCount":0,"averageRating":null}`, bob.Get("shop(id:?){ratingCount averageRating}", shop).Raw)
	assert.JSONEq(t, `{"status":"CANCELLED","buyer":{"isDeleted":true,"nickname":"Deleted user","bio":null}}`,
		admin.Get("order(id:?){status buyer{isDeleted nickname bio}}", order).Raw)
	assert.Zero(t, site.Number(`SELECT count(*) FROM saved_shops`))
	// Open reports keep their evidence.
	for _, report := range admin.IDs("reports(PAGE) EDGES", "", 10) {
		admin.Must("resolveReport(id:?, uphold:false)", "", report)
	}
	left := dump(t, site)
	assert.NotContains(t, left, "PRIVATE")
	assert.NotContains(t, left, "13807654321")
	assert.Empty(t, site.Differences(false))
}

func TestAPaidOrderKeepsTheAccountAndTheCode(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, ann := site.Admin(), site.User(1)
	order := ann.Must("seckillVoucher(id:?)", "order{id}", site.Sale(1)).Get("order.id").Str
	admin.Must(`confirmOrderPayment(id:?, reference:"bank 1")`, "", order)
	code := ann.Must("sendLoginCode(phone:?)", "devCode", testkit.Phone(1)).Get("devCode").Str
	assert.Equal(t, "WRONG_STATUS", ann.Try("deleteAccount(code:?)", "", code).Code())
	admin.Must("redeemOrder(id:?)", "", order)
	ann.Must("deleteAccount(code:?)", "", code)
}

func TestThePhoneStartsAfreshButKeepsItsSuspension(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, first := site.Admin(), site.User(1)
	admin.Must("suspendUser(id:?, until:?)", "", first.ID, time.Now().Add(time.Hour))
	first.Leave()

	second := site.Guest().SignIn(testkit.Phone(1))
	assert.NotEqual(t, first.ID, second.ID)
	assert.Equal(t, "SUSPENDED", second.Try("checkIn", "").Code())
	admin.Must("suspendUser(id:?)", "", second.ID)
	second.Leave()
	site.Guest().SignIn(testkit.Phone(1)).Must("checkIn", "")
}

func TestAWriteThatOutlastsTheDeletionIsHiddenAndThenPurged(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	ann.Leave()
	site.AwaitEvents()
	late := site.LoadBlogs([]int64{ann.Row})[0]
	assert.Equal(t, "null", bob.Get("blog(id:?){id}", late).Raw)

	site.Exec(`UPDATE events SET occurred_at = 1, due_at = 1`) // ten minutes pass
	site.AwaitEvents()
	assert.Zero(t, site.Number(`SELECT count(*) FROM blogs`))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM users WHERE purged_at IS NOT NULL`))
}

func TestExpiredSessionsArePruned(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	site.Exec(`UPDATE sessions SET expires_at = $1 WHERE user_id = $2`, time.Now().Add(-time.Hour), ann.Row)
	site.Restart() // every job makes a pass at the start
	testkit.Eventually(t, "the pruning", func() bool { return site.Number(`SELECT count(*) FROM sessions`) == 1 })
	assert.True(t, bob.Get("viewer{id}").IsObject())
}
