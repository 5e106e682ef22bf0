package cache

import (
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/samber/lo"
)

// rowOverhead is roughly what a row takes in memory besides its value.
const rowOverhead = 200

// row is a decoded entry. The zero row is a lease, which has expired from the start.
type row struct {
	// value is a *V, which is nil if there is no such row.
	value any
	until time.Time
	bytes int
}

// address is a row's key in memory.
type address struct {
	cache string
	id    int64
	// generation puts the rows and leases from before forgetAll out of reach at once.
	generation uint32
}

// memory is the instance's own tier.
type memory struct {
	rows       *otter.Cache[address, *row]
	generation atomic.Uint32
}

func newMemory(maxBytes uint64) *memory {
	weigh := func(_ address, r *row) uint32 { return uint32(r.bytes + rowOverhead) }
	return &memory{rows: otter.Must(&otter.Options[address, *row]{MaximumWeight: maxBytes, Weigher: weigh})}
}

func (m *memory) addressOf(cache string, id int64) address {
	return address{cache: cache, id: id, generation: m.generation.Load()}
}

// lease returns a function that keeps a row, unless its address has been forgotten or filled meanwhile.
func (m *memory) lease(at address) (keep func(*row)) {
	lease, _ := m.rows.SetIfAbsent(at, &row{})
	return func(filled *row) {
		m.rows.ComputeIfPresent(at, func(held *row) (*row, otter.ComputeOp) {
			return filled, lo.Ternary(held == lease, otter.WriteOp, otter.CancelOp)
		})
	}
}

// forget takes keys without the site's prefix, and passes over those that are no cache's.
func (m *memory) forget(keys []string) {
	for _, key := range keys {
		cache, number, _ := strings.Cut(key, ":")
		if id, err := strconv.ParseInt(number, 10, 64); err == nil {
			m.rows.Invalidate(m.addressOf(cache, id))
		}
	}
}

func (m *memory) forgetAll() {
	m.generation.Add(1)
	m.rows.InvalidateAll()
}
