package cache

import (
	"math/rand/v2"
	"sync/atomic"
)

const (
	memoSlots = 1 << 14
	// maxMemoised is in bytes of JSON, and with memoSlots bounds the memory.
	maxMemoised = 1024
)

// memo saves decoding a popular entry again. It is never stale: Redis is still
// asked, and the value is reused only for the very write that it came from.
type memo[V any] [memoSlots]atomic.Pointer[decoded[V]]

type decoded[V any] struct {
	header [headerSize]byte
	value  *V
}

func (m *memo[V]) decode(id int64, e entry) (*V, bool) {
	slot := &m[uint64(id)%memoSlots]
	known := slot.Load()
	if known != nil && string(known.header[:]) == e.header() {
		return known.value, true
	}
	value, ok := decode[V](e)
	// A taken slot is replaced only one time in eight, so popular entries get in and the rest seldom push them out. The
	// entry under singleID may be of any size, which suits a cache that has a single large value.
	if value != nil && (len(e) <= maxMemoised || id == singleID) && (known == nil || rand.N(8) == 0) {
		slot.Store(&decoded[V]{[headerSize]byte([]byte(e.header())), value})
	}
	return value, ok
}
