package api_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

const costlyPage = "{hotBlogs(first:100){edges{node{content comments(first:10){edges{node{content}}}}}}}"

func TestOneCallersSlowRequestsLeaveConnectionsToOthers(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.DatabaseConnections = 8 })
	pest, buyer, offer := site.User(1), site.User(2), site.Admin().NewVoucher(site.Shop(), 800, "")
	locker, err := site.DB.Pool().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = locker.ExecContext(t.Context(), `LOCK TABLE notification_actors`)
	require.NoError(t, err)

	var badges sync.WaitGroup
	badges.Go(func() { testkit.AtOnce(100, func(int) { pest.Do("{viewer{unreadNotificationCount}}") }) })
	testkit.Eventually(t, "the slow statements", func() bool {
		return site.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) >= 2
	})
	for range 17 {
		buyer.Buy(offer)
	}
	require.NoError(t, locker.Rollback())
	badges.Wait()
}

func TestASlowMutationWithALargePayloadHoldsUpNoLargeQuery(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	ann := site.User(1)
	blog := ann.Publish("Popular")
	const payload = "blog{comments(first:100){edges{node{blog{comments(first:5){edges{node{content}}}}}}}}"
	held := site.Hold("INSERT INTO likes", func() { ann.Must("likeBlog(id:?)", payload, blog) })
	assert.Empty(t, ann.Do(costlyPage).Code())
	held.Release()
}

func TestABusyDealsPageLeavesSearchCurrent(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	admin := site.Admin()
	held := site.Hold("FROM vouchers v JOIN shops s ON s.id = v.shop_id", func() { site.Guest().Do("{vouchers{edges{cursor}}}") })
	shop := admin.NewShop("Dumpling House", admin.NewType("Food"), 30, 120)
	assert.Equal(t, []string{shop}, site.User(1).IDs(`shops(filter:{query:"dumpling"}, PAGE) EDGES`, "", 10))
	held.Release()
}
