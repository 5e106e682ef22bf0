package visit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func today(site *testkit.Site) int64 {
	day := site.Site.Day(0)
	return site.Admin().Get("uniqueVisitors(from:?, to:?){count}", day, day).Get("0.count").Int()
}

func TestAVisitorCountsOnceAndTheCountOutlivesRedis(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for _, id := range []string{"a", "b", "a"} {
		site.Guest().Must("recordVisit(visitorId:?)", "", id)
		site.User(1).Must("recordVisit(visitorId:?)", "", id)
	}
	assert.EqualValues(t, 3, today(site))
	site.FlushRedis()
	assert.EqualValues(t, 3, today(site))
	assert.Equal(t, "INVALID visitorId", site.Guest().Try("recordVisit", "").Refusal())
}

func TestDaysFollowTheTimeZone(t *testing.T) {
	t.Parallel()
	// Their dates always differ.
	for _, name := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		site := testkit.Start(t, func(s *testkit.Settings) { s.TimeZone = name })
		zone, _ := time.LoadLocation(name)
		now := time.Now().In(zone)
		site.User(1).Must("recordVisit", "")
		from, to := now.AddDate(0, 0, -1).Format(time.DateOnly), now.Format(time.DateOnly)
		assert.JSONEq(t, fmt.Sprintf(`[{"date":%q,"count":0},{"date":%q,"count":1}]`, from, to),
			site.Admin().Get("uniqueVisitors(from:?, to:?){date count}", from, to).Raw)
		assert.Equal(t, "BAD_USER_INPUT", site.Admin().Do("{uniqueVisitors(from:?, to:?){count}}", to, from).Code())
	}
}

func TestManyVisitorsAreCountedWithinTwoPercent(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	testkit.NeedTime(t)
	site := testkit.Start(t)
	visitors := testkit.Size(20_000, 100_000)
	testkit.InParallel(visitors/10, 32, func(request int) {
		var visits strings.Builder
		for i := range 10 {
			fmt.Fprintf(&visits, `v%d:recordVisit(visitorId:"%d"){userErrors{code}} `, i, request*10+i)
		}
		assert.Empty(t, site.Guest().Do("mutation{"+visits.String()+"}").Code())
	})
	assert.InEpsilon(t, visitors, today(site), 0.02)
}
