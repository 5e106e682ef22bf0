package system

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

var seeds = flag.Int("seeds", 1, "how many seeds the flash-sale fault test runs")

const stock = 1000

var buyerCount = testkit.Size(1200, 3000)

// stormySale is one sale on two real processes, and what its buyers were told.
type stormySale struct {
	t       *testing.T
	voucher string
	servers []*daemon.Tandian
	buyers  []*testkit.Client
	// told holds each buyer's orders, as answered.
	told     [][]answered
	admitted atomic.Int32
	// allowed is how many buyers may have begun, so that no fault misses the sale.
	allowed atomic.Int32
}

type answered struct{ id, status string }

func TestASaleStaysExactThroughCrashes(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { sellThroughCrashes(t, rand.New(rand.NewPCG(uint64(seed), 0))) })
	}
}

func sellThroughCrashes(t *testing.T, random *rand.Rand) {
	postgres, onOwnPostgres := testkit.OwnPostgres(t)
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnPostgres, onOwnRedis)
	s := &stormySale{t: t, voucher: site.Sale(stock), buyers: site.Users(buyerCount), told: make([][]answered, buyerCount)}
	site.Stop()
	s.servers = []*daemon.Tandian{serve(t, site.StoreFlags()...), serve(t, site.StoreFlags()...)}

	var snapshot []byte
	faults := []func() error{redis.Flush, redis.Flush, postgres.Restart, func() error { return redis.RestartFrom(snapshot) }}
	for range 12 {
		victim := s.servers[random.IntN(2)]
		faults = append(faults, func() error { _ = victim.Kill(); return victim.Start() })
	}
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	faults = append([]func() error{func() (err error) { snapshot, err = redis.Snapshot(); return err }}, faults...)

	var buying sync.WaitGroup
	buying.Go(s.everyoneBuys)
	for i, fault := range faults {
		const wave = 55
		s.allowed.Add(wave)
		midWave := int32(i*wave + 1 + random.IntN(wave/2))
		for giveUp := time.Now().Add(time.Minute); s.admitted.Load() < midWave && time.Now().Before(giveUp); {
			time.Sleep(100 * time.Microsecond) // Eventually would poll too slowly to strike mid-wave
		}
		assert.NoError(t, fault())
	}
	s.allowed.Store(int32(buyerCount))
	buying.Wait()

	// Stock that a crash leaked comes back by itself, so those without an order try again.
	var holders int
	testkit.Eventually(t, "the sale to sell out", func() bool {
		s.everyoneBuys()
		holders = s.countHolders()
		return holders >= stock
	})
	assert.Equal(t, stock, holders)
	s.verifyAnswers()
	status, out, complaints := site.Command("check")
	assert.Zero(t, status, out, complaints)
}

func (s *stormySale) ask(i int, document string, values ...any) testkit.Answer {
	turn := i
	return until(s.t, func() testkit.Answer {
		turn++
		return s.buyers[i].At(s.servers[turn%2].URL).Do(document, values...)
	})
}

// everyoneBuys includes those who have won, who must not win again.
func (s *stormySale) everyoneBuys() {
	testkit.InParallel(buyerCount, 64, func(i int) {
		for int32(i) >= s.allowed.Load() {
			time.Sleep(5 * time.Millisecond)
		}
		answer := s.ask(i, "mutation{seckillVoucher(id:?){order{id status} userErrors{code}}}", s.voucher)
		assert.Contains(s.t, []string{"", "SOLD_OUT", "ALREADY_ORDERED"}, answer.Code(), answer.Body)
		if order := answer.Payload().Get("order"); order.IsObject() {
			s.told[i] = append(s.told[i], answered{order.Get("id").Str, order.Get("status").Str})
		}
		s.admitted.Add(1)
	})
}

func (s *stormySale) countHolders() int {
	var holders atomic.Int32
	testkit.InParallel(buyerCount, 16, func(i int) {
		orders := s.ask(i, "{viewer{orders(status:UNPAID){edges{cursor}}}}").Payload().Get("orders.edges").Array()
		assert.LessOrEqual(s.t, len(orders), 1, "buyer %d", i)
		holders.Add(int32(len(orders)))
	})
	return int(holders.Load())
}

func (s *stormySale) verifyAnswers() {
	for i, orders := range s.told {
		for _, order := range orders {
			status := func() string { return s.ask(i, "{order(id:?){status}}", order.id).Payload().Get("status").Str }
			if order.status == "UNPAID" {
				require.Equal(s.t, "UNPAID", status(), "a confirmed order of buyer %d", i)
			}
			testkit.Eventually(s.t, "no order to be PENDING", func() bool { return status() != "PENDING" })
		}
	}
}
