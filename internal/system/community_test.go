package system

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// stormyTown plays a random history on two real processes, and on a model.
type stormyTown struct {
	community
	t       *testing.T
	random  *rand.Rand
	admin   *testkit.Client
	servers []*daemon.Tandian
	flush   func() error
	turn    int
	// crashed is set once servers may have been killed.
	crashed bool
}

func TestACommunityAgreesWithAModelThroughCrashes(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { liveThroughCrashes(t, uint64(seed)) })
	}
}

func liveThroughCrashes(t *testing.T, seed uint64) {
	testkit.NeedRealStores(t)
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis)
	s := &stormyTown{t: t, random: rand.New(rand.NewPCG(seed, 0)), admin: site.Admin(), flush: redis.Flush}
	for i, client := range site.Users(14) {
		s.people = append(s.people, newMember(client, testkit.Phone(1000+i)))
	}
	site.Stop()
	s.servers = []*daemon.Tandian{serve(t, site.StoreFlags()...), serve(t, site.StoreFlags()...)}
	stores, err := app.Open(t.Context(), site.Settings.Settings, app.Observers{Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, stores.Close()) })
	kill := func(i int) func() error {
		return func() error { _ = s.servers[i].Kill(); return s.servers[i].Start() }
	}

	var snapshot []byte
	save := func() (err error) {
		snapshot, err = redis.Snapshot()
		return err
	}
	goBack := func() error { return redis.RestartFrom(snapshot) }
	// What is grouped depends on what was delivered before it was read, so people read only between the two parts.
	s.play(save, redis.Flush, redis.Flush, goBack)
	s.settle(stores.DB)
	s.compare()
	for _, reader := range s.present()[:6] {
		s.must(reader.Client, "markNotificationsRead")
		reader.markRead()
	}
	require.NoError(t, save())
	s.crashed = true
	s.play(kill(0), redis.Flush, kill(1), kill(0), goBack, kill(1), kill(0), kill(1))
	s.settle(stores.DB)
	s.compare()
	require.NoError(t, goBack())
	s.compare()
	status, out, complaints := site.Command("check")
	assert.Zero(t, status, out, complaints)
}

// play takes a run of steps beside each fault. In every third run, someone deletes their account.
func (s *stormyTown) play(faults ...func() error) {
	for i, fault := range faults {
		var striking sync.WaitGroup
		delay := time.Duration(s.random.IntN(200)) * time.Millisecond
		striking.Go(func() {
			time.Sleep(delay)
			assert.NoError(s.t, fault())
		})
		if i%3 == 2 {
			s.leave(pick(s.random, s.present()))
		}
		for range 60 {
			s.step()
		}
		striking.Wait()
	}
}

// settle waits for the consumers, also for what a killed server had claimed, and then for the caches. A deleted
// account's last purge is brought forward, since it is more than a minute away.
func (s *stormyTown) settle(db *store.DB) {
	await := func() {
		testkit.Eventually(s.t, "the consumers and the outbox", func() bool {
			waiting, err := store.SelectOne[int](s.t.Context(), db, `SELECT (SELECT count(*) FROM outbox_entries)
				+ (SELECT count(*) FROM events WHERE occurred_at <= $1)`, time.Now().UnixMicro())
			require.NoError(s.t, err)
			return waiting == 0
		})
	}
	await()
	require.NoError(s.t, db.Tx(s.t.Context(), func(ctx context.Context, tx *store.Tx) error {
		return tx.Ent().Event.Update().SetOccurredAt(0).SetDueAt(0).Exec(ctx)
	}))
	await()
}

// compare checks what every person sees on every server.
func (s *stormyTown) compare() {
	for _, viewer := range s.present() {
		for _, server := range s.servers {
			client := viewer.At(server.URL)
			feed := client.Edges("feed(PAGE) EDGES", "", "node{id likeCount commentCount isLiked}", 7)
			assert.Equal(s.t, s.feedOf(viewer), slice.Map(feed, func(edge gjson.Result) string {
				return edge.Get("node.[id,likeCount,commentCount,isLiked]").Raw
			}), "a feed")

			const fields = "node{kind isRead actorCount actors{id} blog{id} comment{id}}"
			listed := client.Edges("viewer{notifications(PAGE) EDGES}", "notifications", fields, 7)
			expected, unread := s.notificationsOf(viewer)
			assert.ElementsMatch(s.t, expected, slice.Map(listed, func(edge gjson.Result) shown {
				node := edge.Get("node")
				for _, id := range testkit.Strings(node.Get("actors.#.id")) {
					actor := s.people[slices.IndexFunc(s.people, func(m *member) bool { return m.ID == id })]
					assert.False(s.t, isHidden(actor, viewer), "a hidden actor")
				}
				return shown{
					topic: topic{node.Get("kind").Str, node.Get("blog.id").Str, node.Get("comment.id").Str},
					read:  node.Get("isRead").Bool(), actors: int(node.Get("actorCount").Int()), named: len(node.Get("actors").Array()),
				}
			}), "notifications")

			counts := client.Get("viewer{unreadNotificationCount user{followerCount followingCount}}")
			assert.Equal(s.t, fmt.Sprintf("[%d,%d,%d]", unread, s.followerCount(viewer), len(viewer.follows)),
				counts.Get("[unreadNotificationCount,user.followerCount,user.followingCount]").Raw, "counts")
		}
	}
}
